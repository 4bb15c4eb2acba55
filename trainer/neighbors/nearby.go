package neighbors

import (
	"context"
	"errors"
	"fmt"
	"math"

	"podium/kernels/points"
	"podium/trainer/features"
	"podium/trainer/table"
)

// innerFolds divide the training rows, so that none has features that its own target shaped.
const innerFolds = 5

// Nearby makes features from a row's nearest training rows: their mean target or their classes' shares, their mean
// distance, and the distance to the nearest.
type Nearby struct {
	Model Model
}

// FitNearby also returns the features of the lesson's own rows, a column for each of Names. Those are out of fold.
func FitNearby(ctx context.Context, lesson Lesson, k int, options Options) (*Nearby, [][]float64, error) {
	if k < 1 || k > MaxK {
		return nil, nil, fmt.Errorf("the number of neighbours must be from 1 to %d, not %d", MaxK, k)
	}
	m, places, err := remember(lesson, Standard, options.Threads)
	if err != nil {
		return nil, nil, err
	}
	rows := m.Points.Rows
	if rows < 2 {
		return nil, nil, errors.New("neighbour features need two training rows or more")
	}
	m.K = min(k, rows)
	n := &Nearby{Model: *m}
	columns := makeColumns(len(n.Names()), rows)
	for fold := range min(innerFolds, rows) {
		var held, kept []int32
		for _, row := range features.Sequence(rows) {
			if int(row)%innerFolds == fold {
				held = append(held, row)
			} else {
				kept = append(kept, row)
			}
		}
		inner := *m
		inner.Points, inner.Target, inner.Weight = *m.Points.Take(kept), features.Pick(m.Target, kept), features.Pick(m.Weight, kept)
		if err := inner.describe(ctx, m.Points.Take(held), columns, features.Pick(places, held), options); err != nil {
			return nil, nil, err
		}
	}
	return n, columns, nil
}

func makeColumns(count, rows int) [][]float64 {
	columns := make([][]float64, count)
	for i := range columns {
		columns[i] = make([]float64, rows)
	}
	return columns
}

// Names names the features.
func (n *Nearby) Names() []string {
	names := []string{"mean"}
	if n.Model.width() > 1 {
		names = nil
		for class := range n.Model.Classes {
			names = append(names, fmt.Sprintf("share_%d", class))
		}
	}
	return append(names, "distance", "nearest")
}

// Apply returns a column for each of Names, for some rows of a table, or for all of them when rows is nil.
func (n *Nearby) Apply(ctx context.Context, t *table.Table, rows []int32, options Options) ([][]float64, error) {
	queries, err := n.Model.Space.Points(t, rows, options.Threads)
	if err != nil {
		return nil, err
	}
	columns := makeColumns(len(n.Names()), queries.Rows)
	return columns, n.Model.describe(ctx, queries, columns, features.Sequence(queries.Rows), options)
}

// Validate checks a Nearby that was read from a file.
func (n *Nearby) Validate() error { return n.Model.Validate() }

// describe writes each query's features at its place in the columns.
func (m *Model) describe(ctx context.Context, queries *points.Set, columns [][]float64, places []int32, options Options) error {
	return search(ctx, &m.Points, queries, m.K, options, func(query int, near []int32, squared []float32) {
		values, distance := make([]float64, m.width(), len(columns)), 0.0
		m.vote(values, near, squared)
		for _, square := range squared {
			distance += math.Sqrt(float64(square))
		}
		for i, value := range append(values, distance/float64(len(near)), math.Sqrt(float64(squared[0]))) {
			columns[i][places[query]] = value
		}
	})
}
