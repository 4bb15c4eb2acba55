// Twins of cpu/histogram.go. The grid's y is a group, or a slice of one, and its z a plane.
#pragma once
#include "block.cuh"

// Copies a group's columns into rows of LANES bins. A thread owns a row.
KERNEL(ROW_THREADS, 1) interleave(FIT) {
    Group group = f.groups[blockIdx.y];
    const Column* columns = f.columns + blockIdx.y * LANES;
    int bits = group.wide ? 16 : 8, per_word = 64 / bits;
    GRID_STRIDE(row, f.train_rows) {
        u64* words = reinterpret_cast<u64*>(group.rows) + size_t(row) * (LANES / per_word);
        for (int first = 0; first < LANES; first += per_word) {
            u64 word = 0;
            for (int i = 0; i < per_word; i++)
                if (columns[first + i].index >= 0) word |= u64(bin_of(columns[first + i].bins, row)) << i * bits;
            *words++ = word;
        }
    }
}

// Calls add(bin, lane, cell) for each of a slice's lanes in each row. Threads share a row, four lanes each.
// A warp's rows start at different lanes, so that its threads touch different banks.
template <class Word, class Add>
__device__ inline void each_cell(const Fit& f, const Slice& slice, Range rows, Add add) {
    constexpr int bits = 2 * sizeof(Word), ahead = 32 / sizeof(Word);
    int sharing = slice.lanes / 4, at_once = HISTOGRAM_THREADS / sharing;
    int turn = threadIdx.x / sharing, first_lane = threadIdx.x % sharing * 4;
    const Word* words = reinterpret_cast<const Word*>(slice.group.rows) + (slice.first_lane + first_lane) / 4;
    const Cell* cells = f.cells + size_t(blockIdx.z) * f.train_rows;
    bool counts = blockIdx.z == f.tree_outputs;

    for (int first = rows.first + turn; first < rows.end; first += ahead * at_once) {
        int row[ahead];
        Word word[ahead];
        Cell cell[ahead];
#pragma unroll
        for (int j = 0; j < ahead; j++) row[j] = row_at(f, rows, min(first + j * at_once, rows.end - 1));
#pragma unroll
        for (int j = 0; j < ahead; j++) {
            word[j] = __ldg(words + size_t(row[j]) * (LANES / 4));
            cell[j] = counts ? 1 : __ldg(cells + row[j]);
        }
#pragma unroll
        for (int j = 0; j < ahead; j++) {
            if (first + j * at_once >= rows.end) break;
#pragma unroll
            for (int i = 0; i < 4; i++) {
                int own = (turn + i) % 4;
                add(unsigned(word[j] >> own * bits) & (1 << bits) - 1, first_lane + own, cell[j]);
            }
        }
    }
}

// Sums rows in shared memory. Where that has no room, or would cost more than it saves, it adds them
// straight to the histogram.
template <class Word>
__device__ inline void sum_rows(const Fit& f, Slice slice, Range rows, Cell* histogram) {
    constexpr bool narrow = sizeof(Word) == 4;
    if (narrow) slice.lanes = LANES;  // as it is already, but now the compiler knows
    if (2 * (rows.end - rows.first) < slice.group.bins || !slice.fits) {
        each_cell<Word>(f, slice, rows, [&](int bin, int lane, Cell cell) {
            if (lane < slice.used) atomicAdd(histogram + bin * LANES + lane, cell);
        });
        return;
    }
    // For each bin, the lanes' hessians and then their gradients: 32-bit atomics are the native ones.
    extern __shared__ unsigned window[];
    int lanes = slice.lanes, size = slice.group.bins * lanes;
    BLOCK_STRIDE(i, size) reinterpret_cast<u64*>(window)[i] = 0;
    __syncthreads();
    // Where two of a warp's threads have the same lane, one starts with the gradient, in another bank.
    bool swaps = !narrow && threadIdx.x / lanes % 2;
    each_cell<Word>(f, slice, rows, [&](unsigned bin, int lane, Cell cell) {
        unsigned *sums = window + 2 * bin * lanes + lane, h = hessian_of(cell), g = gradient_of(cell);
        atomicAdd(sums + swaps * lanes, swaps ? g : h);
        atomicAdd(sums + !swaps * lanes, swaps ? h : g);
    });
    __syncthreads();
    int lane = threadIdx.x % lanes;
#pragma unroll 4
    for (int bin = threadIdx.x / lanes; bin < slice.group.bins; bin += HISTOGRAM_THREADS / lanes) {
        const unsigned* sums = window + 2 * bin * lanes + lane;
        Cell cell = Cell(sums[lanes]) << 32 | sums[0];
        if (cell && lane < slice.used) atomicAdd(histogram + bin * LANES + lane, cell);
    }
    __syncthreads();
}

