// Twins of exact.go, random.go, rounding.go and sampling.go. Compiled with -fmad=false, each
// operation rounds as it does in Go.
#pragma once
#include "../fit.h"

__device__ inline float clamp(float x, float limit) { return fmaxf(fminf(x, limit), -limit); }

__device__ inline float exp32(float x) {
    x = clamp(x, 40.f);
    float shifted = x * 1.4426950408889634f + 12582912.f;
    float n = shifted - 12582912.f;
    float r = x - n * 0.693145751953125f - n * 1.4286068203094172e-6f;
    float sum = r * (1.f / 720) + 1.f / 120;
    sum = sum * r + 1.f / 24;
    sum = sum * r + 1.f / 6;
    sum = sum * r + 1.f / 2;
    sum = sum * r + 1;
    sum = sum * r + 1;
    return __uint_as_float(__float_as_uint(sum) + (__float_as_uint(shifted) << 23));
}

__device__ inline float log32(float x) {
    const int half_root_2 = 0x3f3504f3;
    int offset = __float_as_int(x) - half_root_2;
    float m = __int_as_float((offset & 0x7fffff) + half_root_2);
    float s = (m - 1) / (m + 1), square = s * s;
    float sum = square * (2.f / 7) + 2.f / 5;
    sum = sum * square + 2.f / 3;
    sum = sum * square + 2;
    return sum * s + float(offset >> 23) * 0.6931471805599453f;
}

struct Stream {
    unsigned key;

    __device__ unsigned draw(int i) const {
        unsigned x = key + unsigned(i) * 0x9e3779b9u;
        x = (x ^ x >> 16) * 0x7feb352du;
        x = (x ^ x >> 15) * 0x846ca68bu;
        return x ^ x >> 16;
    }
    __device__ Stream fork(int i) const { return {draw(i + 1)}; }
    __device__ float uniform(int i) const { return float(draw(i) >> 8 | 1) * 0x1p-24f; }
    __device__ float normal(int i) const {
        unsigned x = draw(i);
        return float(int((x & 255) + (x >> 8 & 255) + (x >> 16 & 255) + (x >> 24)) - 510) / 147.8f;
    }
    __device__ int rank(int i, int n) const {
        int width = 32 - __clz(n);
        unsigned mask = (1u << width) - 1, x = i;
        do {
            for (int round = 0; round < 3; round++) {
                unsigned bits = draw(round);
                x = (x * (bits >> 16 | 1) + bits) & mask;
                x ^= x >> (width + 1) / 2;
            }
        } while (x >= n);
        return x;
    }
};

__device__ inline int trees_per_round(const Fit& f) { return f.tree_outputs == f.outputs ? 1 : f.outputs; }
__device__ inline int tree_number(const Fit& f) { return f.state->round * trees_per_round(f) + f.output; }
__device__ inline Stream stream(const Fit& f, int purpose) { return Stream{f.seed}.fork(purpose).fork(tree_number(f)); }

__device__ inline u64 units(float x) { return __float2ull_rn(fabsf(x) * 0x1p20f); }

enum { HISTOGRAM_BITS = 30, LEAF_BITS = 61 };

__device__ inline float scale(u64 units, int rows, int sum_bits) {
    return __int_as_float((127 + sum_bits + 20 - (64 - __clzll(units + rows))) << 23);
}

__device__ inline Cell round_cell(float g, float h, unsigned draw) {
    unsigned gradient = __float2int_rd(g + float(draw >> 16) * 0x1p-16f);
    unsigned hessian = __float2int_rd(h + float(draw & 0xffff) * 0x1p-16f);
    return Cell(gradient) << 32 | hessian;
}

__device__ inline int gradient_of(Cell cell) { return int(cell >> 32); }
__device__ inline int hessian_of(Cell cell) { return int(cell); }

__device__ inline float row_weight(const Fit& f, float uniform, float size, float threshold) {
    if (f.bootstrap == BAYESIAN) return exp32(f.temperature * log32(-log32(uniform)));
    if (f.bootstrap == BERNOULLI) return uniform < f.subsample;
    return uniform * threshold < size ? fmaxf(threshold / size, 1) : 0;
}

__device__ inline bool sampled(const Fit& f, int column, int level, int leaf) {
    if (f.tree_columns < f.column_count) column = stream(f, FOR_TREE_COLUMNS).rank(column, f.column_count);
    if (column < f.tree_columns && f.level_columns < f.tree_columns)
        column = stream(f, FOR_LEVEL_COLUMNS).fork(level).rank(column, f.tree_columns);
    if (column < f.level_columns && f.node_columns < f.level_columns)
        column = stream(f, FOR_NODE_COLUMNS).fork(f.step).fork(leaf).rank(column, f.level_columns);
    return column < f.node_columns;
}
