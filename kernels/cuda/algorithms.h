// The records that the kernels of src/algorithms.cu and the Go host share.
#pragma once
#include "fit.h"

// These follow their Go twins, and are part of the results.
enum { SUM_LANES = 8, SPAN_ROWS = 1024 };

// Launch shapes. None of them changes a result.
enum {
    PAIR_THREADS = 256,
    EXACT_TILE = 64,
    SCREEN_TILE = 128,
    SELECT_STEP = 8 * PAIR_THREADS,
    SPRING_THREADS = 64,
};

// Some rows of a points.Set. The norms are those of the sparse part, which is absent if there are no columns.
typedef struct {
    POINTER(const float) dense;
    POINTER(const int) starts;
    POINTER(const int) indices;
    POINTER(const float) values;
    POINTER(const float) norms;
    int rows, dims, columns, unused;
} Points;

// The squared distance from row i to row j is at i * stride + j. The stride is a multiple of SCREEN_TILE.
typedef struct {
    Points from, to;
    POINTER(float) squared;
    // The sparse part of from, in full: by group of LANES rows, then by column, then by row.
    POINTER(float) table;
    int64_t stride;
} Pairs;

// Each query keeps its k least keys. The pairs are from the queries to the reference rows from first_row on.
typedef struct {
    Pairs pairs;
    POINTER(u64) keys;
    int k, first_row, screened, unused;
} Selection;

typedef struct {
    int row, from, to;
} Move;

// The pairs are from centres or candidates to the rows from first_row on.
typedef struct {
    Pairs pairs;
    POINTER(float) nearest;
    POINTER(int) labels;
    POINTER(float) gains;
    POINTER(Move) moves;
    POINTER(int) move_count;
    int first_row, kept;
} Clustering;

typedef struct {
    POINTER(float) rest;
    POINTER(const float) places;
    POINTER(float) forces;
    int n, stride;
} Springs;

// An apriori.Batch, with its bitsets.
typedef struct {
    POINTER(const u64) bitsets;
    POINTER(const int) prefixes;
    POINTER(const int) starts;
    POINTER(const int) last;
    POINTER(int) counts;
    int words, length, prefix_count, last_count;
} Counting;
