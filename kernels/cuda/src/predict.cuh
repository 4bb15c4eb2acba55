// The twin of package forest: a row's scores are the bias plus its leaves' values, in the order of the trees.
#pragma once
#include "block.cuh"

// A thread owns a row, and the grid's y is a run of its outputs.
KERNEL(ROW_THREADS, ROW_BLOCKS) predict(const __grid_constant__ Forest f) {
    int row = blockIdx.x * ROW_THREADS + threadIdx.x, first = blockIdx.y * PREDICTED_OUTPUTS;
    if (row >= f.rows) return;
    double sums[PREDICTED_OUTPUTS];
#pragma unroll
    for (int j = 0; j < PREDICTED_OUTPUTS; j++) sums[j] = f.bias[min(first + j, f.outputs - 1)];

    for (int t = 0; t < f.tree_count; t++) {
        Tree tree = f.trees[t];
        if (tree.output >= first + PREDICTED_OUTPUTS || tree.output + tree.outputs <= first) continue;
        int at = tree.root;
        while (at >= 0) {
            Split split = f.splits[tree.first_split + at];
            at = holds(split, row) ? split.children[0] : split.children[1];
        }
        const double* values = f.values + tree.first_value + size_t(~at) * tree.outputs;
#pragma unroll
        for (int j = 0; j < PREDICTED_OUTPUTS; j++) {
            unsigned k = first + j - tree.output;
            if (k < tree.outputs) sums[j] += __ldg(values + k);
        }
    }
#pragma unroll
    for (int j = 0; j < PREDICTED_OUTPUTS; j++)
        if (first + j < f.outputs) f.scores[size_t(row) * f.outputs + first + j] = sums[j];
}
