// Twins of cpu/exercise.go. Every thread moves 16 bytes at a time.
#include "../exercise.h"
#include "block.cuh"

#define EXERCISE const __grid_constant__ Exercise e

KERNEL(ROW_THREADS, ROW_BLOCKS) saxpy(EXERCISE) {
    GRID_STRIDE(i, e.n / 4) {
        float4 x = e.x[i], y = e.y[i];
        e.out[i] = {fmaf(e.factor, x.x, y.x), fmaf(e.factor, x.y, y.y), fmaf(e.factor, x.z, y.z), fmaf(e.factor, x.w, y.w)};
    }
}

// Each warp counts in its own table, so that few atomics collide.
KERNEL(ROW_THREADS, ROW_BLOCKS) count_bytes(EXERCISE) {
    constexpr int warps = ROW_THREADS / LANES;
    __shared__ unsigned tables[warps][256];
    for (int w = 0; w < warps; w++) tables[w][threadIdx.x] = 0;
    __syncthreads();
    GRID_STRIDE(i, e.n / 16) {
        uint4 loaded = e.bytes[i];
        unsigned words[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (int j = 0; j < 16; j++) atomicAdd(&tables[warp()][words[j / 4] >> j % 4 * 8 & 255], 1u);
    }
    __syncthreads();
    unsigned count = 0;
    for (int w = 0; w < warps; w++) count += tables[w][threadIdx.x];
    atomicAdd(&e.counts[threadIdx.x], count);
}

__device__ inline float dot(float4 a, float4 b) { return fmaf(a.x, b.x, fmaf(a.y, b.y, fmaf(a.z, b.z, a.w * b.w))); }

__device__ inline float sum_lanes(float value, int lanes) {
    for (int distance = lanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, distance);
    return value;
}

// ROW_SHARERS threads share a row, and the first of them uses its product with x.
template <class Use>
__device__ inline void each_product(const Exercise& e, Use use) {
    float4 x = e.x[threadIdx.x % ROW_SHARERS];
    GRID_STRIDE(i, e.n * ROW_SHARERS) {
        float product = sum_lanes(dot(e.h[i], x), ROW_SHARERS);
        if (i % ROW_SHARERS == 0) use(i / ROW_SHARERS, product);
    }
}

__device__ inline void add_to_sum(const Exercise& e, float value) {
    __shared__ float parts[ROW_THREADS / LANES];
    value = sum_lanes(value, LANES);
    if (lane() == 0) parts[warp()] = value;
    __syncthreads();
    value = sum_lanes(lane() < ROW_THREADS / LANES ? parts[lane()] : 0, LANES);
    if (threadIdx.x == 0) atomicAdd(e.sum, value);
}

KERNEL(ROW_THREADS, ROW_BLOCKS) fused_residual(EXERCISE) {
    float sum = 0;
    each_product(e, [&](int row, float product) {
        float residual = reinterpret_cast<const float*>(e.y)[row] - product;
        sum = fmaf(residual, residual, sum);
    });
    add_to_sum(e, sum);
}

KERNEL(ROW_THREADS, ROW_BLOCKS) row_products(EXERCISE) {
    each_product(e, [&](int row, float product) { reinterpret_cast<float*>(e.out)[row] = product; });
}

KERNEL(ROW_THREADS, ROW_BLOCKS) sum_squares(EXERCISE) {
    float sum = 0;
    GRID_STRIDE(i, e.n / 4) sum += dot(e.out[i], e.out[i]);
    add_to_sum(e, sum);
}
