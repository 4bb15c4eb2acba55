// The twin of points.Squared, for all the pairs of two sets of rows.
#pragma once
#include "../algorithms.h"
#include "block.cuh"

__device__ inline float total(const float (&s)[SUM_LANES]) { return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7])); }

// The same total, with each partial sum in its own thread.
__device__ inline float total_across(float sum) {
    for (int half = SUM_LANES / 2; half > 0; half /= 2) sum += __shfl_xor_sync(WHOLE_WARP, sum, half);
    return sum;
}

__device__ inline float dense_squared(const float* a, const float* b, int dims) {
    float sums[SUM_LANES] = {};
    for (int first = 0; first < dims; first += SUM_LANES) {
#pragma unroll
        for (int i = 0; i < SUM_LANES; i++) {
            float d = first + i < dims ? a[first + i] - b[first + i] : 0;
            sums[i] += d * d;
        }
    }
    return total(sums);
}

// A block is a square of threads, which takes as many dimensions at a time.
constexpr int SIDE = 16;

// A slab is SIDE dimensions of a tile's rows. It passes through registers, so that the next loads while one is in use.
template <int tile>
struct Slab {
    static constexpr int each = tile / SIDE;
    using Shared = float[SIDE][tile + 4];
    float held[each];

    __device__ void fetch(const Points& p, int first_row, int first_dim) {
        int dim = first_dim + threadIdx.x % SIDE;
#pragma unroll
        for (int i = 0; i < each; i++) {
            int row = first_row + threadIdx.x / SIDE + SIDE * i;
            held[i] = row < p.rows && dim < p.dims ? __ldg(p.dense + size_t(row) * p.dims + dim) : 0;
        }
    }
    __device__ void share(Shared& shared) const {
#pragma unroll
        for (int i = 0; i < each; i++) shared[threadIdx.x % SIDE][threadIdx.x / SIDE + SIDE * i] = held[i];
    }
    // A thread's rows come in runs of four.
    __device__ static int row(int thread, int i) { return 4 * thread + i / 4 * 4 * SIDE + i % 4; }
};

// A block owns a tile of pairs, and a thread some rows and columns of it. The screen fuses, and keeps one sum.
template <int tile, bool exact>
__device__ inline void measure_tile(const Pairs& p) {
    using S = Slab<tile>;
    constexpr int each = S::each, lanes = exact ? SUM_LANES : 1;
    __shared__ __align__(16) typename S::Shared from_shared, to_shared;
    int first_from = blockIdx.y * tile, first_to = blockIdx.x * tile, y = threadIdx.x / SIDE, x = threadIdx.x % SIDE;
    float sums[each][each][lanes] = {};
    S from, to;
    from.fetch(p.from, first_from, 0), to.fetch(p.to, first_to, 0);
    for (int first_dim = 0; first_dim < p.to.dims; first_dim += SIDE) {
        __syncthreads();
        from.share(from_shared), to.share(to_shared);
        __syncthreads();
        from.fetch(p.from, first_from, first_dim + SIDE), to.fetch(p.to, first_to, first_dim + SIDE);
#pragma unroll
        for (int dim = 0; dim < SIDE; dim++) {
            __align__(16) float a[each], b[each];
#pragma unroll
            for (int i = 0; i < each; i += 4) {
                *reinterpret_cast<float4*>(a + i) = *reinterpret_cast<float4*>(&from_shared[dim][S::row(y, i)]);
                *reinterpret_cast<float4*>(b + i) = *reinterpret_cast<float4*>(&to_shared[dim][S::row(x, i)]);
            }
#pragma unroll
            for (int i = 0; i < each * each; i++) {
                float d = a[i / each] - b[i % each], &sum = sums[i / each][i % each][dim % lanes];
                sum = exact ? sum + d * d : __fmaf_rn(d, d, sum);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < each; i++) {
        auto squared = [&](int j) {
            if constexpr (exact) return total(sums[i][j]);
            else return sums[i][j][0];
        };
        int row = first_from + S::row(y, i);
#pragma unroll
        for (int j = 0; j < each; j += 4)
            if (row < p.from.rows)
                *reinterpret_cast<float4*>(p.squared + row * p.stride + first_to + S::row(x, j)) = {squared(j), squared(j + 1), squared(j + 2), squared(j + 3)};
    }
}

KERNEL(PAIR_THREADS, 1) measure_dense(const __grid_constant__ Pairs p) { measure_tile<EXACT_TILE, true>(p); }

KERNEL(PAIR_THREADS, 2) screen_dense(const __grid_constant__ Pairs p) { measure_tile<SCREEN_TILE, false>(p); }

// The screen and the exact distance add the same squares, each with at most one rounding for each dimension and
// a few more. So no pair within an exact limit is screened above this.
__device__ inline float screen_limit(float limit, int dims) { return limit * (1 + (dims + 64) * 0x1p-22f) + 1e-30f; }

// A block owns a row of from. The table starts as zeros.
KERNEL(PAIR_THREADS, 1) fill_table(const __grid_constant__ Pairs p) {
    float* own = p.table + size_t(blockIdx.x / LANES) * p.from.columns * LANES + blockIdx.x % LANES;
    for (int i = p.from.starts[blockIdx.x] + threadIdx.x; i < p.from.starts[blockIdx.x + 1]; i += PAIR_THREADS)
        own[size_t(p.from.indices[i]) * LANES] = p.from.values[i];
}

// A block owns LANES rows of each set. A warp takes a row of to at a time, with a row of from in each lane.
KERNEL(PAIR_THREADS, 4) add_sparse(const __grid_constant__ Pairs p) {
    __shared__ float dots[LANES][LANES + 1];
    const float* own = p.table + size_t(blockIdx.y) * p.from.columns * LANES + lane();
    int first_from = blockIdx.y * LANES, first_to = blockIdx.x * LANES;
    for (int j = threadIdx.x / LANES; j < LANES && first_to + j < p.to.rows; j += PAIR_THREADS / LANES) {
        float dot = 0;
#pragma unroll 4
        for (int i = p.to.starts[first_to + j], end = p.to.starts[first_to + j + 1]; i < end; i++)
            dot += p.to.values[i] * own[size_t(p.to.indices[i]) * LANES];
        dots[lane()][j] = dot;
    }
    __syncthreads();
    int to = first_to + lane();
    for (int i = threadIdx.x / LANES; i < LANES && first_from + i < p.from.rows && to < p.to.rows; i += PAIR_THREADS / LANES) {
        float dot = dots[i][lane()];
        p.squared[(first_from + i) * p.stride + to] += fmaxf((p.from.norms[first_from + i] + p.to.norms[to]) - (dot + dot), 0);
    }
}
