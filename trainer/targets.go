package trainer

import (
	"fmt"
	"math"
	"slices"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/params"
)

// transformedTarget returns what the trees fit, if the loss can take it.
func (d *Dataset) transformedTarget(p params.Params) ([]float64, error) {
	d.resolveLoss(&p)
	counts := p.LossFunction == params.Poisson || p.LossFunction == params.Tweedie
	if !counts && p.TargetTransform != params.Log1p {
		return d.Target, nil
	}
	if row := slices.IndexFunc(d.Target, func(y float64) bool { return y <= -1 || counts && y < 0 }); row >= 0 {
		needs := "target_transform log1p needs one above -1"
		if counts {
			needs = "the " + p.LossFunction + " loss cannot fit one below 0"
		}
		return nil, fmt.Errorf("%s has the target %v, and %s", d.rowName(row), d.Target[row], needs)
	}
	if p.TargetTransform != params.Log1p {
		return d.Target, nil
	}
	logs := make([]float64, len(d.Target))
	for row, y := range d.Target {
		logs[row] = kernels.Log(1 + y)
	}
	return logs, nil
}

// rowWeights returns the weights of some rows, class weights included, or nil if all are equal.
func (d *Dataset) rowWeights(p *params.Params, s *setting, train, rows []int32) []float64 {
	weights := features.Pick(s.weights, rows)
	byClass, _ := p.ClassWeights.For(d.Classes, 1) // newSetting has seen to the error
	switch {
	case p.ScalePosWeight != 1:
		byClass = []float64{1, p.ScalePosWeight}
	case p.AutoClassWeights != params.NoClassWeights:
		totals := make([]float64, len(d.Classes))
		for i, row := range train {
			if weights == nil {
				totals[int(d.Target[row])]++
			} else {
				totals[int(d.Target[row])] += weights[i]
			}
		}
		byClass = make([]float64, len(totals))
		for class, total := range totals {
			if byClass[class] = 1; total > 0 {
				byClass[class] = slices.Max(totals) / total
			}
			if p.AutoClassWeights == params.SqrtBalanced {
				byClass[class] = math.Sqrt(byClass[class])
			}
		}
	case p.ClassWeights.Empty():
		return weights
	}
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(rows))
	}
	for i, row := range rows {
		weights[i] *= byClass[int(d.Target[row])]
	}
	return weights
}
