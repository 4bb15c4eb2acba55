package trainer

import (
	"cmp"
	"math"

	"podium/kernels"
	"podium/trainer/metric"
	"podium/trainer/params"
)

// Defaults follow the table's shape, and come from the whole table so that every fold has the same.

const (
	// With early stopping, iterations is only a ceiling.
	stoppedIterations = 5000
	fixedIterations   = 1000
	lossguideLeaves   = 31
)

func (d *Dataset) resolveLoss(p *params.Params) {
	usual := map[metric.Task]string{metric.Binary: params.Logloss, metric.Multiclass: params.MultiClass}[d.Task]
	if d.Task == metric.Regression {
		usual = params.RMSE
		if d.Metric.Name == "mae" {
			usual = params.MAE
		}
	}
	if p.TargetTransform == "" {
		p.TargetTransform = params.NoTransform
		if d.Metric.Name == "rmsle" && d.Task == metric.Regression && p.LossFunction != params.Poisson && p.LossFunction != params.Tweedie {
			p.TargetTransform = params.Log1p
		}
	}
	p.LossFunction = cmp.Or(p.LossFunction, usual)
}

// resolve fills in every parameter that is left on auto.
func (d *Dataset) resolve(p params.Params, validates bool) params.Params {
	given := p
	fill := func(name string, set func()) {
		if !given.IsSet(name) {
			set()
		}
	}
	if d.resolveLoss(&p); p.Trainer == params.KNN {
		p.LossFunction = ""
		return p.Resolved()
	}
	fill("depth", func() {
		if p.GrowPolicy != params.Lossguide {
			p.Depth = 6
		}
	})
	fill("max_leaves", func() {
		if p.GrowPolicy == params.Lossguide {
			p.MaxLeaves = lossguideLeaves
		}
	})
	fill("bootstrap_type", func() { p.BootstrapType = params.MVS })
	fill("subsample", func() {
		if p.Subsample = 1; p.BootstrapType == params.MVS || p.BootstrapType == params.Bernoulli {
			p.Subsample = 0.7
		}
	})
	fill("leaf_estimation_iterations", func() { p.LeafEstimationIterations = 1 })

	stops := validates && (p.EarlyStoppingRounds > 0 || !given.IsSet("early_stopping_rounds"))
	fill("iterations", func() {
		if p.Iterations = fixedIterations; stops && p.BoostingType != params.DART {
			p.Iterations = stoppedIterations
		}
	})
	fill("learning_rate", func() { p.LearningRate = d.learningRate(p.Iterations, stops) })
	fill("early_stopping_rounds", func() {
		if stops {
			p.EarlyStoppingRounds = min(max(int(5/p.LearningRate), 50), 300)
		}
	})
	return p.Resolved()
}

// learningRate rises with the rows, which support more boosting, and falls with the rounds allowed.
func (d *Dataset) learningRate(iterations int, stops bool) float64 {
	power := func(x, exponent float64) float64 { return kernels.Exp(exponent * kernels.Log(x)) }
	rate := 0.02 * power(float64(d.Table.Rows)/1000, 0.25) * power(max(float64(len(d.Classes))/2, 1), 0.35)
	if stops {
		rate *= power(max(stoppedIterations/float64(iterations), 1), 0.45)
	} else {
		rate = min(rate, 0.02*power(float64(d.Table.Rows)/3000, 0.4)) * power(fixedIterations/float64(iterations), 0.8)
	}
	return math.Round(min(max(rate, 0.002), 0.5)*1e4) / 1e4
}
