package binning

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

var oddValues = []float64{
	math.Inf(-1), -1e300, -math.MaxFloat32, -1e-300, 0, 1e-300, 0.1, 1700000000, 1700000030, math.MaxFloat32, 1e300, math.Inf(1),
}

func normals[F float](random *rand.Rand, count int) []F {
	values := make([]F, count)
	for i := range values {
		values[i] = F(random.NormFloat64())
	}
	return values
}

// check compares both paths with the definition, on values at and on either side of every border.
func check[B bin, F float](t *testing.T, borders []float64, missing bool) {
	t.Helper()
	values := []F{F(math.NaN())}
	for _, x := range slices.Concat(borders, oddValues) {
		for _, towards := range []float64{math.Inf(-1), x, math.Inf(1)} {
			values = append(values, F(math.Nextafter(x, towards)), F(math.Nextafter32(float32(x), float32(towards))))
		}
	}
	const sentinel = 0xAB
	fast, plain := slices.Repeat([]B{sentinel}, len(values)+1), slices.Repeat([]B{sentinel}, len(values)+1)
	Fill(fast, values, borders, missing)
	search(plain, values, binStarts[F](borders, missing))
	for i, value := range values {
		want := sort.SearchFloat64s(borders, float64(value))
		if missing {
			want++
		}
		if math.IsNaN(float64(value)) {
			want = 0
		}
		if int(fast[i]) != want || int(plain[i]) != want {
			t.Fatalf("%T, %d borders: %v is in bin %d, and %d in plain Go, want %d", value, len(borders), value, fast[i], plain[i], want)
		}
	}
	if fast[len(values)] != sentinel || plain[len(values)] != sentinel {
		t.Error("a write went past the last bin")
	}
}

func TestFillEqualsTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	all := [][]float64{oddValues}
	for _, count := range []int{0, 1, 7, 8, 9, 15, 16, 17, 80, 81, 254, 255, 288, 289, 729, 4913, 65534, 65535} {
		all = append(all, slices.Sorted(slices.Values(normals[float64](random, count))))
	}
	for _, borders := range all {
		for first, missing := range []bool{false, true} {
			if len(borders)+first <= math.MaxUint8 {
				check[uint8, float32](t, borders, missing)
				check[uint8, float64](t, borders, missing)
			}
			if len(borders)+first <= math.MaxUint16 {
				check[uint16, float32](t, borders, missing)
				check[uint16, float64](t, borders, missing)
			}
		}
	}
}

func benchmark[F float](b *testing.B, rows int, fill func(bins []uint8, values []F, borders []float64, missing bool)) {
	random := rand.New(rand.NewPCG(2, 2))
	bins, values, borders := make([]uint8, rows), normals[F](random, rows), slices.Sorted(slices.Values(normals[float64](random, 254)))
	for b.Loop() {
		fill(bins, values, borders, true)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/value")
}

func BenchmarkFill(b *testing.B) {
	b.Run("float32", func(b *testing.B) { benchmark(b, 100_000, Fill[uint8, float32]) })
	b.Run("float32/few", func(b *testing.B) { benchmark(b, 1000, Fill[uint8, float32]) })
	b.Run("float64", func(b *testing.B) { benchmark(b, 100_000, Fill[uint8, float64]) })
	b.Run("plain", func(b *testing.B) {
		benchmark(b, 100_000, func(bins []uint8, values []float32, borders []float64, missing bool) {
			search(bins, values, binStarts[float32](borders, missing))
		})
	})
}
