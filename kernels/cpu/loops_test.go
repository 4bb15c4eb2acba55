package cpu

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Fits seldom reach these values, so the tests that compare whole models would miss them.
func TestLossSumsEqualPlainGoAtTheExtremes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, rare := range []float64{0, -1, 1e-30, 1 << 15, 1<<15 + 1, 1e20, math.NaN(), math.Inf(1)} {
		for _, every := range []int{1, 100} {
			values, weights := make([]float32, spanRows-every+1), make([]float32, spanRows)
			for i := range values {
				if values[i], weights[i] = random.Float32(), 3*random.Float32(); i%every == 0 {
					values[i], weights[i] = float32(rare), 1
				}
			}
			for _, limit := range []float32{2, 1 << 40} {
				if got, want := New(1).loops.sumLosses(values, weights, limit), sumLosses(values, weights, limit); got != want {
					t.Errorf("%g in every %d rows, up to %g: got %v, want %v", rare, every, limit, got, want)
				}
			}
		}
	}
}
