package model

import (
	"slices"

	"podium/kernels"
	"podium/trainer/metric"
)

// A Link turns raw scores into predictions.
type Link string

// The links.
const (
	Identity    Link = "identity"
	Exponential Link = "exponential"
	Logistic    Link = "logistic"
	Softmax     Link = "softmax"
)

// FromRaw returns the predictions for raw scores, which come row after row.
func (m *Model) FromRaw(raw []float64) metric.Predictions {
	values := slices.Clone(raw)
	m.link(values)
	return m.predictions(values)
}

// link replaces whole rows of raw scores with predictions.
func (m *Model) link(scores []float64) {
	switch m.Link {
	case Exponential:
		for i, score := range scores {
			scores[i] = kernels.Exp(score)
		}
	case Logistic:
		for i, score := range scores {
			scores[i] = 1 / (1 + kernels.Exp(-score))
		}
	case Softmax:
		for row := range slices.Chunk(scores, len(m.Classes)) {
			softmax(row)
		}
	}
	if m.Log1p {
		for i, score := range scores {
			scores[i] = kernels.Exp(score) - 1
		}
	}
}

func softmax(scores []float64) {
	largest, sum := slices.Max(scores), 0.0
	for i, score := range scores {
		scores[i] = kernels.Exp(score - largest)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

// predictions shapes linked scores for the task. A binary task keeps the last class's probability alone.
func (m *Model) predictions(values []float64) metric.Predictions {
	if m.Task == metric.Multiclass {
		return metric.Predictions{Width: len(m.Classes), Values: values}
	}
	if m.Link == Softmax {
		for row := range len(values) / 2 {
			values[row] = values[2*row+1]
		}
		values = values[:len(values)/2]
	}
	return metric.Predictions{Width: 1, Values: values}
}
