package model

import (
	"fmt"
	"math"

	"podium/kernels"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// leastPrediction keeps a baseline finite where another model was certain.
const leastPrediction = 1e-7

// baselineColumns names what the raw score starts from.
func (m *Model) baselineColumns() []string {
	if m.Baseline != "" {
		return []string{m.Baseline}
	}
	return m.StartsFrom
}

// BaselineOf returns the raw scores that each row starts from, row after row, or nil if the model has no baseline.
// A row without a number in the baseline's columns gets NaN.
func (m *Model) BaselineOf(t *table.Table) ([]float64, error) {
	names := m.baselineColumns()
	if len(names) == 0 {
		return nil, nil
	}
	given := metric.Predictions{Width: len(names), Values: make([]float64, len(names)*t.Rows)}
	for i, name := range names {
		column := t.Column(name)
		if column == nil {
			return nil, fmt.Errorf("the table has no column %q, which the model needs as its baseline", name)
		}
		for row := range t.Rows {
			given.Values[row*given.Width+i] = column.Number(row)
		}
	}
	outputs := m.Outputs()
	baseline := make([]float64, outputs*t.Rows)
	for i := range baseline {
		switch row, first := i/outputs, given.Values[i/outputs*given.Width+i%outputs%given.Width]; {
		case math.IsNaN(first) || math.IsInf(first, 0):
			baseline[i] = math.NaN()
		case m.Baseline != "":
			baseline[i] = first
		default:
			baseline[i] = m.unlink(given, row, i%outputs)
		}
	}
	return baseline, nil
}

// unlink returns the raw score that gives a prediction.
func (m *Model) unlink(p metric.Predictions, row, output int) float64 {
	logOf := func(x float64) float64 { return kernels.Log(max(x, leastPrediction)) }
	switch m.Link {
	case Logistic:
		return logOf(p.Probability(row, 1)) - logOf(p.Probability(row, 0))
	case Softmax:
		return logOf(p.Probability(row, output))
	}
	value := p.Values[row]
	if m.Log1p {
		value = logOf(1 + value)
	}
	if m.Link == Exponential {
		return logOf(value)
	}
	return value
}

// meanBaseline follows the mean of the members' baselines, which differ only if a recipe makes them inside each fold.
type meanBaseline struct {
	values  []float64
	members float64
}

func (b *meanBaseline) add(m *Model, t *table.Table) error {
	values, err := m.BaselineOf(t)
	if err != nil {
		return err
	}
	if b.members++; b.values == nil {
		b.values = values
	}
	for i, value := range values {
		if math.IsNaN(value) {
			return fmt.Errorf("row %d has no finite number in the baseline column %q", i/m.Outputs()+1, m.baselineColumns()[0])
		}
		// A running mean leaves equal baselines exactly as they are.
		b.values[i] += (value - b.values[i]) / b.members
	}
	return nil
}
