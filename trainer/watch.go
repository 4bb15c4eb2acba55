package trainer

import (
	"math"

	"podium/trainer/metric"
	"podium/trainer/model"
)

// A watch scores the validation rows on eval_metric, for early stopping.
type watch struct {
	metric         metric.Metric
	model          *model.Model
	truth, weights []float64
	curve          []float64
}

// newWatch returns nil when the device's own loss will do.
func (f *fitting) newWatch() *watch {
	m, err := metric.Lookup(f.Params.EvalMetric)
	if err != nil || len(f.split.Valid) == 0 || f.Params.EarlyStoppingRounds == 0 {
		return nil
	}
	return &watch{metric: m, model: f.fit.Model, truth: pick(f.Target, f.split.Valid), weights: pick(f.weights, f.split.Valid)}
}

func (w *watch) evaluate(raw []float64) float64 {
	score := w.metric.Score(w.model.Task, w.truth, w.model.FromRaw(raw), w.weights)
	if math.IsNaN(score) { // undefined on these rows, as AUC is on one class: every round is kept
		w.curve = append(w.curve, 0)
		return -float64(len(w.curve))
	}
	w.curve = append(w.curve, score)
	if w.metric.HigherIsBetter {
		return -score
	}
	return score
}

func (w *watch) curveOr(losses []float64) []float64 {
	if w == nil {
		return losses
	}
	return w.curve
}
