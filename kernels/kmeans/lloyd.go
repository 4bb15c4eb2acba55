package kmeans

import (
	"context"
	"errors"
	"slices"

	"podium/kernels/points"
)

// iterate moves each centre to the mean of its rows until they settle.
func (f *fit) iterate(ctx context.Context, centres *points.Set) (*Result, error) {
	f.rows.Reset()
	sums, result := newSums(f, centres.Rows), &Result{Labels: make([]int32, f.set.Rows), Transfer: f.transfer}
	for settled := false; ; result.Iterations++ {
		moves, err := f.rows.Assign(centres)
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
		next := sums.means(centres)
		if empty >= 0 {
			if next, err = f.relocate(next, empty); err != nil {
				return nil, err
			}
		}
		shift := 0.0
		for i := range centres.Rows {
			shift += float64(points.Squared(centres, i, next, i))
		}
		if shift == 0 && empty >= 0 {
			break
		}
		centres, settled = next, shift <= f.settled
	}
	squared, err := f.rows.Squared()
	result.Centres, result.Squared, result.Inertia = centresOf(centres), slices.Clone(squared), sum(squared)
	return result, err
}

// relocate puts an empty cluster's centre on the row that is furthest from its own.
func (f *fit) relocate(centres *points.Set, empty int) (*points.Set, error) {
	squared, err := f.rows.Squared()
	if err != nil {
		return nil, err
	}
	moved := points.Empty(centres.Dims, centres.Sparse.Columns)
	for i := range centres.Rows {
		if i == empty {
			moved.AddRow(f.set, slices.Index(squared, slices.Max(squared)))
		} else {
			moved.AddRow(centres, i)
		}
	}
	return moved, nil
}
