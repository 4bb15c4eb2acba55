// Twins of leaf.go and cpu/leaves.go. A thread owns a row, and the grid's y is the tree's output.
#pragma once
#include "block.cuh"

// Walks every row down the tree, several at a time so that their loads overlap.
KERNEL(ROW_THREADS, ROW_BLOCKS) sort_rows(FIT) {
    constexpr int each = ROWS_AHEAD;
    Record record(f);
    int root = *record.leaves > 1 ? 0 : ~0;
    for (int first = blockIdx.x * each * ROW_THREADS + threadIdx.x; first < f.rows; first += gridDim.x * each * ROW_THREADS) {
        int at[each] = {root, root, root, root};
        while ((at[0] & at[1] & at[2] & at[3]) >= 0) {
            Split splits[each];
            bool inside[each];
#pragma unroll
            for (int j = 0; j < each; j++) splits[j] = record.splits[max(at[j], 0)];
#pragma unroll
            for (int j = 0; j < each; j++) inside[j] = holds(splits[j], min(first + j * ROW_THREADS, f.rows - 1));
#pragma unroll
            for (int j = 0; j < each; j++) {
                int child = inside[j] ? splits[j].children[0] : splits[j].children[1];
                if (at[j] >= 0) at[j] = child;
            }
        }
#pragma unroll
        for (int j = 0; j < each; j++)
            if (first + j * ROW_THREADS < f.rows) f.leaf_of[first + j * ROW_THREADS] = ~at[j];
    }
}

__device__ inline double clamp_value(double value, const Leaf& leaf) {
    value = fmin(fmax(value, double(leaf.low)), double(leaf.high));
    return value == 0 ? 0 : value;
}

__device__ inline double limit_step(const Fit& f, double step) { return fmin(fmax(step, -f.max_step), f.max_step); }

__device__ inline float2 leaf_scales(const Fit& f, int k) {
    Sums m = f.magnitudes[f.output + k];
    return {scale(m.g, f.train_rows, LEAF_BITS), scale(m.h, f.train_rows, LEAF_BITS)};
}

// Here factor is the damping.
__device__ inline void step_values(const Fit& f, int leaves) {
    Record record(f);
    BLOCK_STRIDE(i, leaves * f.tree_outputs) {
        float2 scales = leaf_scales(f, i % f.tree_outputs);
        double g = double(int64_t(take(&f.leaf_sums[i].g))) / scales.x, h = double(int64_t(take(&f.leaf_sums[i].h))) / scales.y;
        double value = f.first_step ? 0 : record.values[i], pull = g + h * value;
        double best = copysign(fmax(fabs(pull) - f.l1, 0.0), pull) / fmax(h + f.l2, 0x1p-20);
        record.values[i] = clamp_value(value + limit_step(f, best - value) * f.factor, f.leaves[i / f.tree_outputs]);
        f.output_hessians[i] = h;
    }
    __syncthreads();
    BLOCK_STRIDE(leaf, leaves) {
        double hessian = 0;
        for (int k = 0; k < f.tree_outputs; k++) hessian += f.output_hessians[leaf * f.tree_outputs + k];
        record.hessians[leaf] = hessian;
        record.rows[leaf] = take(&f.leaf_rows[leaf]);
    }
}

// Adds to a 64-bit sum whose halves lie apart, since shared memory has no native 64-bit add.
__device__ inline void add_halves(unsigned& low, unsigned& high, u64 value) {
    unsigned before = atomicAdd(&low, unsigned(value));
    atomicAdd(&high, unsigned(value >> 32) + (before + unsigned(value) < before));
}

