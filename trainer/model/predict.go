package model

import (
	"context"

	"podium/kernels"
	"podium/kernels/forest"
	"podium/kernels/parallel"
	"podium/trainer/metric"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

// Predict finds the model's columns in a table by name. The number of threads never changes a bit of the result.
func (m *Model) Predict(t *table.Table, threads int) (metric.Predictions, error) {
	return m.predict(newPass(t, threads))
}

// PredictOn is Predict with the work done on a device, which never changes a bit either.
func (m *Model) PredictOn(device kernels.Device, t *table.Table, threads int) (metric.Predictions, error) {
	return m.PredictContext(context.Background(), device, t, threads)
}

// PredictContext is PredictOn for work that may be cancelled.
func (m *Model) PredictContext(ctx context.Context, device kernels.Device, t *table.Table, threads int) (metric.Predictions, error) {
	return m.predict(&pass{ctx: ctx, device: device, table: t, threads: threads})
}

// PredictPrepared is Predict for a table that already has the columns of the model's recipe.
func (m *Model) PredictPrepared(t *table.Table, threads int) (metric.Predictions, error) {
	p := newPass(t, threads)
	p.prepared = true
	return m.predict(p)
}

func (m *Model) predict(p *pass) (metric.Predictions, error) {
	var targets []metric.Predictions
	for _, part := range m.Each() {
		scores, err := part.raw(p)
		if err != nil {
			return metric.Predictions{}, err
		}
		const rowsTogether = 512
		size := rowsTogether * part.Outputs()
		parallel.For(p.threads, (len(scores)+size-1)/size, func(block int) {
			part.link(scores[block*size : min((block+1)*size, len(scores))])
		})
		targets = append(targets, part.predictions(scores))
	}
	return metric.SideBySide(targets), nil
}

// Raw returns the scores before the link, baseline included, row after row.
func (m *Model) Raw(t *table.Table, threads int) ([]float64, error) {
	p := newPass(t, threads)
	var targets []metric.Predictions
	for _, part := range m.Each() {
		scores, err := part.raw(p)
		if err != nil {
			return nil, err
		}
		targets = append(targets, metric.Predictions{Values: scores})
	}
	return metric.SideBySide(targets).Values, nil
}

func (m *Model) raw(p *pass) ([]float64, error) {
	var sum []float64
	var baseline meanBaseline
	for _, member := range m.compile(p.threads) {
		t, err := p.tableFor(&member.Member)
		if err == nil {
			err = baseline.add(m, t)
		}
		if err != nil {
			return nil, err
		}
		scores, err := member.scores(p, t)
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
	for i, start := range baseline.values {
		sum[i] += start
	}
	return sum, nil
}

func (m *compiledMember) scores(p *pass, t *table.Table) ([]float64, error) {
	if m.Neighbors != nil {
		return m.AskNeighbors(p.ctx, t, nil, neighbors.Options{Device: p.device, Threads: p.threads})
	}
	inputs, err := m.inputs(t, p.threads)
	if err != nil {
		return nil, err
	}
	if own, ok := p.device.(forest.Device); ok {
		return own.PredictFrom(m.Trees, inputs, t.Rows, m.Bias, p.threads)
	}
	return m.forest.PredictFrom(inputs, t.Rows, m.Bias, p.threads), nil
}
