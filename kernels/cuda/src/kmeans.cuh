// The twins of kmeans.Rows' methods. A thread owns a row, except in sum_gains.
#pragma once
#include "pairs.cuh"

#define CLUSTERING const __grid_constant__ Clustering c

// SUM_LANES threads own a span and a candidate, each with one partial sum.
KERNEL(ROW_THREADS, 1) sum_gains(CLUSTERING) {
    int spans = (c.pairs.to.rows + SPAN_ROWS - 1) / SPAN_ROWS;
    int thread = blockIdx.x * ROW_THREADS + threadIdx.x, own = min(thread / SUM_LANES, spans * c.pairs.from.rows - 1);
    const float* squared = c.pairs.squared + own / spans * c.pairs.stride;
    int first = own % spans * SPAN_ROWS, end = first + min(SPAN_ROWS, c.pairs.to.rows - first);
    float gain = 0;
#pragma unroll 8
    for (int row = first + thread % SUM_LANES; row < end; row += SUM_LANES) gain += fmaxf(c.nearest[row] - squared[row], 0);
    gain = total_across(gain);
    if (thread == own * SUM_LANES) c.gains[own] = gain;
}

KERNEL(ROW_THREADS, 1) keep_seed(CLUSTERING) {
    GRID_STRIDE(row, c.pairs.to.rows) c.nearest[row] = fminf(c.nearest[row], c.pairs.squared[c.kept * c.pairs.stride + row]);
}

KERNEL(ROW_THREADS, 1) assign_rows(CLUSTERING) {
    GRID_STRIDE(i, c.pairs.to.rows) {
        int row = c.first_row + i, label = 0;
        float least = c.pairs.squared[i];
        for (int centre = 1; centre < c.pairs.from.rows; centre++) {
            float squared = c.pairs.squared[centre * c.pairs.stride + i];
            if (squared < least) least = squared, label = centre;
        }
        if (label != c.labels[row]) c.moves[atomicAdd(c.move_count, 1)] = {row, c.labels[row], label};
        c.nearest[row] = least, c.labels[row] = label;
    }
}
