// The twin of package nearest's shortlists.
#pragma once
#include "pairs.cuh"

constexpr u64 NO_KEY = 0x7f7fffffffffffff;

// A shortlist has its k least keys in order, and then later arrivals. There is always room for a step's.
struct Shortlist {
    u64 keys[2 * SELECT_STEP];
    int count;

    // A bitonic sort by the whole block, which must have met since the last arrival.
    __device__ void keep(int k) {
        int n = count, padded = 1 << (32 - __clz(n - 1));
        BLOCK_STRIDE(i, padded - n) keys[n + i] = NO_KEY;
        __syncthreads();
        if (threadIdx.x == 0) count = k;
        for (int run = 2; run <= padded; run *= 2) {
            for (int gap = run / 2; gap > 0; gap /= 2) {
                BLOCK_STRIDE(i, padded / 2) {
                    int low = 2 * i - (i & (gap - 1));
                    u64 a = keys[low], b = keys[low + gap];
                    if ((a > b) == ((low & run) == 0)) keys[low] = b, keys[low + gap] = a;
                }
                __syncthreads();
            }
        }
    }
};

// A block owns a query, and reads its pairs a step at a time. The stride is a multiple of a step.
KERNEL(PAIR_THREADS, 4) keep_nearest(const __grid_constant__ Selection s) {
    __shared__ Shortlist list;
    const Pairs& p = s.pairs;
    const float* squared = p.squared + blockIdx.x * p.stride;
    u64* kept = s.keys + size_t(blockIdx.x) * s.k;
    BLOCK_STRIDE(i, s.k) list.keys[i] = s.first_row ? kept[i] : NO_KEY;
    if (threadIdx.x == 0) list.count = s.k;
    __syncthreads();

    constexpr int each = SELECT_STEP / PAIR_THREADS;
    for (int step = 0; step < p.to.rows; step += SELECT_STEP) {
        u64 worst = list.keys[s.k - 1];
        float limit = __uint_as_float(worst >> 32);
        if (s.screened) limit = screen_limit(limit, p.to.dims);
        unsigned passed = 0;
#pragma unroll
        for (int i = 0; i < each; i++) passed |= unsigned(squared[step + i * PAIR_THREADS + threadIdx.x] <= limit) << i;
        bool crowded = false;
        for (; passed; passed &= passed - 1) {
            int row = step + (__ffs(passed) - 1) * PAIR_THREADS + threadIdx.x, dims = p.to.dims;
            if (row >= p.to.rows) break;
            float exact = s.screened ? dense_squared(p.from.dense + size_t(blockIdx.x) * dims, p.to.dense + size_t(row) * dims, dims) : squared[row];
            u64 key = u64(__float_as_uint(exact)) << 32 | unsigned(s.first_row + row);
            if (key < worst) {
                int place = atomicAdd(&list.count, 1);
                list.keys[place] = key;
                crowded |= place >= min(2 * s.k + 16, SELECT_STEP);
            }
        }
        if (__syncthreads_or(crowded)) list.keep(s.k);
    }
    if (list.count > s.k) list.keep(s.k);
    BLOCK_STRIDE(i, s.k) kept[i] = list.keys[i];
}
