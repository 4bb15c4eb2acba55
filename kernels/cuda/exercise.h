// The argument of the kernels in src/exercise.cu.
#pragma once
#include "fit.h"

enum { EXERCISE_WIDTH = 64, ROW_SHARERS = EXERCISE_WIDTH / 4 };

typedef struct {
    POINTER(const float4) x;
    POINTER(const float4) y;
    POINTER(const float4) h;
    POINTER(const uint4) bytes;
    POINTER(float4) out;
    POINTER(unsigned) counts;
    POINTER(float) sum;
    int n;  // elements, or rows of h
    float factor;
} Exercise;
