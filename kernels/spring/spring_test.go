package spring

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"podium/kernels/cpu"
	"podium/kernels/points"
	"podium/kernels/synthetic"
)

func matrixOf(set *points.Set, scale float64) []float32 {
	distances := make([]float32, set.Rows*set.Rows)
	for i := range distances {
		distances[i] = float32(scale * math.Sqrt(float64(points.Squared(set, i/set.Rows, set, i%set.Rows))))
	}
	return distances
}

// misfit returns a map's energy, and its worst spring's stretch over the longest rest length.
func misfit(m *Map, distances []float32) (energy, worst float64) {
	n, longest := len(m.X), math.SmallestNonzeroFloat64
	for at, rest := range distances {
		stretch := math.Hypot(m.X[at/n]-m.X[at%n], m.Y[at/n]-m.Y[at%n]) - float64(rest)
		energy, worst, longest = energy+stretch*stretch/2, max(worst, math.Abs(stretch)), max(longest, float64(rest))
	}
	return energy, worst / longest
}

func TestPointsOnAPlaneComeBack(t *testing.T) {
	for _, kind := range []synthetic.Kind{synthetic.Cloud, synthetic.Blobs, synthetic.Grid, synthetic.Sorted, synthetic.Distant, synthetic.Outliers} {
		for _, rows := range []int{1, 2, 3, 4, 30, 200} {
			for dims, scale := range []float64{1, 1e-25, 1e25} {
				distances := matrixOf(synthetic.Shape{Kind: kind, Rows: rows, Dims: dims}.Points(1), scale)
				m, err := FromMatrix(t.Context(), cpu.New(2), rows, distances, Options{})
				if err != nil {
					t.Fatal(err)
				}
				if _, worst := misfit(m, distances); !(worst < 1e-5 && m.Stress < 1e-5) {
					t.Errorf("%s, %d rows in %d dimensions: a distance is off by %g, with stress %g", kind, rows, dims, worst, m.Stress)
				}
			}
		}
	}
}

func TestATetrahedronBecomesASquare(t *testing.T) {
	m, err := FromMatrix(t.Context(), cpu.New(1), 4, []float32{9, 1, 1, 0.5, 1, 9, 1, 1, 1, 1, 9, 1, 1.5, 1, 1, 9}, Options{})
	if want := 3 - 2*math.Sqrt2; err != nil || math.Abs(m.Stress*m.Stress*6-want) > 1e-5 {
		t.Errorf("got %+v (%v), want energy %g", m, err, want)
	}
}

func TestEveryWayGivesOneMap(t *testing.T) {
	set := synthetic.Shape{Kind: synthetic.Blobs, Rows: 203, Dims: 6, Columns: 30}.Points(1)
	distances, o := matrixOf(set, 1), Options{Seed: 3}
	want, err := FromMatrix(t.Context(), cpu.NewPlain(1), set.Rows, distances, o)
	if energy, _ := misfit(want, distances); err != nil || math.Abs(energy/want.Energy-1) > 1e-5 {
		t.Fatalf("reported energy %g (%v), but it is %g", want.Energy, err, energy)
	}
	if got, err := FromPoints(t.Context(), cpu.New(3), set, o); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("points give another map than their matrix (%v)", err)
	}
	if one, _ := FromPoints(t.Context(), cpu.New(1), set, Options{Seed: 3, Starts: 1}); one.Energy < want.Energy*(1-1e-3) {
		t.Errorf("one start gives %g and several give %g", one.Energy, want.Energy)
	}
}

func TestABadDistanceIsNamed(t *testing.T) {
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1)} {
		_, err := FromMatrix(t.Context(), cpu.New(1), 2, []float32{0, 1, float32(bad), 0}, Options{})
		if err == nil || !strings.Contains(err.Error(), "point 2 to point 1") {
			t.Errorf("%g gave %v", bad, err)
		}
	}
}
