// The records that the kernels and the Go host share. The host sees device pointers as numbers.
#pragma once
#include <stdint.h>

#ifdef __CUDACC__
#define POINTER(T) T*
#else
#define POINTER(T) uint64_t
#endif

typedef unsigned long long u64;

// A Cell is kernels.Cell in one word: the hessian below, the gradient above.
typedef u64 Cell;

// These follow the order of their Go twins.
enum { SQUARED, QUANTILE, HUBER, POISSON, TWEEDIE, LOGISTIC, SOFTMAX };
enum { SYMMETRIC, DEPTHWISE, LOSSGUIDE };
enum { NO_BOOTSTRAP, BERNOULLI, BAYESIAN, MVS };
enum { FOR_ROUNDING, FOR_ROWS, FOR_TREE_COLUMNS, FOR_LEVEL_COLUMNS, FOR_NODE_COLUMNS, FOR_NOISE };

// Launch shapes. None of them changes a result.
enum {
    LANES = 32,
    ROW_THREADS = 256,
    HISTOGRAM_THREADS = 1024,
    CUMULATE_THREADS = 512,
    NEWTON_THREADS = 1024,
    ROW_BLOCKS = 4,  // that a multiprocessor runs at once
    ROWS_AHEAD = 4,
    PIECE_BINS = 16,
    LEVEL_THREADS = PIECE_BINS * LANES,
    WARP_BINS = 4,
    PARTITION_ROWS = 8 * ROW_THREADS,
    MVS_PROBES = 1024,
    PREDICTED_OUTPUTS = 8,
    TREES_AHEAD = 4,
};

// A column's bins in row order. The address's lowest bit is set when they take 16 bits.
typedef uint64_t Bins;

// Columns are stored by group and lane; a lane without a column has index -1.
typedef struct {
    Bins bins;
    u64 groups;
    int index, bin_count, monotone, one_hot;
    int tries;  // bit 0: with missing values inside; bit 1: outside
    float worth;
} Column;

typedef struct {
    POINTER(char) rows;  // LANES bins for each training row
    int wide, bins;
    int line;  // where its histogram starts in a plane, in lines of LANES cells; the last holds the total
} Group;

// A Slice is some lanes of a group, whose histogram one block sums. A narrow group is one slice.
typedef struct {
    Group group;
    int first_lane, lanes;  // a power of two, and at least four
    int used;               // lanes that have a column
    int fits;               // says that shared memory has room for their bins
} Slice;

// A Piece is up to PIECE_BINS bins of a group.
typedef struct {
    int group, first_bin, bins, line;
} Piece;

typedef struct __attribute__((aligned(16))) {
    Bins bins;
    int low, high, children[2], column;
    float gain;
} Split;

// A Range is a leaf's drawn rows: part of list 0 or 1, or of the numbers themselves for ALL_ROWS.
enum { ALL_ROWS = 2 };
typedef struct {
    int first, end, list;
} Range;

typedef struct {
    u64 best, groups, quantile_rank;
    Range rows;
    int slot, depth, parent, side;
    float low, high, gain, middle;
    unsigned quantile_prefix;
} Leaf;

// A Job is a leaf's share of a launch. Start counts the work of the jobs before it.
typedef struct {
    Range rows;
    int start;
    int slot, parent_slot;  // to build a histogram
    int leaf, split;        // to partition
    u64 moved;              // the rows moved so far: inside below, outside above
} Job;

typedef struct {
    u64 g, h;
} Sums;

typedef struct {
    float g_scale, h_scale, l1, l2, min_hessian, min_gain, noise, pull;
} Rules;

typedef struct {
    u64 train_coarse, train_fine, valid_coarse, valid_fine;
} Losses;

typedef struct {
    u64 best;  // a symmetric level's
    Losses losses;
    Rules rules;
    int round, leaves, searched, builds, partitions, drawn;
    unsigned finished_blocks;
    float mvs_floor, mvs_threshold;
} State;

// Fit is the one argument of every kernel that trains.
typedef struct {
    POINTER(State) state;
    POINTER(const Column) columns;
    POINTER(const int) homes;  // each column's place in columns
    POINTER(const Group) groups;
    POINTER(const Slice) slices;
    POINTER(const Piece) pieces;

    POINTER(const float) target;
    POINTER(const float) weight;
    POINTER(float) scores;
    POINTER(float) trial;
    POINTER(float) softmax_sums;
    POINTER(float) g;
    POINTER(float) h;
    POINTER(float) row_weights;
    POINTER(Cell) cells;
    POINTER(int) lists;
    POINTER(uint16_t) leaf_of;

    POINTER(Sums) tally;  // all zero between kernels, like fresh, leaf_sums, leaf_rows and buckets
    POINTER(Sums) magnitudes;
    POINTER(Sums) drawn_magnitudes;
    POINTER(Cell) fresh;  // plain histograms, by job
    POINTER(Cell) pool;   // cumulative histograms, by slot
    POINTER(float) level_gains;

    POINTER(Leaf) leaves;
    POINTER(int) searched;
    POINTER(Job) builds;
    POINTER(Job) partitions;
    POINTER(Sums) leaf_sums;
    POINTER(unsigned) leaf_rows;
    POINTER(double) output_hessians;
    POINTER(u64) buckets;

    // A record holds a tree: its splits, values, rows and hessians, then its number of leaves.
    // There is one for each tree of a block of rounds, and a spare one for a tree from the host.
    POINTER(char) records;
    POINTER(Losses) losses;
    int64_t record_bytes;

    double l1, l2, min_gain, min_hessian, max_step, random_strength;
    float learning_rate, loss_parameter, hessian_factor, subsample, temperature, limit, loss_limit;
    unsigned seed;
    int rows, train_rows, measure_stride, measured_rows, outputs, tree_outputs, planes, lines, piece_count;
    int column_count, tree_columns, level_columns, node_columns;
    int loss, policy, bootstrap, max_depth, max_leaves, min_rows, slots, block;

    // What differs between launches.
    double factor;
    int output, step, tile, tiles, subtracts, digit, at_trial, first_step, spare_record, block_bins, block_lanes;
} Fit;

// A Node is a split in 16 bytes. Its children count from the forest's first node, and its leaves from the tree's.
typedef struct {
    int column;
    uint16_t low, span;
    int children[2];
} Node;

typedef struct __attribute__((aligned(8))) {
    unsigned first_value;
    int root;
} Tree;

// Forest is the argument of predict. With one value a leaf, each output has its own list of tree_count trees.
typedef struct {
    POINTER(const Tree) trees;
    POINTER(const Node) nodes;
    POINTER(const double) values;
    POINTER(const double) bias;
    POINTER(const Bins) columns;
    POINTER(double) scores;
    int rows, tree_count, outputs, leaf_width, column_count, kept_columns;
} Forest;
