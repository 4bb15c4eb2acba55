// The one translation unit behind kernels.ptx, in the order in which a round runs.
#include "loss.cuh"
#include "plant.cuh"
#include "histogram.cuh"
#include "search.cuh"
#include "growth.cuh"
#include "leaves.cuh"
#include "predict.cuh"
