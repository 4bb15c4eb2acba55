package kmeans

import (
	"context"
	"errors"
	"slices"

	"podium/kernels/points"
)

// iterate moves each centre to the mean of its rows until they settle.
func (f *fit) iterate(ctx context.Context, start *points.Set) (*Result, error) {
	f.rows.Reset()
	sums := newSums(f, start)
	result := &Result{Centres: sums.centres, Labels: make([]int32, f.set.Rows), Transfer: f.transfer}
	for settled := false; ; result.Iterations++ {
		moves, err := f.rows.Assign(sums.points())
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, move := range moves {
			result.Labels[move.Row] = move.To
		}
		sums.apply(moves)
		empty := slices.Index(sums.counts, 0)
		if empty < 0 && (settled || len(moves) == 0) || result.Iterations == MaxIterations {
			break
		}
		if empty >= 0 {
			squared, err := f.rows.Squared()
			if err != nil {
				return nil, err
			}
			// An empty cluster takes the row that is furthest from its centre, if any is off it.
			furthest := slices.Index(squared, slices.Max(squared))
			if squared[furthest] == 0 {
				break
			}
			sums.place(empty, centresOf(f.set.Take([]int32{int32(furthest)})).Values)
		}
		settled = sums.recentre() <= f.settled && empty < 0
	}
	squared, err := f.rows.Squared()
	result.Squared, result.Inertia = slices.Clone(squared), sum(squared)
	return result, err
}
