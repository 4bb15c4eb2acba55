package kernels

// Loss names what is minimised.
type Loss int32

// The losses. MAE is Quantile at one half.
const (
	Squared Loss = iota
	Quantile
	Huber
	Poisson
	Tweedie
	Logistic
	Softmax
)

// Derivatives returns the negative gradient and the hessian of a one-output loss.
// Quantile and Huber, whose true hessians vanish, return a curvature that bounds the loss from above.
func (l Loss) Derivatives(parameter, score, target float32) (g, h float32) {
	r := target - score
	switch l {
	case Quantile:
		switch {
		case r > 0:
			return parameter, 1
		case r < 0:
			return parameter - 1, 1
		}
		return 0, 1
	case Huber:
		if Abs(r) <= parameter {
			return r, 1
		}
		return Clamp(r, parameter), parameter / Abs(r)
	case Poisson:
		mean := Exp32(score)
		return target - mean, mean
	case Tweedie:
		pull, push := tweedieTerms(parameter, score, target)
		return pull - push, float32((parameter-1)*pull) + float32((2-parameter)*push)
	case Logistic:
		p := 1 / (1 + Exp32(-score))
		return target - p, p * (1 - p)
	default:
		return r, 1
	}
}

func tweedieTerms(power, score, target float32) (pull, push float32) {
	return float32(target * Exp32((1-power)*score)), Exp32((2 - power) * score)
}

// Value returns one row's loss: the squared error, the pinball or Huber loss, half the deviance, or the log loss.
func (l Loss) Value(parameter, score, target float32) float32 {
	const tiny = 1e-30
	r := target - score
	switch l {
	case Quantile:
		return max(parameter*r, (parameter-1)*r)
	case Huber:
		near := min(Abs(r), parameter)
		return near * (Abs(r) - float32(near*0.5))
	case Poisson:
		return Exp32(score) - target + float32(target*(Log32(max(target, tiny))-score))
	case Tweedie:
		pull, push := tweedieTerms(parameter, score, target)
		saturated := float32(0)
		if target > tiny {
			saturated = Exp32((2-parameter)*Log32(target)) / ((parameter - 1) * (2 - parameter))
		}
		return pull/(parameter-1) + push/(2-parameter) - saturated
	case Logistic:
		margin := score * (1 - float32(2*target))
		return max(margin, 0) + Log32(1+Exp32(-Abs(margin)))
	default:
		return r * r
	}
}

// SoftmaxSum returns the largest of a row's scores, which lie stride apart, and the sum of e**(score-largest).
func SoftmaxSum(scores []float32, stride, classes int) (largest, sum float32) {
	largest = scores[0]
	for k := 1; k < classes; k++ {
		if score := scores[k*stride]; score > largest {
			largest = score
		}
	}
	for k := range classes {
		sum += Exp32(scores[k*stride] - largest)
	}
	return largest, sum
}

// SoftmaxDerivatives returns a class's negative gradient and hessian, given SoftmaxSum's results.
func SoftmaxDerivatives(score, largest, sum float32, isTarget bool, hessianFactor float32) (g, h float32) {
	p := float32(Exp32(score-largest) * (1 / sum))
	hit := float32(0)
	if isTarget {
		hit = 1
	}
	return hit - p, p * (1 - p) * hessianFactor
}

// SoftmaxValue returns a row's log loss, given its class's score and SoftmaxSum's results.
func SoftmaxValue(score, largest, sum float32) float32 { return Log32(sum) + (largest - score) }

// A LossSum adds losses in fixed point, with 40 bits after the point, so that order does not matter.
type LossSum struct{ Coarse, Fine uint64 }

// Add adds a row's weighted loss, clamped to [0, limit].
func (s *LossSum) Add(loss, limit float32) {
	if !(loss > 0) {
		return
	}
	if loss > limit { // min also looks for NaN and -0, at twice the cost
		loss = limit
	}
	scaled := float32(loss * (1 << 8))
	coarse := int64(scaled)
	s.Coarse += uint64(coarse)
	s.Fine += uint64(int64((scaled - float32(coarse)) * (1 << 32)))
}

// Merge adds another sum.
func (s *LossSum) Merge(other LossSum) {
	s.Coarse += other.Coarse
	s.Fine += other.Fine
}

// Total returns the sum.
func (s LossSum) Total() float64 {
	return float64(float64(s.Coarse)/(1<<8)) + float64(float64(s.Fine)/(1<<40))
}

// Losses are a round's summed losses on the measured training rows and on the validation rows.
type Losses struct{ Train, Valid LossSum }
