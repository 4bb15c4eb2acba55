package nearest

import (
	"context"
	"errors"
	"slices"
	"testing"

	"podium/kernels/cpu"
	"podium/kernels/points"
	"podium/kernels/synthetic"
)

func TestSearchEqualsSortingEveryDistance(t *testing.T) {
	for _, kind := range synthetic.Kinds {
		for _, c := range []struct{ rows, dims, columns, queries, k int }{
			{1, 3, 0, 2, 5}, {37, 20, 0, 9, 37}, {2100, 33, 0, 21, 7}, {1500, 1, 0, 130, 3}, {2200, 5, 0, 130, 20},
			{9000, 0, 300, 5, 4}, {900, 6, 40, 11, 1}, {30, 0, 0, 3, 2},
		} {
			shape := synthetic.Shape{Kind: kind, Rows: c.rows, Dims: c.dims, Columns: c.columns}
			reference := shape.Points(1)
			queries := synthetic.Shape{Kind: kind, Rows: c.queries - 1, Dims: c.dims, Columns: c.columns}.Points(2)
			queries.AddRow(reference, c.rows-1)
			got, err := Search(t.Context(), cpu.New(3), reference, queries, c.k)
			if err != nil || got.K != min(c.k, c.rows) {
				t.Fatal(shape, got, err)
			}
			keys := make([]Key, c.rows)
			for query := range queries.Rows {
				for row := range keys {
					keys[row] = keyOf(points.Squared(queries, query, reference, row), int32(row))
				}
				slices.Sort(keys)
				for i, want := range keys[:got.K] {
					if key := keyOf(got.Squared[query*got.K+i], got.Rows[query*got.K+i]); key != want {
						t.Fatalf("%v: neighbour %d of query %d is %x, want %x", shape, i, query, key, want)
					}
				}
			}
		}
	}
}

func TestEveryRowIsItsOwnNeighbourAcrossBatches(t *testing.T) {
	set := synthetic.Shape{Kind: synthetic.Cloud, Rows: batchQueries + 100, Dims: 4}.Points(1)
	got, err := Search(t.Context(), cpu.New(2), set, set, 1)
	if err != nil || !slices.Equal(got.Rows, set.Sample(set.Rows)) || slices.Max(got.Squared) != 0 {
		t.Errorf("some row is not at 0 from itself (%v)", err)
	}
}

func TestSearchRefuses(t *testing.T) {
	set := synthetic.Shape{Kind: synthetic.Cloud, Rows: 10, Dims: 2}.Points(1)
	for _, k := range []int{0, MaxK + 1} {
		if _, err := Search(t.Context(), cpu.New(1), set, set, k); err == nil {
			t.Errorf("took k = %d", k)
		}
	}
	if _, err := Search(t.Context(), cpu.New(1), set, points.Empty(3, 0), 1); err == nil {
		t.Error("took queries with other columns")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Search(ctx, cpu.New(1), set, set, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, c := range []struct{ rows, dims, columns, queries int }{{2000, 50, 0, 500}, {200_000, 3, 0, 40_000}, {50_000, 64, 0, 1000}, {4000, 0, 10_000, 1000}} {
		shape := synthetic.Shape{Kind: synthetic.Blobs, Rows: c.rows, Dims: c.dims, Columns: c.columns}
		b.Run(shape.String(), func(b *testing.B) {
			reference := shape.Points(1)
			queries := synthetic.Shape{Kind: shape.Kind, Rows: c.queries, Dims: c.dims, Columns: c.columns}.Points(2)
			for b.Loop() {
				if _, err := Search(b.Context(), cpu.New(0), reference, queries, 10); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
