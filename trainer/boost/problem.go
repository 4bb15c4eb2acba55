package boost

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"podium/kernels"
	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/trainer/params"
)

// A preparation turns an Input into a kernels.Problem, whose weights and targets are all near 1.
// So float32 holds them, and no constant in a kernel depends on the target's units.
type preparation struct {
	*Input
	params  *params.Params
	problem *kernels.Problem
	units   *units
	threads int
}

func newProblem(input *Input, options *Options, threads int) (*kernels.Problem, *units, error) {
	if input.TrainRows == 0 {
		return nil, nil, errors.New("there are no rows to train on")
	}
	outputs := 1
	if options.Params.LossFunction == params.MultiClass {
		outputs = input.Classes
	}
	settings, err := newSettings(options, outputs)
	if err != nil {
		return nil, nil, err
	}
	p := &preparation{Input: input, params: &options.Params, threads: threads}
	p.problem = &kernels.Problem{
		Columns: input.Columns, Rows: input.Rows, TrainRows: input.TrainRows, Outputs: outputs, Settings: settings,
		Target: memory.Make[float32](input.Rows), Weight: memory.Make[float32](input.Rows), Scores: memory.Make[float32](outputs * input.Rows),
	}
	p.units = &units{bias: make([]float64, outputs), scale: 1, gainScale: 1, lossScale: 1}
	if err := p.weigh(); err != nil {
		return nil, nil, err
	}
	switch settings.Loss {
	case kernels.Logistic, kernels.Softmax:
		p.startClasses()
	case kernels.Poisson, kernels.Tweedie:
		err = p.startRates()
	default:
		err = p.startResiduals()
	}
	return p.problem, p.units, err
}

// hugeWeight times the median is the most that a weight counts towards the mean, which becomes 1.
const hugeWeight = 100

// typicalWeight returns the median of the positive weights, or of evenly spaced ones if there are many.
func typicalWeight(weights []float64) float64 {
	const mostRows = 1 << 12
	positive := slices.DeleteFunc(slices.Clone(weights), func(weight float64) bool { return weight <= 0 })
	sample := make([]float64, 0, mostRows)
	for i := 0; i < len(positive); i += len(positive)/mostRows + 1 {
		sample = append(sample, positive[i])
	}
	if slices.Sort(sample); len(sample) == 0 {
		return 0
	}
	return sample[len(sample)/2]
}

func (p *preparation) weigh() error {
	weights, mean := p.problem.Weight, 1.0
	if p.Weight != nil {
		// A few huge weights would otherwise make all the other rows light beside l2_leaf_reg.
		ceiling := hugeWeight * typicalWeight(p.Weight[:p.TrainRows])
		mean = p.sum(0, p.TrainRows, func(row int) float64 { return min(p.Weight[row], ceiling) }) / float64(p.TrainRows)
	}
	if !(mean > 0) || math.IsInf(mean, 0) {
		return errors.New("the training rows' weights must have a finite sum above zero")
	}
	parallel.Spans(p.threads, p.Rows, func(first, end int) {
		for row := first; row < end; row++ {
			weights[row] = 1
			if p.Weight != nil {
				weights[row] = narrow(p.Weight[row] / mean)
			}
		}
	})
	p.units.validWeight = p.sum(p.TrainRows, p.Rows, func(row int) float64 { return float64(weights[row]) })
	for row, stride := 0, p.problem.MeasureStride(); row < p.TrainRows; row += stride {
		p.units.measuredWeight += float64(weights[row])
	}
	return nil
}

// startClasses starts from the classes' shares, unless a baseline says where to start.
func (p *preparation) startClasses() {
	bias := p.units.bias
	if p.params.BoostFromAverage && p.Baseline == nil {
		const absentClass = 0.1
		counts := p.sums(0, p.TrainRows, max(p.Classes, 2), func(counts []float64, first, end int) {
			for row := first; row < end; row++ {
				counts[int(p.Target[row])] += float64(p.problem.Weight[row])
			}
		})
		for k, count := range counts {
			counts[k] = kernels.Log(max(count, absentClass) / float64(p.TrainRows))
		}
		if copy(bias, counts) == 1 {
			bias[0] = counts[1] - counts[0]
		}
	}
	p.start(1, 0)
}

