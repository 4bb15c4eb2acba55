package model

import (
	"fmt"
	"math"

	"podium/kernels/parallel"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// Predict finds the model's columns in a table by name. The number of threads never changes a bit of the result.
func (m *Model) Predict(t *table.Table, threads int) (metric.Predictions, error) {
	scores, err := m.Raw(t, threads)
	if err != nil {
		return metric.Predictions{}, err
	}
	const rowsTogether = 512
	size := rowsTogether * m.Outputs()
	parallel.For(threads, (len(scores)+size-1)/size, func(part int) {
		m.link(scores[part*size : min((part+1)*size, len(scores))])
	})
	return m.predictions(scores), nil
}

// Raw returns the scores before the link, baseline included, row after row.
func (m *Model) Raw(t *table.Table, threads int) ([]float64, error) {
	baseline, err := m.baseline(t)
	if err != nil {
		return nil, err
	}
	var sum []float64
	for _, member := range m.compile(threads) {
		inputs, err := member.inputs(t, threads)
		if err != nil {
			return nil, err
		}
		scores := member.forest.PredictFrom(inputs, t.Rows, member.Bias, threads)
		for i, earlier := range sum {
			scores[i] += earlier
		}
		sum = scores
	}
	if len(m.Members) > 1 {
		for i := range sum {
			sum[i] /= float64(len(m.Members))
		}
	}
	if baseline != nil {
		for i := range sum {
			sum[i] += baseline[i/m.Outputs()]
		}
	}
	return sum, nil
}

// baseline returns each row's baseline, or nil if the model has none.
func (m *Model) baseline(t *table.Table) ([]float64, error) {
	if m.Baseline == "" {
		return nil, nil
	}
	column := t.Column(m.Baseline)
	if column == nil {
		return nil, fmt.Errorf("the table has no column %q, which the model needs as its baseline", m.Baseline)
	}
	baseline := make([]float64, t.Rows)
	for row := range baseline {
		if baseline[row] = column.Number(row); math.IsNaN(baseline[row]) || math.IsInf(baseline[row], 0) {
			return nil, fmt.Errorf("row %d has no finite number in the baseline column %q", row+1, m.Baseline)
		}
	}
	return baseline, nil
}