// The builds' rows are laid end to end, and each block takes an equal stretch of them.
KERNEL(HISTOGRAM_THREADS, 1) sum_histograms(FIT) {
    Slice slice = f.slices[blockIdx.y];
    Tile tile(f, f.state->builds);
    if (tile.size == 0) return;
    const Job* jobs = f.builds + tile.first;
    const Job& last = jobs[tile.size - 1];
    int origin = jobs[0].start, total = last.start + last.rows.end - last.rows.first - origin;
    // A block sums its rows alone, but all share the time that flushing takes: few rows want few blocks.
    constexpr float bins_flushed_per_row = 25;
    int stretch = max(total / int(gridDim.x), int(sqrtf(float(total) * gridDim.y * gridDim.z * (slice.fits ? slice.group.bins : 0) / bins_flushed_per_row))) + 1;
    int first = origin + blockIdx.x * stretch, end = min(first + stretch, origin + total);
    if (first >= end) return;

    for (int j = job_at(jobs, tile.size, first); first < end; j++) {
        Range rows = jobs[j].rows;
        rows.first += first - jobs[j].start;
        rows.end = min(rows.end, rows.first + end - first);
        first += rows.end - rows.first;
        Cell* histogram = line_at(f, f.fresh, j, blockIdx.z, slice.group.line) + slice.first_lane;
        if (slice.group.wide) sum_rows<u64>(f, slice, rows, histogram);
        else sum_rows<unsigned>(f, slice, rows, histogram);
    }
}

// A block owns a build's lanes, or a share of them, and a thread a lane's run of bins. It also empties the fresh histogram.
KERNEL(CUMULATE_THREADS, 1) cumulate(FIT) {
    constexpr int warps = CUMULATE_THREADS / LANES, longest = 17;  // so that 1,024 borders take one round
    __shared__ Cell parts[warps][LANES];
    int shares = LANES / f.block_lanes, build = blockIdx.x / shares, own_lane = blockIdx.x % shares * f.block_lanes + lane() % f.block_lanes;
    Group group = f.groups[blockIdx.y];
    bool ordered = !f.columns[blockIdx.y * LANES + own_lane].one_hot;
    Tile tile(f, f.state->builds);
    if (build >= tile.size) return;
    Job job = f.builds[tile.first + build];
    Cell* fresh = line_at(f, f.fresh, build, blockIdx.z, group.line) + own_lane;
    Cell* sums = line_at(f, f.pool, job.slot, blockIdx.z, group.line) + own_lane;
    Cell* parent = job.parent_slot < 0 ? nullptr : line_at(f, f.pool, job.parent_slot, blockIdx.z, group.line) + own_lane;

    int runs = warps * shares, each = min((group.bins + runs - 1) / runs, longest);
    Cell total = 0;
    for (int window = 0; window < group.bins; window += runs * each) {
        int first = window + threadIdx.x / f.block_lanes * each, n = min(each, group.bins - first);
        Cell cells[longest], parents[longest], own = 0;
#pragma unroll
        for (int j = 0; j < longest; j++) {
            own += cells[j] = j < n ? fresh[(first + j) * LANES] : 0;
            parents[j] = j < n && parent ? parent[(first + j) * LANES] : 0;
        }
        Cell so_far = own;  // in this warp
        for (int gap = f.block_lanes; gap < LANES; gap *= 2) {
            Cell earlier = __shfl_up_sync(WHOLE_WARP, so_far, gap);
            if (lane() >= gap) so_far += earlier;
        }
        __syncthreads();
        if (lane() >= LANES - f.block_lanes) parts[warp()][own_lane] = so_far;
        __syncthreads();
        Cell running = total + so_far - own;
        for (int w = 0; w < warps; w++) {
            if (w < warp()) running += parts[w][own_lane];
            total += parts[w][own_lane];
        }
#pragma unroll
        for (int j = 0; j < longest; j++) {
            if (j >= n) break;
            running = (ordered ? running : 0) + cells[j];
            fresh[(first + j) * LANES] = 0;
            sums[(first + j) * LANES] = running;
            if (parent) parent[(first + j) * LANES] = parents[j] - running;
        }
    }
    if (threadIdx.x < f.block_lanes) {
        sums[group.bins * LANES] = total;
        if (parent) atomicAdd(parent + group.bins * LANES, -total);  // needs no wait for a read
    }
}
