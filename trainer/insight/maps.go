package insight

import (
	"context"
	"math"
	"time"

	"podium/kernels/parallel"
	"podium/kernels/spring"
	"podium/trainer/metric"
	"podium/trainer/neighbors"
)

// Map lays out points from a square matrix of their distances.
func (w *Work) Map(ctx context.Context, n int, distances []float32, settings spring.Options) (*spring.Map, error) {
	start := time.Now()
	laid, err := spring.FromMatrix(ctx, w.Open(), n, distances, settings)
	if err == nil {
		w.record(start, laid.Transfer)
	}
	return laid, err
}

// Sketch keeps enough of a model's predictions, for some of their rows, to tell how far it is from another's.
// If only their order counts, each column's are replaced by their ranks, from 0 to 1.
func Sketch(p metric.Predictions, rows []int32, byRank bool) []float32 {
	const mostValues = 40_000
	rows = neighbors.Sample(rows, max(mostValues/p.Width, 1000))
	sketch, values := make([]float32, 0, len(rows)*p.Width), make([]float64, len(rows))
	for column := range p.Width {
		for i, row := range rows {
			values[i] = p.Row(int(row))[column]
		}
		scale := 1.0
		if byRank {
			values, scale = metric.Ranks(values), 1/float64(len(rows))
		}
		for _, value := range values {
			sketch = append(sketch, float32(value*scale))
		}
	}
	return sketch
}

// Distances returns the root mean square difference between every two sketches.
func Distances(sketches [][]float32, threads int) []float32 {
	n := len(sketches)
	distances := make([]float32, n*n)
	parallel.For(threads, n, func(i int) {
		for j, other := range sketches[:i] {
			sum := 0.0
			for k, value := range sketches[i] {
				gap := float64(value - other[k])
				sum += float64(gap * gap)
			}
			distances[i*n+j] = float32(math.Sqrt(sum / float64(len(other))))
			distances[j*n+i] = distances[i*n+j]
		}
	})
	return distances
}