// startRates divides the target by its mean, which only shifts the logarithm that the trees fit.
func (p *preparation) startRates() error {
	mean := p.mean(func(row int) float64 { return p.Target[row] })
	if slices.Min(p.Target) < 0 || !(mean > 0) || math.IsInf(mean, 0) {
		return errors.New("the " + p.params.LossFunction + " loss needs finite targets that are not negative, and not all zero")
	}
	u := p.units
	u.offset = kernels.Log(mean)
	if p.params.BoostFromAverage {
		u.bias[0] = u.offset
		if p.Baseline != nil {
			u.bias[0] -= kernels.Log(p.mean(func(row int) float64 { return kernels.Exp(p.Baseline[row]) }))
		}
	}
	u.lossScale = 2 * kernels.Exp((2-float64(p.problem.LossParameter))*u.offset)
	p.start(mean, u.offset)
	return nil
}

func (p *preparation) start(targetScale, offset float64) {
	bias, problem := p.units.bias, p.problem
	parallel.Spans(p.threads, p.Rows, func(first, end int) {
		for row := first; row < end; row++ {
			problem.Target[row] = narrow(p.Target[row] / targetScale)
			for k := range bias {
				problem.Scores[k*p.Rows+row] = narrow(p.baseline(row*len(bias)+k) + bias[k] - offset)
			}
		}
	})
}

// startResiduals fits what the baseline and the best constant leave, over a power of two near its size.
func (p *preparation) startResiduals() error {
	s, u := &p.problem.Settings, p.units
	residual := func(row int) float64 { return p.Target[row] - p.baseline(row) - u.offset }
	if p.params.BoostFromAverage && s.Loss == kernels.Squared {
		u.offset = p.mean(residual)
	} else if p.params.BoostFromAverage {
		u.offset = p.quantile(residual, cmp.Or(float64(s.LossParameter), 0.5))
	}
	distance := func(row int) float64 { return math.Abs(residual(row)) }
	spread := p.mean(distance)
	if math.IsInf(spread, 0) || math.IsNaN(spread) {
		return errors.New("the target and the baseline must be finite, and small enough to add up")
	}
	_, exponent := math.Frexp(spread)
	u.bias[0], u.scale = u.offset, math.Ldexp(1, exponent-1)
	if p.Baseline != nil {
		u.validBaseline = p.Baseline[p.TrainRows:]
	}
	parallel.Spans(p.threads, p.Rows, func(first, end int) {
		for row := first; row < end; row++ {
			p.problem.Target[row] = narrow(residual(row) / u.scale)
		}
	})

	s.MaxStep /= u.scale
	if s.Loss == kernels.Quantile { // its gradients have no units
		u.lossScale = u.scale
		if p.params.LossFunction == params.MAE {
			u.lossScale *= 2
		}
		return nil
	}
	s.L1, s.MinGain = s.L1/u.scale, s.MinGain/u.scale/u.scale
	u.gainScale, u.lossScale, u.rooted = u.scale*u.scale, u.scale*u.scale, s.Loss == kernels.Squared
	if s.Loss == kernels.Huber {
		// Twice the median error is 1.35 standard deviations of a normal one, the usual choice.
		delta := p.params.HuberDelta
		if delta == 0 {
			delta = cmp.Or(2*p.quantile(distance, 0.5), u.scale)
		}
		s.LossParameter = narrow(delta / u.scale)
	}
	return nil
}

func (p *preparation) baseline(i int) float64 {
	if p.Baseline == nil {
		return 0
	}
	return p.Baseline[i]
}

// narrow converts to float32, leaving room to square the result.
func narrow(x float64) float32 {
	if math.Abs(x) > 1e18 {
		x = math.Copysign(1e18, x)
	}
	return float32(x)
}
