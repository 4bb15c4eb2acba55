// Twins of cpu/histogram.go. In all three kernels the grid's y is a group, and its z a plane.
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

// Calls add(bin, lane, cell) for each lane of each row. Eight threads share a row, four lanes each.
// The four rows of a warp start at different lanes, so that its threads always touch different banks.
template <class Word, class Add>
__device__ inline void each_cell(const Fit& f, const Group& group, Range rows, Add add) {
    constexpr int bits = 2 * sizeof(Word), sharing = LANES / 4, at_once = HISTOGRAM_THREADS / sharing, ahead = 32 / sizeof(Word);
    const Word* words = reinterpret_cast<const Word*>(group.rows) + threadIdx.x % sharing;
    const Cell* cells = f.cells + size_t(blockIdx.z) * f.train_rows;
    bool counts = blockIdx.z == f.tree_outputs;
    int turn = threadIdx.x / sharing, first_lane = threadIdx.x % sharing * 4;

    for (int first = rows.first + turn; first < rows.end; first += ahead * at_once) {
        int row[ahead];
        Word word[ahead];
        Cell cell[ahead];
#pragma unroll
        for (int j = 0; j < ahead; j++) row[j] = row_at(f, rows, min(first + j * at_once, rows.end - 1));
#pragma unroll
        for (int j = 0; j < ahead; j++) {
            word[j] = __ldg(words + size_t(row[j]) * sharing);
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

// Sums rows in shared memory, a window of bins at a time. Where that would cost more than it saves,
// for few rows or very many bins, it adds them straight to the histogram.
template <class Word>
__device__ inline void sum_rows(const Fit& f, const Group& group, Range rows, Cell* histogram) {
    constexpr int half = WINDOW_BINS * LANES, most_windows = 5;
    extern __shared__ unsigned window[];  // hessians, then gradients: 32-bit atomics are the native ones
    if (2 * (rows.end - rows.first) < group.bins || group.bins > most_windows * WINDOW_BINS) {
        const Column* columns = f.columns + blockIdx.y * LANES;
        unsigned used = __ballot_sync(WHOLE_WARP, columns[lane()].index >= 0);
        each_cell<Word>(f, group, rows, [&](int bin, int lane, Cell cell) {
            if (used >> lane & 1) atomicAdd(histogram + bin * LANES + lane, cell);
        });
        return;
    }
    for (int first_bin = 0; first_bin < group.bins; first_bin += WINDOW_BINS) {
        int size = min(group.bins - first_bin, WINDOW_BINS) * LANES;
        BLOCK_STRIDE(i, size) window[i] = window[half + i] = 0;
        __syncthreads();
        each_cell<Word>(f, group, rows, [&](unsigned bin, int lane, Cell cell) {
            if (sizeof(Word) > 4 && (bin -= first_bin) >= WINDOW_BINS) return;
            atomicAdd(window + bin * LANES + lane, unsigned(hessian_of(cell)));
            atomicAdd(window + half + bin * LANES + lane, unsigned(gradient_of(cell)));
        });
        __syncthreads();
#pragma unroll 4
        BLOCK_STRIDE(i, size) {
            Cell cell = Cell(window[half + i]) << 32 | window[i];
            if (cell) atomicAdd(histogram + first_bin * LANES + i, cell);
        }
    }
}

// The builds' rows are laid end to end, and each block takes an equal stretch of them.
KERNEL(HISTOGRAM_THREADS, 1) sum_histograms(FIT) {
    Group group = f.groups[blockIdx.y];
    Tile tile(f, f.state->builds);
    if (tile.size == 0) return;
    const Job* jobs = f.builds + tile.first;
    const Job& last = jobs[tile.size - 1];
    int origin = jobs[0].start, total = last.start + last.rows.end - last.rows.first - origin;
    // A block sums its rows alone, but all share the time that flushing takes: few rows want few blocks.
    constexpr float bins_flushed_per_row = 25;
    int stretch = max(total / int(gridDim.x), int(sqrtf(float(total) * gridDim.y * gridDim.z * min(group.bins, WINDOW_BINS) / bins_flushed_per_row))) + 1;
    int first = origin + blockIdx.x * stretch, end = min(first + stretch, origin + total);
    if (first >= end) return;

    for (int j = job_at(jobs, tile.size, first); first < end; j++) {
        Range rows = jobs[j].rows;
        rows.first += first - jobs[j].start;
        rows.end = min(rows.end, rows.first + end - first);
        first += rows.end - rows.first;
        Cell* histogram = line_at(f, f.fresh, j, blockIdx.z, group.line);
        if (group.wide) sum_rows<u64>(f, group, rows, histogram);
        else sum_rows<unsigned>(f, group, rows, histogram);
    }
}

// A block owns a build, a thread a lane's run of bins. It also empties the fresh histogram.
KERNEL(CUMULATE_THREADS, 1) cumulate(FIT) {
    constexpr int warps = CUMULATE_THREADS / LANES, each = WINDOW_BINS / warps;
    __shared__ Cell parts[warps][LANES];
    Group group = f.groups[blockIdx.y];
    bool ordered = !f.columns[blockIdx.y * LANES + lane()].one_hot;
    Tile tile(f, f.state->builds);
    if (blockIdx.x >= tile.size) return;
    Job job = f.builds[tile.first + blockIdx.x];
    Cell* fresh = line_at(f, f.fresh, blockIdx.x, blockIdx.z, group.line) + lane();
    Cell* sums = line_at(f, f.pool, job.slot, blockIdx.z, group.line) + lane();
    Cell* parent = job.parent_slot < 0 ? nullptr : line_at(f, f.pool, job.parent_slot, blockIdx.z, group.line) + lane();

    Cell total = 0;
    for (int window = 0; window < group.bins; window += WINDOW_BINS) {
        int first = window + warp() * each;
        Cell cells[each], parents[each], own = 0;
#pragma unroll
        for (int j = 0; j < each; j++) {
            bool present = first + j < group.bins;
            own += cells[j] = present ? fresh[(first + j) * LANES] : 0;
            parents[j] = present && parent ? parent[(first + j) * LANES] : 0;
        }
        __syncthreads();
        parts[warp()][lane()] = own;
        __syncthreads();
        Cell running = total;
        for (int w = 0; w < warps; w++) {
            if (w < warp()) running += parts[w][lane()];
            total += parts[w][lane()];
        }
#pragma unroll
        for (int j = 0; j < each; j++) {
            if (first + j >= group.bins) break;
            running = (ordered ? running : 0) + cells[j];
            fresh[(first + j) * LANES] = 0;
            sums[(first + j) * LANES] = running;
            if (parent) parent[(first + j) * LANES] = parents[j] - running;
        }
    }
    if (warp() == 0) {
        sums[group.bins * LANES] = total;
        if (parent) atomicAdd(parent + group.bins * LANES, -total);  // needs no wait for a read
    }
}
