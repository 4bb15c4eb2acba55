// Twins of Choose in cpu/search.go and of cpu/growth.go.
#pragma once
#include "gain.cuh"

__device__ inline int size_of(const Range& rows) { return rows.end - rows.first; }
__device__ inline int runs_of(const Range& rows) { return (size_of(rows) + PARTITION_ROWS - 1) / PARTITION_ROWS; }

__device__ inline void rate_best(const Fit& f, const Rules& rules, int leaf) {
    Leaf& l = f.leaves[leaf];
    u64 best = f.policy == SYMMETRIC ? f.state->best : l.best;
    Gain gain[1] = {};
    if (best) {
        Place place(best);
        int home = f.homes[place.column];
        Column column = f.columns[home];
        Group group = f.groups[home / LANES];
        if (allows(f, column, leaf))
            rate(gain, f, rules, Lane(f, l.slot, group.line, group.bins, home % LANES), place.low, place.bin, column.monotone, l);
    }
    l.best = best, l.gain = gain[0].gain, l.middle = gain[0].middle;
}

__device__ inline void split_leaf(const Fit& f, const Rules& rules, const Record& record, int leaf, const Leaf& old, int index) {
    Place place(old.best);
    Column column = f.columns[f.homes[place.column]];
    float gain = old.gain / rules.g_scale * rules.h_scale / rules.g_scale;
    record.splits[index] = {column.bins, column.one_hot ? place.bin : place.low, place.bin, {~leaf, ~(index + 1)}, place.column, gain};
    if (old.parent >= 0) record.splits[old.parent].children[old.side] = index;

    Leaf inside = old;
    inside.best = 0, inside.gain = 0, inside.depth++, inside.parent = index, inside.side = 0;
    if (column.groups) inside.groups &= column.groups;
    Leaf outside = inside;
    outside.side = 1;
    if (column.monotone > 0) inside.high = outside.low = old.middle;
    if (column.monotone < 0) inside.low = outside.high = old.middle;
    f.leaves[leaf] = inside;
    f.leaves[index + 1] = outside;
}

// One block; a thread owns a leaf.
KERNEL(ROW_THREADS, 1) choose(FIT) {
    State& s = *f.state;
    Rules rules = s.rules;
    Record record(f);
    Tile tile(f, s.searched);
    int leaves = s.leaves;
    BLOCK_STRIDE(i, tile.size) rate_best(f, rules, f.searched[tile.first + i]);
    if (f.tile > 0) return;
    __syncthreads();

    u64 winner = 0;
    if (f.policy == LOSSGUIDE) {
        BLOCK_STRIDE(i, leaves) winner = max(winner, u64(__float_as_uint(f.leaves[i].gain)) << 32 | ~unsigned(i));
        winner = block_reduce(winner, Larger());
    }
    int count = 0, runs = 0, room = f.max_leaves - leaves;
    for (int first = 0; first < leaves; first += blockDim.x) {
        int leaf = first + threadIdx.x;
        Leaf old = f.leaves[min(leaf, leaves - 1)];
        bool picked = leaf < leaves && old.gain > 0 && (f.policy != LOSSGUIDE || leaf == ~unsigned(winner));
        int j = block_scan(picked, count);
        picked &= j < room;
        int start = block_scan(picked ? runs_of(old.rows) : 0, runs);
        if (picked) {
            split_leaf(f, rules, record, leaf, old, leaves - 1 + j);
            f.partitions[j] = {old.rows, start, old.slot, 0, leaf, leaves - 1 + j, 0};
        }
    }
    if (threadIdx.x == 0) {
        s.partitions = min(count, room);
        *record.leaves = s.leaves = leaves + min(count, room);
        s.best = 0;
    }
}

