package kmeans

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/points"
	"podium/kernels/synthetic"
	"podium/kernels/vector"
)

// naive is the definition of Rows: it works out every distance.
type naive struct {
	kernels.Device
	set, centres *points.Set
	labels       []int32
	squared      []float32
}

func (n *naive) LoadRows(set *points.Set) Rows { n.set = set; return n }

func (n *naive) Reset() {
	n.labels, n.squared = slices.Repeat([]int32{-1}, n.set.Rows), slices.Repeat([]float32{float32(math.Inf(1))}, n.set.Rows)
}

func (n *naive) Gains(candidates *points.Set) ([]float32, error) {
	spans := (n.set.Rows + SpanRows - 1) / SpanRows
	gains := make([]float32, candidates.Rows*spans)
	for i := range gains {
		first, squared, caps := i%spans*SpanRows, make([]float32, SpanRows), make([]float32, SpanRows)
		for row := range copy(caps, n.squared[first:]) {
			squared[row] = points.Squared(n.set, first+row, candidates, i/spans)
		}
		gains[i] = vector.Plain.Cap(squared, caps)
	}
	n.centres = candidates
	return gains, nil
}

func (n *naive) Keep(candidate int) ([]float32, error) {
	for row := range n.squared {
		n.squared[row] = min(n.squared[row], points.Squared(n.set, row, n.centres, candidate))
	}
	return n.squared, nil
}

func (n *naive) Assign(centres *points.Set) (moves []Move, _ error) {
	all := make([]float32, centres.Rows)
	for row, label := range n.labels {
		for i := range all {
			all[i] = points.Squared(n.set, row, centres, i)
		}
		n.squared[row] = slices.Min(all)
		if n.labels[row] = int32(slices.Index(all, n.squared[row])); n.labels[row] != label {
			moves = append(moves, Move{int32(row), label, n.labels[row]})
		}
	}
	return moves, nil
}

func (n *naive) Squared() ([]float32, error) { return n.squared, nil }

func TestShortcutsChangeNothing(t *testing.T) {
	for _, kind := range synthetic.Kinds {
		for _, c := range []struct{ rows, dims, columns, k int }{
			{1, 2, 0, 3}, {2100, 2, 0, 9}, {500, 19, 0, 21}, {300, 0, 80, 5}, {1100, 3, 12, 4}, {100, 0, 1100, 3}, {200, 1, 0, 1},
		} {
			shape := synthetic.Shape{Kind: kind, Rows: c.rows, Dims: c.dims, Columns: c.columns}
			set, o := shape.Points(1), Options{K: c.k, Seed: 5, Starts: 2}
			want, _ := Fit(t.Context(), &naive{Device: cpu.NewPlain(1)}, set, o)
			want.Transfer = 0
			got, err := Fit(t.Context(), cpu.New(3), set, o)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%v: differs from working out every distance (%v)", shape, err)
			}
			all := got.Centres.Squared(set, 2)
			for row, label := range got.Labels {
				if own := all[row*got.Centres.K:][:got.Centres.K]; own[label] != got.Squared[row] || slices.Index(own, slices.Min(own)) != int(label) {
					t.Fatalf("%v: row %d has label %d and distances %v", shape, row, label, own)
				}
			}
		}
	}
}

func TestCentresAreTheMeansOfSeparateBlobs(t *testing.T) {
	set := synthetic.Shape{Kind: synthetic.Distant, Rows: 3000, Dims: 5}.Points(1)
	got, err := Fit(t.Context(), cpu.New(2), set, Options{K: 7})
	if err != nil || got.Inertia > 1.1*3000*5 {
		t.Fatalf("inertia %g (%v), where the noise has unit variance", got.Inertia, err)
	}
	var sums [7][6]float64
	for row, label := range got.Labels {
		for dim, x := range append(slices.Clone(set.Row(row)), 1) {
			sums[label][dim] += float64(x)
		}
	}
	for i, sum := range sums {
		for dim, x := range got.Centres.Centre(i) {
			if want := float32(sum[dim] / sum[5]); x != want {
				t.Errorf("centre %d has %g, want %g", i, x, want)
			}
		}
	}
}

func TestFewDistinctRowsGiveFewClusters(t *testing.T) {
	got, err := Fit(t.Context(), cpu.New(1), synthetic.Shape{Kind: synthetic.Grid, Rows: 500, Dims: 2}.Points(1), Options{K: 20})
	if err != nil || got.Centres.K != 9 || got.Inertia != 0 {
		t.Errorf("got %d clusters with inertia %g (%v)", got.Centres.K, got.Inertia, err)
	}
}

func TestAnEmptyClusterTakesTheFurthestRow(t *testing.T) {
	set := &points.Set{Rows: 5, Dims: 1, Dense: []float32{0, 1, 10, 11, 30}}
	got, err := Refine(t.Context(), cpu.New(1), set, &points.Set{Rows: 3, Dims: 1, Dense: []float32{0, 10, -500}})
	if err != nil || !slices.Equal(got.Centres.Values, []float32{0.5, 10.5, 30}) {
		t.Errorf("got %v (%v)", got.Centres, err)
	}
}

func BenchmarkFit(b *testing.B) {
	for _, c := range []struct{ rows, dims, columns, k int }{{200_000, 2, 0, 8}, {20_000, 64, 0, 50}, {4000, 0, 13_000, 20}} {
		shape := synthetic.Shape{Kind: synthetic.Cloud, Rows: c.rows, Dims: c.dims, Columns: c.columns}
		b.Run(shape.String(), func(b *testing.B) {
			set := shape.Points(1)
			for b.Loop() {
				if _, err := Fit(b.Context(), cpu.New(0), set, Options{K: c.k}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
