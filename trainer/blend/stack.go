package blend

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"podium/kernels"
	"podium/trainer/metric"
)

const (
	// ridge is the penalty on squared weights, against a log-likelihood: a prior that they lie within about 0.3 of 0.
	ridge = 10
	// faintRidge only keeps the equations solvable.
	faintRidge  = 1e-9
	newtonSteps = 40
	// Rows and classes with less curvature than this are left out of the Hessian, which only steers.
	negligibleCurvature = 1e-5
)

// A stacker is a penalised linear model with a coefficient for each candidate, and then an intercept.
// All classes of a multiclass task share the coefficients, so there the intercept stays 0.
type stacker struct {
	*sample
	// target is the truth on the scale of the pool's values.
	target  []float64
	penalty float64
}

// stack fits by Newton's method, and halves a step that overshoots.
func stack(ctx context.Context, s *sample) (Weights, error) {
	model, count := newStacker(s), s.candidates()
	best, next, step := make([]float64, count+1), make([]float64, count+1), mat.NewVecDense(count+1, nil)
	least := math.Inf(1)
	for range newtonSteps {
		if err := ctx.Err(); err != nil {
			return Weights{}, err
		}
		if loss, gradient, hessian := model.measure(next); loss < least {
			var factors mat.Cholesky
			if !factors.Factorize(hessian) {
				return Weights{}, errors.New("stacking cannot weigh these predictions, as their sizes are too far apart; use another method")
			}
			// Its only error warns of nearly equal candidates, and a poor step is halved anyway.
			_ = factors.SolveVecTo(step, gradient)
			least = loss
			copy(best, next)
		} else {
			step.ScaleVec(0.5, step)
		}
		floats.SubTo(next, best, step.RawVector().Data)
		if floats.Norm(step.RawVector().Data, math.Inf(1)) < 1e-5 {
			break
		}
	}
	return Weights{Of: best[:count], Intercept: best[count] + s.pool.centre*(1-floats.Sum(best[:count]))}, nil
}

func newStacker(s *sample) *stacker {
	model := &stacker{sample: s, target: s.truth, penalty: ridge}
	if s.pool.Task != metric.Regression {
		return model
	}
	model.target = slices.Clone(s.truth)
	s.pool.link.encode(model.target)
	// The best candidate's squared error stands in for the noise, so that the target's unit does not matter.
	distance, values := math.Inf(1), make([]float64, s.cells())
	for candidate := range s.candidates() {
		s.mix(values, values, 0, candidate, 1)
		distance = min(distance, floats.Distance(values, model.target, 2))
	}
	floats.AddConst(-s.pool.centre, model.target)
	spread := floats.Norm(model.target, 2)
	model.penalty = max(ridge*distance*distance/float64(len(values)), faintRidge*spread*spread, math.SmallestNonzeroFloat32)
	return model
}

// measure returns the penalised loss of some coefficients, with its derivatives.
func (m *stacker) measure(coefficients []float64) (loss float64, gradient *mat.VecDense, hessian *mat.SymDense) {
	// Each of several targets makes a row of its own.
	count, width, from, to := m.candidates(), m.pool.width/m.pool.targets, m.from*m.pool.targets, m.to*m.pool.targets
	slope, curvature := make([]float64, count+1), make([]float64, (count+1)*(count+1))
	curve := func(weight float64, inputs []float64) {
		for i := 0; i <= count && weight > negligibleCurvature; i++ {
			floats.AddScaled(curvature[i*(count+1)+i:(i+1)*(count+1)], weight*inputs[i], inputs[i:])
		}
	}
	inputs, scores, expected := make([][]float64, width), make([]float64, width), make([]float64, count+1)
	for class := range inputs {
		inputs[class] = slices.Repeat([]float64{1}, count+1)
	}
	for i, target := range m.target {
		row := i
		if i >= from {
			row += to - from
		}
		for class := range inputs {
			for candidate, values := range m.pool.values {
				inputs[class][candidate] = float64(values[row*width+class])
			}
			scores[class] = floats.Dot(coefficients, inputs[class])
		}
		switch m.pool.Task {
		case metric.Regression:
			miss := scores[0] - target
			loss += miss * miss / 2
			floats.AddScaled(slope, miss, inputs[0])
			curve(1, inputs[0])
		case metric.Binary:
			m.pool.link.decode(scores)
			loss += surprise(math.Abs(1 - target - scores[0]))
			floats.AddScaled(slope, scores[0]-target, inputs[0])
			curve(scores[0]*(1-scores[0]), inputs[0])
		case metric.Multiclass:
			m.pool.link.decode(scores)
			loss += surprise(scores[int(target)])
			clear(expected)
			for class, p := range scores {
				floats.AddScaled(expected, p, inputs[class])
			}
			expected[count] = 1
			for class, p := range scores {
				floats.Sub(inputs[class], expected)
				curve(p, inputs[class])
			}
			floats.Sub(slope, inputs[int(target)])
			for class := range inputs {
				inputs[class][count] = 1
			}
		}
	}
	for i, coefficient := range coefficients[:count] {
		loss += m.penalty * coefficient * coefficient / 2
		slope[i] += m.penalty * coefficient
		curvature[i*(count+1)+i] += m.penalty
	}
	curvature[len(curvature)-1] += faintRidge
	return loss, mat.NewVecDense(count+1, slope), mat.NewSymDense(count+1, curvature)
}

func surprise(probability float64) float64 { return -kernels.Log(max(probability, 1e-300)) }
