package model

import (
	"fmt"
	"math"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// Predict finds the model's columns in a table by name. The number of threads never changes a bit of the result.
func (m *Model) Predict(t *table.Table, threads int) (metric.Predictions, error) {
	return m.PredictOn(nil, t, threads)
}

// PredictOn is Predict with the trees walked on a device, which never changes a bit either.
func (m *Model) PredictOn(device kernels.Device, t *table.Table, threads int) (metric.Predictions, error) {
	scores, err := m.raw(device, t, threads)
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
func (m *Model) Raw(t *table.Table, threads int) ([]float64, error) { return m.raw(nil, t, threads) }

func (m *Model) raw(device kernels.Device, t *table.Table, threads int) ([]float64, error) {
	baseline, err := m.baseline(t)
	if err != nil {
		return nil, err
	}
	var sum []float64
	for _, member := range m.compile(threads) {
		scores, err := member.scores(device, t, threads)
		if err != nil {
			return nil, err
		}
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

func (m *compiledMember) scores(device kernels.Device, t *table.Table, threads int) ([]float64, error) {
	if predictor, ok := device.(kernels.Predictor); ok {
		columns, err := m.Encoder.Bin(t, threads)
		if err != nil {
			return nil, err
		}
		return predictor.Predict(m.Trees, columns, t.Rows, m.Bias)
	}
	inputs, err := m.inputs(t, threads)
	if err != nil {
		return nil, err
	}
	return m.forest.PredictFrom(inputs, t.Rows, m.Bias, threads), nil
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
