package insight

import (
	"math"

	"podium/kernels/parallel"
	"podium/trainer/metric"
)

// Losses say how wrong each row's prediction is.
type Losses struct {
	Name string
	Of   []float64
}

// A rowLoss is a row's term of a metric that is, or follows from, a mean over rows.
type rowLoss struct {
	name string
	// fromScore turns the metric's score on one row into the term.
	fromScore func(float64) float64
}

func same(score float64) float64      { return score }
func squared(score float64) float64   { return score * score }
func shortfall(score float64) float64 { return 1 - score }

var rowLosses = map[string]rowLoss{
	"logloss":  {"log loss", same},
	"accuracy": {"error rate", shortfall},
	"rmse":     {"squared error", squared},
	"mae":      {"absolute error", same},
	"rmsle":    {"squared log error", squared},
	"rmspe":    {"squared relative error", squared},
	"mape":     {"relative error", same},
	"smape":    {"symmetric relative error", same},
}

// LossesOf measures each row by its term of the metric. A metric with no such term, as AUC, gives way to the task's
// default. With several targets, truth has the shape of the predictions, and a row's loss is the mean over them.
func LossesOf(scoring metric.Metric, task metric.Task, truth []float64, p metric.Predictions, thresholds []float64, threads int) Losses {
	term, known := rowLosses[scoring.Name]
	if scoring.TopK > 0 {
		term = rowLoss{"1 − " + scoring.Title, shortfall}
	} else if !known {
		scoring, thresholds = metric.Default(task), nil
		term = rowLosses[scoring.Name]
	}
	losses, targets := Losses{Name: term.name, Of: make([]float64, p.Rows())}, p.Targets(task)
	width := p.Width / targets
	parallel.Spans(threads, p.Rows(), func(first, end int) {
		for cell := first * targets; cell < end*targets; cell++ {
			one := metric.Predictions{Width: width, Values: p.Values[cell*width:][:width]}
			loss := term.fromScore(scoring.ScoreWith(task, truth[cell:cell+1], one, nil, metric.ThresholdsOf(thresholds, targets, cell%targets)))
			// A relative error is not defined where the target is 0.
			losses.Of[cell/targets] += finiteOrZero(loss) / float64(targets)
		}
	})
	return losses
}

func finiteOrZero(value float64) float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return value
}
