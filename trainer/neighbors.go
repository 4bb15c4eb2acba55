package trainer

import (
	"context"
	"time"

	"podium/trainer/neighbors"
)

// keepNeighbors makes the one member of a nearest-neighbour model. Its fit counts as the boosting phase.
func (f *fitting) keepNeighbors(ctx context.Context) error {
	var transfer time.Duration
	start, options := time.Now(), neighbors.Options{Device: f.course.Device, Threads: f.course.Threads, Transfer: &transfer}
	nearest, err := neighbors.Fit(ctx,
		neighbors.Lesson{Table: f.Table, Columns: f.columns, Rows: f.split.Train, Target: f.target, Weight: f.weights, Classes: len(f.Classes)},
		neighbors.Settings{K: f.params.KNNNeighbors, Weights: f.params.KNNWeights, Scaling: f.params.KNNScaling}, options)
	if err != nil {
		return err
	}
	f.fit.Params.KNNNeighbors, f.fit.Seconds.Boost = nearest.K, (time.Since(start) - transfer).Seconds()
	for _, name := range f.columns {
		f.fit.Features = append(f.fit.Features, FeatureReport{Name: name, Kind: string(f.Table.Column(name).Kind)})
	}
	member := f.model.NeighborMember(nearest)
	var valid []float64
	if len(f.split.Valid) > 0 {
		valid, err = member.AskNeighbors(ctx, f.Table, f.split.Valid, options)
	}
	f.fit.Seconds.Transfer, f.fit.Seconds.Predict = transfer.Seconds(), (time.Since(start)-transfer).Seconds()-f.fit.Seconds.Boost
	f.addMember(member, valid)
	return err
}
