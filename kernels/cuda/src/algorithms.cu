// The one translation unit behind algorithms.ptx.
#include "pairs.cuh"
#include "nearest.cuh"
#include "kmeans.cuh"
#include "springs.cuh"
#include "bitsets.cuh"