// Each block sums in shared memory, with a copy of each leaf's sums for every few lanes so that
// they seldom collide. A tree with too many leaves for that sums in global memory.
KERNEL(NEWTON_THREADS, 1) newton_step(FIT) {
    constexpr int capacity = 2048;
    __shared__ unsigned g_low[capacity], g_high[capacity], h_low[capacity], h_high[capacity], counts[capacity];
    int leaves = f.state->leaves, k = blockIdx.y, copies = min(capacity / leaves, LANES);
    if (copies) copies = 1 << 31 - __clz(copies);
    float2 scales = leaf_scales(f, k);
    auto add_to_leaf = [&](int leaf, u64 g, u64 h, unsigned rows) {
        atomicAdd(&f.leaf_sums[leaf * f.tree_outputs + k].g, g);
        atomicAdd(&f.leaf_sums[leaf * f.tree_outputs + k].h, h);
        if (k == 0) atomicAdd(&f.leaf_rows[leaf], rows);
    };
    BLOCK_STRIDE(i, leaves * copies) g_low[i] = g_high[i] = h_low[i] = h_high[i] = counts[i] = 0;
    __syncthreads();

    size_t start = size_t(f.output + k) * f.train_rows;
    struct Row {
        int leaf;
        float g, h;
    };
    each_row(f.train_rows, [&](int row) { return Row{f.leaf_of[row], f.g[start + row], f.h[start + row]}; }, [&](int, Row r) {
        int i = r.leaf * copies + (threadIdx.x & copies - 1);
        u64 g = __float2ll_rz(r.g * scales.x), h = __float2ll_rz(r.h * scales.y);
        if (copies) {
            add_halves(g_low[i], g_high[i], g);
            add_halves(h_low[i], h_high[i], h);
            atomicAdd(&counts[i], 1u);
        } else {
            add_to_leaf(r.leaf, g, h, 1);
        }
    });
    __syncthreads();
    BLOCK_STRIDE(leaf, leaves) {
        u64 g = 0, h = 0;
        unsigned rows = 0;
        for (int copy = 0; copy < copies; copy++) {
            int i = leaf * copies + (copy + leaf & copies - 1);  // staggered over the banks
            g += u64(g_high[i]) << 32 | g_low[i], h += u64(h_high[i]) << 32 | h_low[i], rows += counts[i];
        }
        if (rows) add_to_leaf(leaf, g, h, rows);
    }
    if (last_block(f)) step_values(f, leaves);
}

KERNEL(ROW_THREADS, ROW_BLOCKS) fill_buckets(FIT) {
    GRID_STRIDE(row, f.train_rows) {
        int leaf = f.leaf_of[row];
        unsigned key = __float_as_uint(f.target[row] - f.scores[row]);
        key = (key ^ (int(key) >> 31 | 1u << 31)) >> 24 - 8 * f.digit;
        if (f.digit == 0 || key >> 8 == f.leaves[leaf].quantile_prefix) atomicAdd(&f.buckets[leaf * 256 + (key & 255)], units(f.weight[row]));
    }
}

// A block owns a leaf, and has a thread for each bucket.
KERNEL(256, 1) narrow_quantiles(FIT) {
    __shared__ u64 buckets[256];
    if (blockIdx.x >= f.state->leaves) return;
    u64 total = block_reduce(buckets[threadIdx.x] = take(&f.buckets[blockIdx.x * 256 + threadIdx.x]), Plus());
    if (threadIdx.x > 0) return;

    Leaf& leaf = f.leaves[blockIdx.x];
    u64 rank = f.digit ? leaf.quantile_rank : min(max(u64(double(total) * double(f.loss_parameter)) + (tree_number(f) & 1), 1ull), total);
    unsigned bucket = 0;
    for (; buckets[bucket] < rank; bucket++) rank -= buckets[bucket];
    unsigned key = (f.digit ? leaf.quantile_prefix << 8 : 0) | bucket;
    leaf.quantile_rank = rank, leaf.quantile_prefix = key;
    if (f.digit == 3)
        Record(f).values[blockIdx.x] = clamp_value(rank ? limit_step(f, __uint_as_float(key ^ (int(~key) >> 31 | 1u << 31))) : 0, leaf);
}

// Sets the scores, or the trial's, to the scores plus factor times the leaves' values.
KERNEL(ROW_THREADS, ROW_BLOCKS) add_values(FIT) {
    const double* values = Record(f).values + blockIdx.y;
    size_t start = size_t(f.output + blockIdx.y) * f.rows;
    float* to = (f.at_trial ? f.trial : f.scores) + start;
    struct Row {
        int leaf;
        float score;
    };
    each_row(f.at_trial ? f.train_rows : f.rows, [&](int row) { return Row{f.leaf_of[row], f.scores[start + row]}; },
             [&](int row, Row r) { to[row] = r.score + float(__ldg(values + r.leaf * f.tree_outputs) * f.factor); });
}

KERNEL(ROW_THREADS, ROW_BLOCKS) copy_scores(FIT) {
    size_t start = size_t(blockIdx.y) * f.rows;
    GRID_STRIDE(row, f.train_rows) f.trial[start + row] = f.scores[start + row];
}
