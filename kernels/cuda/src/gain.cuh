// Twins of gain.go.
#pragma once
#include "block.cuh"

__device__ inline Rules new_scales(const Fit& f, const Sums* magnitudes) {
    Sums largest = {};
    for (int k = 0; k < f.tree_outputs; k++) largest = {max(largest.g, magnitudes[k].g), max(largest.h, magnitudes[k].h)};
    return {scale(largest.g, f.train_rows, HISTOGRAM_BITS), scale(largest.h, f.train_rows, HISTOGRAM_BITS)};
}

__device__ inline Rules new_rules(const Fit& f, const Sums* magnitudes) {
    const double huge = 0x1p100;
    Rules r = new_scales(f, magnitudes);
    double g = r.g_scale, h = r.h_scale, g_sum = 0, h_sum = 0;
    for (int k = 0; k < f.tree_outputs; k++) g_sum += double(magnitudes[k].g), h_sum += double(magnitudes[k].h + 1);
    r.l1 = fmin(f.l1 * g, huge);
    r.l2 = fmin(fmax(f.l2 * h, 1.0), huge);
    r.min_hessian = fmin(fmax(f.min_hessian * h, 1.0), huge);
    r.min_gain = fmin(f.min_gain * g * g / h, huge);
    float unit = fmin(f.random_strength * g_sum * g / sqrt(double(f.train_rows) * h_sum * h * 0x1p20), huge);
    float early = 1 / (1 + exp32(float(f.state->round) * f.learning_rate - log32(float(f.train_rows))));
    r.noise = unit * (1.6f * early + 0.4f), r.pull = unit * 5;
    return r;
}

__device__ inline float shrunk(const Rules& r, Cell cell) { return fmaxf(fabsf(float(gradient_of(cell))) - r.l1, 0); }

__device__ inline float term(const Rules& r, Cell cell) {
    float size = shrunk(r, cell);
    // Dividing zero would take the slow path of an exact division.
    return size > 0 ? size * size / (float(hessian_of(cell)) + r.l2) : 0;
}

__device__ inline float bounded_value(const Rules& r, Cell cell, const Leaf& leaf) {
    float value = shrunk(r, cell) / (float(hessian_of(cell)) + r.l2) * (r.h_scale / r.g_scale);
    return fminf(fmaxf(gradient_of(cell) < 0 ? -value : value, leaf.low), leaf.high);
}

// A Lane is one column's cumulative histogram in one leaf.
struct Lane {
    const Cell* cells;
    size_t plane_stride;
    int bins;

    __device__ Lane(const Fit& f, int slot, int line, int bins, int lane)
        : cells(line_at(f, f.pool, slot, 0, line) + lane), plane_stride(size_t(f.lines) * LANES), bins(bins) {}
    __device__ Cell at(int plane, int bin) const { return __ldg(cells + plane * plane_stride + bin * LANES); }
    __device__ Cell total(int plane) const { return at(plane, bins); }
    __device__ Cell inside(int plane, int low, int bin) const { return at(plane, bin) - (low ? at(plane, 0) : 0); }
};

struct Gain {
    float gain, middle;
};

// Rates n bins from the first on. Taking them together lets their loads overlap, and shares the parent's term.
template <int n>
__device__ inline void rate(Gain (&gains)[n], const Fit& f, const Rules& r, const Lane& lane, int low, int first, int monotone, const Leaf& leaf) {
    float parent = 0, children[n] = {}, inside_hessian[n] = {}, outside_hessian[n] = {};
#pragma unroll(n == 1 ? 4 : 1)
    for (int k = 0; k < f.tree_outputs; k++) {
        Cell all = lane.total(k), in[n];
#pragma unroll
        for (int j = 0; j < n; j++) in[j] = lane.inside(k, low, min(first + j, lane.bins - 1));
        parent += term(r, all);
#pragma unroll
        for (int j = 0; j < n; j++) {
            children[j] += term(r, in[j]) + term(r, all - in[j]);
            inside_hessian[j] += float(hessian_of(in[j]));
            outside_hessian[j] += float(hessian_of(all - in[j]));
        }
    }
#pragma unroll
    for (int j = 0; j < n; j++) {
        int bin = min(first + j, lane.bins - 1);
        float gain = children[j] - parent, middle = 0;
        bool valid = fminf(inside_hessian[j], outside_hessian[j]) >= r.min_hessian && gain > r.min_gain;
        if (f.min_rows > 1) {
            int rows = hessian_of(lane.inside(f.tree_outputs, low, bin));
            valid &= min(rows, hessian_of(lane.total(f.tree_outputs)) - rows) >= f.min_rows;
        }
        if (monotone && valid) {
            Cell in = lane.inside(0, low, bin);
            float first_value = bounded_value(r, in, leaf), second_value = bounded_value(r, lane.total(0) - in, leaf);
            valid = (second_value - first_value) * float(monotone) > 0;
            middle = (first_value + second_value) * 0.5f;
        }
        gains[j] = {valid ? gain : 0, middle};
    }
}

__device__ inline bool allows(const Fit& f, const Column& column, int leaf) {
    const Leaf& l = f.leaves[leaf];
    return (column.groups == 0 || column.groups & l.groups) &&
           (f.node_columns == f.column_count || sampled(f, column.index, f.policy == SYMMETRIC ? f.step : l.depth, leaf));
}

struct Luck {
    float bonus, slope, favourite;
};

__device__ inline Luck luck_of(const Fit& f, const Rules& r, const Column& column, int leaf) {
    if (!(r.noise > 0)) return {};
    Stream draws = stream(f, FOR_NOISE).fork(f.step).fork(leaf);
    float bonus = r.noise * (draws.normal(2 * column.index) + 4) + r.pull;
    if (column.one_hot) return {bonus};
    return {bonus, r.pull / float(column.bin_count), float(draws.draw(2 * column.index + 1) % max(column.bin_count - 1, 1))};
}

constexpr u64 PLACE_MASK = (1ull << 33) - 1;

__device__ inline u64 candidate(float gain, const Column& column, const Luck& luck, int low, int bin) {
    if (!(gain > 0)) return 0;
    float merit = sqrtf(gain) * column.worth + (luck.bonus - luck.slope * fabsf(float(bin) - luck.favourite));
    u64 place = u64(column.index) << 17 | low << 16 | bin;
    return merit > 0 ? u64(__float_as_uint(merit)) << 33 | (PLACE_MASK - place) : 0;
}

struct Place {
    int column, low, bin;
    __device__ Place(u64 candidate) : column((~candidate & PLACE_MASK) >> 17), low(~candidate >> 16 & 1), bin(~candidate & 0xffff) {}
};
