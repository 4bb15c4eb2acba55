package runner

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"podium/kernels/spring"
	"podium/server/api"
	"podium/trainer/insight"
	"podium/trainer/metric"
)

func (q *inquiry) mapPredictions(ctx context.Context) (*api.PredictionMap, error) {
	measure := q.outOfFoldDistances
	if q.OnTest {
		measure = q.testDistances
	}
	distances, err := measure(ctx)
	if err != nil {
		return nil, err
	}
	m := &q.Map
	laid, err := q.work.Map(ctx, len(m.Points), distances, spring.Options{Starts: 16})
	if err != nil {
		return nil, err
	}
	m.Stress, m.Distances = laid.Stress, slices.Collect(slices.Chunk(distances, len(m.Points)))
	for i := range m.Points {
		m.Points[i].X, m.Points[i].Y = laid.X[i], laid.Y[i]
	}
	return m, nil
}

func (q *inquiry) outOfFoldDistances(ctx context.Context) ([]float32, error) {
	start := time.Now()
	scoring, err := metric.Lookup(q.Data.Metric)
	if err != nil {
		return nil, err
	}
	_, places, err := q.sharedRows(ctx, q.Entrants, q.Rows)
	if err != nil {
		return nil, err
	}
	if q.Map.Measure = "the root mean square difference of out-of-fold predictions"; scoring.ByRank() {
		q.Map.Measure = "the root mean square difference of out-of-fold ranks, from 0 to 1"
	}
	var sketches [][]float32
	schemes := slices.Sorted(maps.Keys(places))
	for _, entrant := range q.Entrants {
		// A new run makes a new map, for which only its own file is read.
		key := fmt.Sprint("sketch ", entrant.OutOfFold, schemes, scoring.ByRank())
		sketch, err := cached(q.lease, key, func() ([]float32, int64, error) {
			predictions, err := q.fetchPredictions(ctx, entrant.OutOfFold)
			if err != nil {
				return nil, 0, err
			}
			sketch := insight.Sketch(predictions, places[entrant.Folds], scoring.ByRank())
			return sketch, int64(4 * len(sketch)), nil
		})
		if err != nil {
			return nil, err
		}
		sketches = append(sketches, sketch)
		q.advance(float64(len(sketches)) / float64(len(q.Entrants)))
	}
	q.doneReading(start)
	return insight.Distances(sketches, 0), nil
}

func (q *inquiry) testDistances(ctx context.Context) (distances []float32, _ error) {
	defer q.doneReading(time.Now())
	similarity, err := q.similarity(ctx, q.Entrants)
	if err != nil {
		return nil, err
	}
	// Each of these is a Euclidean distance, which springs can show.
	q.Map.Measure = "√(1 − " + strings.ReplaceAll(similarity.Measure, "_", " ") + ") of the files for test"
	for _, row := range similarity.Matrix {
		for _, alike := range row {
			if alike == nil {
				alike = new(0.0)
			}
			distances = append(distances, float32(math.Sqrt(1-*alike)))
		}
	}
	return distances, nil
}
