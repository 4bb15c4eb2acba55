// The start of a tree, as in cpu/derive.go: rows are drawn, and their derivatives rounded.
#pragma once
#include <float.h>

#include "gain.cuh"
#include "loss.cuh"

__device__ inline float row_size(const Fit& f, int row, float size) {
#pragma unroll 4
    for (size_t k = f.output; k < f.output + f.tree_outputs; k++) size += fabsf(f.g[k * f.train_rows + row]);
    return fminf(size, f.limit);
}

// One block, with a thread for each probe.
KERNEL(MVS_PROBES, 1) fit_threshold(FIT) {
    double sum = 0;
    for (int k = 0; k < f.tree_outputs; k++) sum += double(f.magnitudes[f.output + k].g + f.train_rows);
    float floor = sum / f.train_rows / (4 << 20), threshold = 0x1p40f;
    float size = row_size(f, stream(f, FOR_ROWS).fork(0).draw(threadIdx.x) % f.train_rows, floor);
    for (int pass = 0; pass < 5; pass++) {
        int certain = __syncthreads_count(size >= threshold);
        u64 rest = block_reduce(size >= threshold ? 0 : units(size), Plus());
        float left = f.subsample * MVS_PROBES - float(certain);
        if (left > 0) threshold = float(rest) * 0x1p-20f / left;
    }
    if (threadIdx.x == 0) f.state->mvs_floor = floor, f.state->mvs_threshold = threshold;
}

// Sets the rows' weights, and lists those that have one. A block owns runs of PARTITION_ROWS rows.
KERNEL(ROW_THREADS, ROW_BLOCKS) draw_rows(FIT) {
    constexpr int each = PARTITION_ROWS / ROW_THREADS;
    __shared__ int start;
    Stream draws = stream(f, FOR_ROWS);
    float floor = f.state->mvs_floor, threshold = f.state->mvs_threshold;
    for (int run = blockIdx.x * PARTITION_ROWS; run < f.train_rows; run += gridDim.x * PARTITION_ROWS) {
        int first = run + warp() * each * LANES + lane(), count = 0, total = 0;
        float weights[each];
#pragma unroll
        for (int j = 0; j < each; j++) {
            int row = first + j * LANES;
            weights[j] = row < f.train_rows ? row_weight(f, draws.uniform(row), f.bootstrap == MVS ? row_size(f, row, floor) : 0, threshold) : 0;
            count += weights[j] > 0;
        }
        int place = __shfl_sync(WHOLE_WARP, block_scan(count, total), 0);
        if (threadIdx.x == 0) start = atomicAdd(&f.state->drawn, total);
        __syncthreads();
#pragma unroll
        for (int j = 0; j < each; j++) {
            int row = first + j * LANES;
            unsigned drawn = __ballot_sync(WHOLE_WARP, weights[j] > 0);
            if (row < f.train_rows) f.row_weights[row] = weights[j];
            if (weights[j] > 0) f.lists[start + place + __popc(drawn & (1u << lane()) - 1)] = row;
            place += __popc(drawn);
        }
    }
}

__device__ inline Derivatives drawn_derivatives(const Fit& f, int row) {
    size_t i = size_t(f.output + blockIdx.y) * f.train_rows + row;
    if (f.bootstrap == NO_BOOTSTRAP) return {f.g[i], f.h[i]};
    float weight = f.row_weights[row];
    return {clamp(f.g[i] * weight, f.limit), clamp(f.h[i] * weight, f.limit)};
}

// The grid's y is the tree's output, here and below.
KERNEL(ROW_THREADS, ROW_BLOCKS) tally_drawn(FIT) {
    Sums own = {};
    each_row(f.train_rows, [&](int row) { return drawn_derivatives(f, row); },
             [&](int, Derivatives d) { own = {own.g + units(d.g), own.h + units(d.h)}; });
    tally(f, own, f.drawn_magnitudes);
}

__device__ inline void plant_root(const Fit& f, const Sums* magnitudes) {
    State& s = *f.state;
    Range rows = f.bootstrap == NO_BOOTSTRAP ? Range{0, f.train_rows, ALL_ROWS} : Range{0, s.drawn, 0};
    Leaf root = {};
    root.groups = ~0ull, root.rows = rows, root.parent = -1, root.low = -FLT_MAX, root.high = FLT_MAX;
    f.leaves[0] = root;
    f.searched[0] = 0;
    f.builds[0] = {rows, 0, 0, -1};
    s.rules = new_rules(f, magnitudes);
    *Record(f).leaves = s.leaves = s.searched = s.builds = 1;
    s.drawn = 0;
}

KERNEL(ROW_THREADS, ROW_BLOCKS) round_rows(FIT) {
    const Sums* magnitudes = f.bootstrap == NO_BOOTSTRAP ? f.magnitudes + f.output : f.drawn_magnitudes;
    Rules rules = new_scales(f, magnitudes);
    Stream draws = stream(f, FOR_ROUNDING).fork(blockIdx.y);
    each_row(f.train_rows, [&](int row) { return drawn_derivatives(f, row); }, [&](int row, Derivatives d) {
        f.cells[size_t(blockIdx.y) * f.train_rows + row] = round_cell(d.g * rules.g_scale, d.h * rules.h_scale, draws.draw(row));
    });
    if (blockIdx.x + blockIdx.y + threadIdx.x == 0) plant_root(f, magnitudes);
}
