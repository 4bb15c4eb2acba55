package model

import (
	"context"

	"podium/trainer/features"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

// NeighborMember returns the member of a model that predicts by nearest neighbours.
func (m *Model) NeighborMember(nearest *neighbors.Model) Member {
	return Member{Encoder: new(features.Encoder), Bias: make([]float64, m.Outputs()), Neighbors: nearest}
}

// UsesNeighbors says whether the model predicts by nearest neighbours rather than by trees.
func (m *Model) UsesNeighbors() bool { return m.Each()[0].Members[0].Neighbors != nil }

// AskNeighbors returns the scores of some rows, or of all if that is nil. They need no link but Log1p.
func (m Member) AskNeighbors(ctx context.Context, t *table.Table, rows []int32, options neighbors.Options) ([]float64, error) {
	p, err := m.Neighbors.Predict(ctx, t, rows, options)
	if err != nil || p.Width == len(m.Bias) {
		return p.Values, err
	}
	// A multiclass task has a score for each class, even if there are only two.
	scores := make([]float64, 2*p.Rows())
	for i := range scores {
		scores[i] = p.Probability(i/2, i%2)
	}
	return scores, nil
}
