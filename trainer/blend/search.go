package blend

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

const (
	// A climb ends once its steps are smaller than one part in finestStep.
	finestStep = 100
	// shortlist is how many of the most helpful candidates are tried between two rounds over all of them.
	shortlist = 16
)

// climb is Caruana's ensemble selection: step n mixes in the best candidate, which may be in already, with weight 1/n.
// Where none helps, the step is halved. All candidates are tried again whenever it has halved.
func climb(ctx context.Context, s *sample) (Weights, error) {
	buffers, blend := s.newBuffers(), make([]float64, s.cells())
	trials := s.rank(ctx, buffers)
	weights, loss := make([]float64, len(trials)), trials[0].loss
	weights[trials[0].candidate] = 1
	s.mix(blend, blend, 0, trials[0].candidate, 1)

	for n, nextRound := 2, 2; n <= finestStep && ctx.Err() == nil; {
		step, tried := 1/float64(n), trials[:min(shortlist, len(trials))]
		if n >= nextRound {
			tried, nextRound = trials, 2*n
		}
		s.try(ctx, tried, buffers, func(candidate int, buffer []float64) float64 {
			s.mix(buffer, blend, 1-step, candidate, step)
			return s.loss(buffer)
		})
		best := tried[0]
		if best.loss >= loss {
			n *= 2
			continue
		}
		s.mix(blend, blend, 1-step, best.candidate, step)
		for candidate := range weights {
			weights[candidate] = float64(weights[candidate] * (1 - step))
		}
		weights[best.candidate] += step
		loss = best.loss
		n++
	}
	return Weights{Of: weights}, nil
}

// evaluationsPerCandidate bounds a simplex search.
const evaluationsPerCandidate = 100

// nelderMead searches weights that are not negative and add up to 1, starting from equal ones.
// If it ends no better than the best candidate alone, that one gets all the weight.
func nelderMead(ctx context.Context, s *sample) (Weights, error) {
	blend := make([]float64, s.cells())
	best := s.rank(ctx, s.newBuffers())[0]
	weightsAt := func(point []float64) []float64 {
		weights := slices.Clone(point)
		each(func(weight float64) float64 { return max(weight, 0) })(weights)
		normalize(weights)
		return weights
	}
	problem := optimize.Problem{
		Func: func(point []float64) float64 {
			clear(blend)
			for candidate, weight := range weightsAt(point) {
				if weight > 0 {
					s.mix(blend, blend, 1, candidate, weight)
				}
			}
			return s.loss(blend)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	start, alone := slices.Repeat([]float64{1}, s.candidates()), make([]float64, s.candidates())
	alone[best.candidate] = 1
	if math.IsInf(problem.Func(start), 0) {
		return Weights{Of: alone}, nil
	}
	result, err := optimize.Minimize(problem, start, &optimize.Settings{
		FuncEvaluations: evaluationsPerCandidate * len(start),
		Converger:       &optimize.FunctionConverge{Relative: 1e-7, Iterations: 20 * len(start)},
	}, &optimize.NelderMead{SimplexSize: 2})
	if err != nil || result.F >= best.loss {
		return Weights{Of: alone}, err
	}
	return Weights{Of: weightsAt(result.X)}, nil
}
