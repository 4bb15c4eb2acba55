package points_test

import (
	"math"
	"strings"
	"testing"

	"podium/kernels/points"
	"podium/kernels/synthetic"
	"podium/kernels/vector"
)

func TestSquaredIsEuclidean(t *testing.T) {
	set := synthetic.Shape{Kind: synthetic.Blobs, Rows: 40, Dims: 11, Columns: 60}.Points(1)
	measure := points.NewRuler(vector.New(1), set).Measurer()
	for i := range set.Rows {
		for j, ruled := range measure(set, i) {
			difference, want := make([]float64, 71), 0.0
			for side, row := range []int{i, j} {
				indices, values := set.Entries(row)
				for dim, x := range set.Row(row) {
					difference[dim] += float64(1-2*side) * float64(x)
				}
				for at, index := range indices {
					difference[11+index] += float64(1-2*side) * float64(values[at])
				}
			}
			for _, d := range difference {
				want += d * d
			}
			if got := points.Squared(set, i, set, j); got != ruled || math.Abs(float64(got)-want) > 1e-6*want {
				t.Fatalf("rows %d and %d: %g, and %g by the ruler; want %g", i, j, got, ruled, want)
			}
		}
	}
}

func TestScreenBracketsEveryDistance(t *testing.T) {
	for _, kind := range synthetic.Kinds {
		for _, dims := range []int{0, 1, 2, 7, 64, 301} {
			set := synthetic.Shape{Kind: kind, Rows: 6 * vector.PanelPoints, Dims: dims}.Points(2)
			screen := points.NewScreen(vector.New(1), set)
			rows, panels, bounds := screen.Rows(set), screen.Panels(set), make([]float32, set.Rows*set.Rows)
			screen.Bounds(bounds, rows, set.Sample(set.Rows), panels.Words)
			for at, low := range bounds {
				i, j := at/set.Rows, at%set.Rows
				exact, high := points.Squared(set, i, set, j), low+(rows.Doubts[i]+panels.Doubts[j])
				if !(low <= exact && exact <= high) || kind == synthetic.Cloud && high-low > 0.01*float32(dims+1) {
					t.Fatalf("%s in %d dimensions: %g is bounded by %g and %g", kind, dims, exact, low, high)
				}
			}
		}
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		want  string
		spoil func(s *points.Set)
	}{
		{"coordinate 3 ", func(s *points.Set) { s.Row(99)[2] = nan }},
		{"coordinate 1 ", func(s *points.Set) { s.Row(0)[0] = -2e15 }},
		{"missing", func(s *points.Set) { s.Sparse.Values[5] = nan }},
		{"not 101 points", func(s *points.Set) { s.Rows++ }},
		{"starts", func(s *points.Set) { s.Sparse.Starts[7] = 0 }},
		{"ascend", func(s *points.Set) { s.Sparse.Indices[0] = 9 }},
	} {
		set := synthetic.Shape{Kind: synthetic.Cloud, Rows: 100, Dims: 3, Columns: 9}.Points(3)
		if err := set.Check(); err != nil {
			t.Fatal(err)
		}
		c.spoil(set)
		if err := set.Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
