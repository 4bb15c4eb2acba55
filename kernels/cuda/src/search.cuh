// Twins of Search in cpu/search.go. A warp's lanes are a group's columns.
#pragma once
#include "gain.cuh"

// Each leaf seeks its own split. The grid's x is a leaf and its y a group; warps stride over the bins.
KERNEL(ROW_THREADS, 3) search_leaves(FIT) {
    constexpr int warps = ROW_THREADS / LANES;
    Group group = f.groups[blockIdx.y];
    Column column = f.columns[blockIdx.y * LANES + lane()];
    Rules rules = f.state->rules;
    Tile tile(f, f.state->searched);
    if (blockIdx.x >= tile.size) return;
    int leaf = f.searched[tile.first + blockIdx.x];
    Leaf& l = f.leaves[leaf];
    Lane cells(f, l.slot, group.line, group.bins, lane());

    u64 best = 0;
    if (column.index >= 0 && allows(f, column, leaf)) {
        Luck luck = luck_of(f, rules, column, leaf);
        for (int low = 0; low < 2; low++) {
            if (!(column.tries >> low & 1)) continue;
            for (int first = (blockIdx.z * warps + warp()) * WARP_BINS; first < group.bins; first += gridDim.z * warps * WARP_BINS) {
                Gain gains[WARP_BINS];
                rate(gains, f, rules, cells, low, first, column.monotone, l);
#pragma unroll
                for (int j = 0; j < WARP_BINS; j++)
                    best = max(best, candidate(gains[j].gain, column, luck, low, min(first + j, group.bins - 1)));
            }
        }
    }
    best = warp_reduce(best, Larger());
    if (lane() == 0 && best) atomicMax(&l.best, best);
}

// A symmetric level adds each candidate's gains over the leaves, in their order. A block owns
// block_bins bins of a piece, one for each of its first warps; the other warps rate further leaves for them.
KERNEL(LEVEL_THREADS, 2) search_level(FIT) {
    __shared__ float rated[2][PIECE_BINS][LANES];
    int blocks_per_piece = PIECE_BINS / f.block_bins, leaves_at_once = blocks_per_piece;
    Piece piece = f.pieces[blockIdx.x / blocks_per_piece];
    int first_bin = piece.first_bin + blockIdx.x % blocks_per_piece * f.block_bins, bin = first_bin + warp() % f.block_bins;
    if (first_bin >= piece.bins) return;
    Column column = f.columns[piece.group * LANES + lane()];
    Rules rules = f.state->rules;
    Tile tile(f, f.state->searched);
    bool present = bin < piece.bins && column.index >= 0, owner = present && warp() < f.block_bins;
    float2* kept = reinterpret_cast<float2*>(f.level_gains) + size_t(piece.line + bin) * LANES + lane();
    float2 sums = owner && f.tile > 0 ? *kept : float2{0, 0};

    for (int first = 0; first < tile.size; first += leaves_at_once) {
        int i = first + warp() / f.block_bins, leaf = tile.first + i;
        bool active = present && i < tile.size && allows(f, column, leaf);
        for (int low = 0; low < 2; low++) {
            Gain gain[1] = {};
            if (active && column.tries >> low & 1) {
                const Leaf& l = f.leaves[leaf];
                rate(gain, f, rules, Lane(f, l.slot, piece.line, piece.bins, lane()), low, bin, column.monotone, l);
            }
            rated[low][warp()][lane()] = gain[0].gain;
        }
        if (leaves_at_once > 1) __syncthreads();
        for (int w = warp(); owner && w < PIECE_BINS; w += f.block_bins) sums = {sums.x + rated[0][w][lane()], sums.y + rated[1][w][lane()]};
        if (leaves_at_once > 1) __syncthreads();
    }

    if (f.tile < f.tiles - 1) {
        if (owner) *kept = sums;
        return;
    }
    u64 best = 0;
    if (owner) {
        Luck luck = luck_of(f, rules, column, 0);
        best = max(candidate(sums.x, column, luck, 0, bin), candidate(sums.y, column, luck, 1, bin));
    }
    best = block_reduce(best, Larger());
    if (threadIdx.x == 0 && best) atomicMax(&f.state->best, best);
}
