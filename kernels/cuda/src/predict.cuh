// The twin of package forest: a row's scores are the bias plus its leaves' values, in the order of the trees.
#pragma once
#include "block.cuh"

// Walks several trees at a time, so that their loads overlap. The list of trees is padded to suit.
template <int outputs, class BinOf>
__device__ inline void add_trees(const Forest& f, int row, BinOf bin_in) {
    int first = blockIdx.y * outputs;
    double sums[outputs];
#pragma unroll
    for (int j = 0; j < outputs; j++) sums[j] = f.bias[min(first + j, f.outputs - 1)];

    for (int t = 0; t < f.tree_count; t += TREES_AHEAD) {
        Tree trees[TREES_AHEAD];
        int at[TREES_AHEAD], walking = ~0;
#pragma unroll
        for (int i = 0; i < TREES_AHEAD; i++) {
            trees[i] = f.trees[t + i];
            walking &= at[i] = trees[i].output < first + outputs && trees[i].output + trees[i].outputs > first ? trees[i].root : ~0;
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
            const double* values = f.values + size_t(trees[i].first_value) + size_t(~at[i]) * trees[i].outputs;
#pragma unroll
            for (int j = 0; j < outputs; j++) {
                unsigned k = first + j - trees[i].output;
                if (k < trees[i].outputs) sums[j] += __ldg(values + k);
            }
        }
    }
#pragma unroll
    for (int j = 0; j < outputs; j++)
        if (first + j < f.outputs) f.scores[size_t(row) * f.outputs + first + j] = sums[j];
}

// A thread owns a row, and the grid's y is a run of its outputs. It keeps its first columns' bins in shared memory.
KERNEL(ROW_THREADS, 3) predict(const __grid_constant__ Forest f) {
    extern __shared__ uint16_t kept[][ROW_THREADS];
    int row = blockIdx.x * ROW_THREADS + threadIdx.x;
    if (row >= f.rows) return;
#pragma unroll 4
    for (int column = 0; column < f.kept_columns; column++) kept[column][threadIdx.x] = bin_of(f.columns[column], row);
    auto bin_in = [&](int column) -> int { return column < f.kept_columns ? kept[column][threadIdx.x] : bin_of(f.columns[column], row); };
    if (f.outputs == 1) add_trees<1>(f, row, bin_in);
    else add_trees<PREDICTED_OUTPUTS>(f, row, bin_in);
}
