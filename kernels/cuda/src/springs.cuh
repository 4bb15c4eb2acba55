// The twins of roots and pull in package vector.
#pragma once
#include "pairs.cuh"

KERNEL(ROW_THREADS, 1) take_roots(const __grid_constant__ Springs s) {
    GRID_STRIDE(i, s.n * s.stride) s.rest[i] = sqrtf(s.rest[i]);
}

// SUM_LANES threads own a point, each with one partial sum. They load several springs ahead.
KERNEL(SPRING_THREADS, 8) pull_springs(const __grid_constant__ Springs s) {
    constexpr int ahead = 8;
    int thread = blockIdx.x * SPRING_THREADS + threadIdx.x, point = min(thread / SUM_LANES, s.n - 1);
    const float *rest = s.rest + size_t(point) * s.stride, *xs = s.places, *ys = s.places + s.n;
    float x = xs[point], y = ys[point], sums[3] = {};
    for (int first = thread % SUM_LANES; first < s.n; first += ahead * SUM_LANES) {
        float rests[ahead], dx[ahead], dy[ahead];
#pragma unroll
        for (int i = 0; i < ahead; i++) {
            int other = min(first + i * SUM_LANES, s.n - 1);
            rests[i] = __ldg(rest + other), dx[i] = x - __ldg(xs + other), dy[i] = y - __ldg(ys + other);
        }
#pragma unroll
        for (int i = 0; i < ahead; i++) {
            if (first + i * SUM_LANES >= s.n) break;
            float length = sqrtf(dx[i] * dx[i] + dy[i] * dy[i]), stretch = length - rests[i], share = stretch / fmaxf(length, 1e-20f);
            sums[0] += share * dx[i], sums[1] += share * dy[i], sums[2] += stretch * stretch;
        }
    }
#pragma unroll
    for (int i = 0; i < 3; i++) {
        sums[i] = total_across(sums[i]);
        if (thread == point * SUM_LANES) s.forces[3 * point + i] = sums[i];
    }
}
