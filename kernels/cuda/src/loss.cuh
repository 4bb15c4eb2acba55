// Twins of loss.go, and the kernels that evaluate the loss. A thread owns a row.
#pragma once
#include "block.cuh"

struct Derivatives {
    float g, h;
};

__device__ inline float tweedie_pull(float power, float score, float target) { return target * exp32((1 - power) * score); }
__device__ inline float tweedie_push(float power, float score) { return exp32((2 - power) * score); }

__device__ inline Derivatives derivatives(int loss, float parameter, float score, float target) {
    float r = target - score;
    switch (loss) {
    case QUANTILE:
        return {r > 0 ? parameter : r < 0 ? parameter - 1 : 0, 1};
    case HUBER:
        return {clamp(r, parameter), fabsf(r) <= parameter ? 1 : parameter / fabsf(r)};
    case POISSON:
        return {target - exp32(score), exp32(score)};
    case TWEEDIE: {
        float pull = tweedie_pull(parameter, score, target), push = tweedie_push(parameter, score);
        return {pull - push, (parameter - 1) * pull + (2 - parameter) * push};
    }
    case LOGISTIC: {
        float p = 1 / (1 + exp32(-score));
        return {target - p, p * (1 - p)};
    }
    default:
        return {r, 1};
    }
}

__device__ inline float loss_value(int loss, float parameter, float score, float target) {
    const float tiny = 1e-30f;
    float r = target - score;
    switch (loss) {
    case QUANTILE:
        return fmaxf(parameter * r, (parameter - 1) * r);
    case HUBER: {
        float near = fminf(fabsf(r), parameter);
        return near * (fabsf(r) - near * 0.5f);
    }
    case POISSON:
        return exp32(score) - target + target * (log32(fmaxf(target, tiny)) - score);
    case TWEEDIE: {
        float saturated = target > tiny ? exp32((2 - parameter) * log32(target)) / ((parameter - 1) * (2 - parameter)) : 0;
        return tweedie_pull(parameter, score, target) / (parameter - 1) + tweedie_push(parameter, score) / (2 - parameter) - saturated;
    }
    case LOGISTIC: {
        float margin = score * (1 - 2 * target);
        return fmaxf(margin, 0) + log32(1 + exp32(-fabsf(margin)));
    }
    default:
        return r * r;
    }
}

struct __align__(8) Softmax {
    float largest, sum;
};

__device__ inline Softmax softmax_sum(const Fit& f, const float* scores) {
    Softmax s = {scores[0], 0};
#pragma unroll 8
    for (size_t k = 1; k < f.outputs; k++) s.largest = fmaxf(s.largest, scores[k * f.rows]);
#pragma unroll 8
    for (size_t k = 0; k < f.outputs; k++) s.sum += exp32(scores[k * f.rows] - s.largest);
    return s;
}

KERNEL(ROW_THREADS, 1) sum_softmax(FIT) {
    GRID_STRIDE(row, f.train_rows) reinterpret_cast<Softmax*>(f.softmax_sums)[row] = softmax_sum(f, (f.at_trial ? f.trial : f.scores) + row);
}

// Adds the threads' magnitudes to those of output blockIdx.y; the last block moves all the sums to their place.
__device__ inline void tally(const Fit& f, Sums own, Sums* sums) {
    own = {block_reduce(own.g, Plus()), block_reduce(own.h, Plus())};
    if (threadIdx.x == 0) {
        atomicAdd(&f.tally[blockIdx.y].g, own.g);
        atomicAdd(&f.tally[blockIdx.y].h, own.h);
    }
    if (last_block(f)) BLOCK_STRIDE(k, gridDim.y) sums[k] = {take(&f.tally[k].g), take(&f.tally[k].h)};
}

// The grid's y is the output.
KERNEL(ROW_THREADS, ROW_BLOCKS) derive(FIT) {
    size_t k = blockIdx.y;
    const float* scores = (f.at_trial ? f.trial : f.scores) + k * f.rows;
    Sums own = {};
    struct Row {
        float score, target, weight;
        Softmax softmax;
    };
    auto load = [&](int row) {
        return Row{scores[row], f.target[row], f.weight[row], f.loss == SOFTMAX ? reinterpret_cast<Softmax*>(f.softmax_sums)[row] : Softmax{}};
    };
    each_row(f.train_rows, load, [&](int row, Row r) {
        Derivatives d;
        if (f.loss == SOFTMAX) {
            float p = exp32(r.score - r.softmax.largest) * (1 / r.softmax.sum);
            d = {float(int(r.target) == k) - p, p * (1 - p) * f.hessian_factor};
        } else {
            d = derivatives(f.loss, f.loss_parameter, r.score, r.target);
        }
        own.g += units(f.g[k * f.train_rows + row] = clamp(d.g * r.weight, f.limit));
        own.h += units(f.h[k * f.train_rows + row] = clamp(d.h * r.weight, f.limit));
    });
    tally(f, own, f.magnitudes);
}

// The grid's y is 0 for the measured training rows, and 1 for the validation rows.
KERNEL(ROW_THREADS, ROW_BLOCKS) measure(FIT) {
    bool valid = blockIdx.y;
    u64 coarse = 0, fine = 0;
    GRID_STRIDE(i, valid ? f.rows - f.train_rows : f.measured_rows) {
        int row = valid ? f.train_rows + i : i * f.measure_stride;
        float target = f.target[row], loss;
        if (f.loss == SOFTMAX) {
            Softmax s = softmax_sum(f, f.scores + row);
            loss = log32(s.sum) + (s.largest - f.scores[size_t(target) * f.rows + row]);
        } else {
            loss = loss_value(f.loss, f.loss_parameter, f.scores[row], target);
        }
        loss *= f.weight[row];
        if (loss > 0) {
            float scaled = fminf(loss, f.loss_limit) * 0x1p8f;
            coarse += __float2ull_rz(scaled);
            fine += __float2ull_rz((scaled - truncf(scaled)) * 0x1p32f);
        }
    }
    coarse = block_reduce(coarse, Plus());
    fine = block_reduce(fine, Plus());
    Losses& sums = f.state->losses;
    if (threadIdx.x == 0) {
        atomicAdd(valid ? &sums.valid_coarse : &sums.train_coarse, coarse);
        atomicAdd(valid ? &sums.valid_fine : &sums.train_fine, fine);
    }
    if (last_block(f) && threadIdx.x == 0)
        f.losses[f.state->round++ % f.block] = {take(&sums.train_coarse), take(&sums.train_fine), take(&sums.valid_coarse), take(&sums.valid_fine)};
}
