package boost

import (
	"math"

	"podium/kernels"
)

// units convert what a device computes back to the units of the target.
type units struct {
	bias []float64
	// A raw score is the device's times scale, plus offset and any baseline that the device never saw.
	scale, offset float64
	validBaseline []float64

	gainScale, lossScale float64
	// rooted says that the loss is reported as the root of its mean.
	rooted                      bool
	measuredWeight, validWeight float64
}

func (u *units) loss(sum kernels.LossSum, weight float64) float64 {
	if weight == 0 {
		return 0
	}
	mean := sum.Total() / weight
	if u.rooted {
		return math.Sqrt(mean) * u.scale
	}
	return mean * u.lossScale
}

// rawScores takes the validation rows' scores output by output, and returns them row by row.
func (u *units) rawScores(scores []float32) []float64 {
	raw, outputs := make([]float64, len(scores)), len(u.bias)
	rows := len(scores) / outputs
	for k := range outputs {
		for row, score := range scores[k*rows:][:rows] {
			raw[row*outputs+k] = float64(float64(score)*u.scale) + u.offset
		}
	}
	for row, baseline := range u.validBaseline {
		raw[row] += baseline
	}
	return raw
}

func (u *units) restore(tree *kernels.Tree, weight float64) {
	for i := range tree.Values {
		tree.Values[i] *= u.scale * weight
	}
	for i := range tree.Splits {
		gain := &tree.Splits[i].Gain
		*gain = float32(min(float64(*gain)*u.gainScale, math.MaxFloat32))
	}
}
