// The twin of apriori.Counter.
#pragma once
#include "../algorithms.h"
#include "block.cuh"

// A warp owns one count.
KERNEL(ROW_THREADS, 4) count_bits(const __grid_constant__ Counting c) {
    int own = (blockIdx.x * ROW_THREADS + threadIdx.x) / LANES;
    if (own >= c.last_count) return;
    int prefix = 0;
    for (int end = c.prefix_count; end - prefix > 1;) {
        int middle = (prefix + end) / 2;
        if (c.starts[middle] <= own) prefix = middle;
        else end = middle;
    }
    auto words_of = [&](int bitset, int i) { return __ldg(reinterpret_cast<const ulonglong2*>(c.bitsets + size_t(bitset) * c.words) + i); };
    int count = 0;
    for (int i = lane(); i < c.words / 2; i += LANES) {
        ulonglong2 shared = words_of(c.last[own], i);
        for (int j = 0; j < c.length; j++) {
            ulonglong2 words = words_of(c.prefixes[prefix * c.length + j], i);
            shared.x &= words.x, shared.y &= words.y;
        }
        count += __popcll(shared.x) + __popcll(shared.y);
    }
    for (int half = LANES / 2; half > 0; half /= 2) count += __shfl_xor_sync(WHOLE_WARP, count, half);
    if (lane() == 0) c.counts[own] = count;
}