// Moves a run of a leaf's rows to the other list: those inside from the front, the others from the back.
// Runs land in any order, which integer sums allow.
__device__ inline void move_run(const Fit& f, Job& job, const Split* splits, int run) {
    constexpr int each = PARTITION_ROWS / ROW_THREADS;
    __shared__ u64 moved;
    Range rows = job.rows;
    Split split = splits[job.split];
    int run_first = rows.first + (run - job.start) * PARTITION_ROWS, run_size = min(rows.end - run_first, PARTITION_ROWS);
    int first = warp() * each * LANES, row[each], count = 0, total = 0;
    bool inside[each];
#pragma unroll
    for (int j = 0; j < each; j++) row[j] = row_at(f, rows, run_first + min(first + j * LANES + lane(), run_size - 1));
#pragma unroll
    for (int j = 0; j < each; j++) count += inside[j] = holds(split, row[j]) & (first + j * LANES + lane() < run_size);

    int inside_before = __shfl_sync(WHOLE_WARP, block_scan(count, total), 0);
    if (threadIdx.x == 0) moved = atomicAdd(&job.moved, u64(run_size - total) << 32 | total);
    __syncthreads();
    int* to = f.lists + size_t(rows.list == 0) * f.train_rows;
    int front = rows.first + int(moved), back = rows.end - int(moved >> 32) - (run_size - total);
#pragma unroll
    for (int j = 0; j < each; j++) {
        unsigned votes = __ballot_sync(WHOLE_WARP, inside[j]);
        int i = first + j * LANES + lane(), rank = inside_before + __popc(votes & (1u << lane()) - 1);
        if (i < run_size) to[inside[j] ? front + rank : back + i - rank] = row[j];
        inside_before += __popc(votes);
    }
}

// Gives the new leaves their rows and slots, and lists the next step's builds and searches.
__device__ inline void list_work(const Fit& f, int partitions) {
    State& s = *f.state;
    int leaves = s.leaves, rows_before = 0;
    bool too_deep = f.policy == LOSSGUIDE && partitions && f.leaves[leaves - 1].depth == f.max_depth;
    for (int first = 0; first < partitions; first += blockDim.x) {
        int j = first + threadIdx.x;
        Job build = {};
        if (j < partitions) {
            Job job = f.partitions[j];
            int middle = job.rows.first + int(__ldcg(&f.partitions[j].moved)), list = job.rows.list == 0, added = job.split + 1;
            Range inside = {job.rows.first, middle, list}, outside = {middle, job.rows.end, list};
            bool inside_smaller = size_of(inside) < size_of(outside);
            f.leaves[job.leaf].rows = inside, f.leaves[added].rows = outside;
            f.leaves[inside_smaller ? job.leaf : added].slot = added;
            build = {inside_smaller ? inside : outside, 0, added, job.slot};
            if (f.policy != SYMMETRIC) f.searched[2 * j] = job.leaf, f.searched[2 * j + 1] = added;
        }
        build.start = block_scan(size_of(build.rows), rows_before);
        if (j < partitions) f.builds[j] = build;
    }
    int searched = f.policy == SYMMETRIC ? leaves : too_deep ? 0 : 2 * partitions;
    if (f.policy == SYMMETRIC) BLOCK_STRIDE(i, leaves) f.searched[i] = i;
    if (threadIdx.x == 0) s.searched = searched, s.builds = !f.subtracts ? searched : too_deep ? 0 : partitions;
    if (f.subtracts) return;

    __syncthreads();
    rows_before = 0;
    for (int first = 0; first < searched; first += blockDim.x) {
        int i = first + threadIdx.x;
        Range rows = i < searched ? f.leaves[f.searched[i]].rows : Range{};
        int start = block_scan(size_of(rows), rows_before);
        if (i < searched) f.builds[i] = {rows, start, f.leaves[f.searched[i]].slot = i % f.slots, -1};
    }
}

// Here subtracts speaks of the next step.
KERNEL(ROW_THREADS, ROW_BLOCKS) partition(FIT) {
    int partitions = f.state->partitions;
    const Split* splits = Record(f).splits;
    const Job& last = f.partitions[max(partitions - 1, 0)];
    int runs = partitions ? last.start + runs_of(last.rows) : 0;
    for (int run = blockIdx.x; run < runs; run += gridDim.x) move_run(f, f.partitions[job_at(f.partitions, partitions, run)], splits, run);
    if (last_block(f)) list_work(f, partitions);
}
