// What threads and blocks do together, and how kernels find their data.
#pragma once
#include "exact.cuh"

#define KERNEL(threads, blocks) extern "C" __global__ __launch_bounds__(threads, blocks) void
#define FIT const __grid_constant__ Fit f
#define GRID_STRIDE(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += gridDim.x * blockDim.x)
#define BLOCK_STRIDE(i, n) for (int i = threadIdx.x; i < (n); i += blockDim.x)

constexpr unsigned WHOLE_WARP = ~0u;

__device__ inline int lane() { return threadIdx.x % LANES; }
__device__ inline int warp() { return threadIdx.x / LANES; }

// Strides over n rows like GRID_STRIDE, but loads several before it uses any, so that the loads overlap.
template <class Load, class Use>
__device__ inline void each_row(int n, Load load, Use use) {
    int stride = gridDim.x * blockDim.x;
    for (int first = blockIdx.x * blockDim.x + threadIdx.x; first < n; first += ROWS_AHEAD * stride) {
        decltype(load(0)) loaded[ROWS_AHEAD];
#pragma unroll
        for (int j = 0; j < ROWS_AHEAD; j++)
            if (first + j * stride < n) loaded[j] = load(first + j * stride);
#pragma unroll
        for (int j = 0; j < ROWS_AHEAD; j++)
            if (first + j * stride < n) use(first + j * stride, loaded[j]);
    }
}

struct Plus {
    __device__ u64 operator()(u64 a, u64 b) const { return a + b; }
};
struct Larger {
    __device__ u64 operator()(u64 a, u64 b) const { return max(a, b); }
};

template <class Combine>
__device__ inline u64 warp_reduce(u64 value, Combine combine) {
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
    return value;
}

// Gives every thread the block's values combined. Zero must change nothing.
template <class Combine>
__device__ inline u64 block_reduce(u64 value, Combine combine) {
    __shared__ u64 parts[LANES];
    value = warp_reduce(value, combine);
    __syncthreads();
    if (lane() == 0) parts[warp()] = value;
    __syncthreads();
    return warp_reduce(lane() < blockDim.x / LANES ? parts[lane()] : 0, combine);
}

// Returns total plus the values of the threads before this one, and adds all ROW_THREADS values to total.
__device__ inline int block_scan(int value, int& total) {
    __shared__ int parts[ROW_THREADS / LANES];
    int through = value;
    for (int distance = 1; distance < LANES; distance *= 2) {
        int below = __shfl_up_sync(WHOLE_WARP, through, distance);
        if (lane() >= distance) through += below;
    }
    __syncthreads();
    if (lane() == LANES - 1) parts[warp()] = through;
    __syncthreads();
    int before = total + through - value;
    for (int w = 0; w < ROW_THREADS / LANES; w++) {
        if (w < warp()) before += parts[w];
        total += parts[w];
    }
    return before;
}

// Is true in the block that finishes last, which can then wind up without another launch.
__device__ inline bool last_block(const Fit& f) {
    __threadfence();
    __syncthreads();
    unsigned last = gridDim.x * gridDim.y - 1;
    return __syncthreads_or(threadIdx.x == 0 && atomicInc(&f.state->finished_blocks, last) == last);
}

// Reads a sum that other blocks added to, past this block's cache, and leaves zero for next time.
template <class T>
__device__ inline T take(T* sum) {
    return atomicExch(sum, T(0));
}

// Returns the last of n jobs that starts at or before a position. All threads look at once.
__device__ inline int job_at(const Job* jobs, int n, int position) {
    int started = 0;
    for (int first = 0; first < n; first += blockDim.x) {
        int i = first + threadIdx.x;
        started += __syncthreads_count(i < n && jobs[i].start <= position);
    }
    return started - 1;
}

__device__ inline int bin_of(Bins bins, int row) {
    // One load serves both widths, so that threads on different columns do not diverge.
    unsigned wide = bins & 1, pair = __ldg(reinterpret_cast<const uint16_t*>(bins - wide) + (row >> 1 - wide));
    return wide ? pair : pair >> row % 2u * 8 & 255;
}

__device__ inline bool holds(const Split& split, int row) {
    return unsigned(bin_of(split.bins, row) - split.low) <= unsigned(split.high - split.low);
}

__device__ inline int row_at(const Fit& f, const Range& range, int i) {
    return range.list == ALL_ROWS ? i : __ldg(f.lists + size_t(range.list) * f.train_rows + i);
}

// Returns the first cell of a line in one of a buffer's histograms.
__device__ inline Cell* line_at(const Fit& f, Cell* histograms, int slot, int plane, int line) {
    return histograms + ((size_t(slot) * f.planes + plane) * f.lines + line) * LANES;
}

// The part of a list of n leaves that the launch's tile covers.
struct Tile {
    int first, size;
    __device__ Tile(const Fit& f, int n) : first(f.tile * f.slots), size(max(min(n - first, f.slots), 0)) {}
};

struct Record {
    int64_t* leaves;
    Split* splits;
    double* values;
    int64_t* rows;
    double* hessians;

    __device__ Record(const Fit& f) {
        int index = f.spare_record ? f.block * trees_per_round(f) : f.state->round % f.block * trees_per_round(f) + f.output;
        splits = reinterpret_cast<Split*>(f.records + index * f.record_bytes);
        values = reinterpret_cast<double*>(splits + f.max_leaves);
        rows = reinterpret_cast<int64_t*>(values + size_t(f.max_leaves) * f.tree_outputs);
        hessians = reinterpret_cast<double*>(rows + f.max_leaves);
        leaves = reinterpret_cast<int64_t*>(hessians + f.max_leaves);
    }
};
