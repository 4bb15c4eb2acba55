package trainer

import (
	"math"

	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/model"
)

// A watch scores the validation rows on eval_metric, for early stopping.
type watch struct {
	metric         metric.Metric
	model          *model.Model
	truth, weights []float64
}

// newWatch returns nil when the device's own loss will do.
func (f *fitting) newWatch() *watch {
	m, err := metric.Lookup(f.params.EvalMetric)
	if err != nil || len(f.split.Valid) == 0 || f.params.EarlyStoppingRounds == 0 {
		return nil
	}
	return &watch{metric: m, model: f.model, truth: f.Truth(f.split.Valid), weights: features.Pick(f.weights, f.split.Valid)}
}

// evaluate returns the metric, turned so that lower is better.
func (w *watch) evaluate(raw []float64) float64 {
	return w.turn(w.metric.Score(w.model.Task, w.truth, w.model.FromRaw(raw), w.weights))
}

func (w *watch) turn(score float64) float64 {
	if w.metric.HigherIsBetter {
		return -score
	}
	return score
}

// shown turns a validation curve back to the metric's own direction. It is 0 where that is undefined, as AUC is on one class.
func (w *watch) shown(curve []float64) []float64 {
	if w == nil {
		return curve
	}
	shown := make([]float64, len(curve))
	for round, score := range curve {
		if !math.IsNaN(score) {
			shown[round] = w.turn(score)
		}
	}
	return shown
}
