// The twin of package forest: a row's scores are the bias plus its leaves' values, in the order of the trees.
#pragma once
#include "block.cuh"

// Adds up some outputs, from first on, over a list of trees whose leaves hold them from their value at offset.
// It walks several trees at a time, so that their loads overlap.
template <int outputs, class BinOf>
__device__ inline void add_trees(const Forest& f, const Tree* list, int first, int offset, int row, BinOf bin_in) {
    double sums[outputs];
#pragma unroll
    for (int j = 0; j < outputs; j++) sums[j] = f.bias[min(first + j, f.outputs - 1)];

    for (int t = 0; t < f.tree_count; t += TREES_AHEAD) {
        Tree trees[TREES_AHEAD];
        int at[TREES_AHEAD], walking = ~0;
#pragma unroll
        for (int i = 0; i < TREES_AHEAD; i++) {
            trees[i] = list[t + i];
            walking &= at[i] = trees[i].root;
        }
        while (walking >= 0) {
            walking = ~0;
#pragma unroll
            for (int i = 0; i < TREES_AHEAD; i++) {
                int4 node = __ldg(reinterpret_cast<const int4*>(f.nodes) + max(at[i], 0));
                int child = unsigned(bin_in(node.x) - (node.y & 0xffff)) <= unsigned(node.y) >> 16 ? node.z : node.w;
                walking &= at[i] = at[i] >= 0 ? child : at[i];
            }
        }
#pragma unroll
        for (int i = 0; i < TREES_AHEAD; i++) {
            const double* values = f.values + size_t(trees[i].first_value) + size_t(~at[i]) * f.leaf_width + offset;
#pragma unroll
            for (int j = 0; j < outputs; j++)
                if (offset + j < f.leaf_width) sums[j] += __ldg(values + j);
        }
    }
#pragma unroll
    for (int j = 0; j < outputs; j++)
        if (first + j < f.outputs) f.scores[size_t(row) * f.outputs + first + j] = sums[j];
}

// A thread owns a row, and the grid's y is one of its outputs, or a run of them if leaves are vectors.
// It keeps its first columns' bins in shared memory.
KERNEL(ROW_THREADS, 3) predict(const __grid_constant__ Forest f) {
    extern __shared__ uint16_t kept[][ROW_THREADS];
    int row = blockIdx.x * ROW_THREADS + threadIdx.x, y = blockIdx.y;
    if (row >= f.rows) return;
#pragma unroll 4
    for (int column = 0; column < f.kept_columns; column++) kept[column][threadIdx.x] = bin_of(f.columns[column], row);
    auto add_all = [&](auto bin_in) {
        if (f.leaf_width == 1) add_trees<1>(f, f.trees + size_t(y) * f.tree_count, y, 0, row, bin_in);
        else add_trees<PREDICTED_OUTPUTS>(f, f.trees, y * PREDICTED_OUTPUTS, y * PREDICTED_OUTPUTS, row, bin_in);
    };
    if (f.kept_columns == f.column_count) add_all([&](int column) -> int { return kept[column][threadIdx.x]; });
    else add_all([&](int column) -> int { return column < f.kept_columns ? kept[column][threadIdx.x] : bin_of(f.columns[column], row); });
}
