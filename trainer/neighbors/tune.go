package neighbors

import (
	"context"
	"math"
	"slices"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/metric"
)

// tuningRows is how many training rows are each predicted from all the others.
const tuningRows = 3000

var (
	tunedKs         = []int{1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 64, 96, 128, 192, MaxK}
	tunedSmoothings = []float64{leastSmoothing, 0.03, 0.1, 0.3, 1, 3}
)

// tune chooses K and the smoothing with the least log loss, or squared error, by leaving out one row at a time.
func (m *Model) tune(ctx context.Context, options Options) error {
	if m.K = 1; m.Points.Rows == 1 {
		return nil
	}
	ks := slices.DeleteFunc(slices.Clone(tunedKs), func(k int) bool { return k >= m.Points.Rows })
	// The points are shuffled, so the first are a fair sample.
	queries, prior := m.Points.Take(features.Sequence(min(m.Points.Rows, tuningRows))), m.prior()
	losses := make([][]float64, queries.Rows)
	err := search(ctx, &m.Points, queries, slices.Max(ks)+1, options, func(row int, near []int32, squared []float32) {
		if own := slices.Index(near, int32(row)); own >= 0 {
			near, squared = slices.Delete(near, own, own+1), slices.Delete(squared, own, own+1)
		}
		vote, smoothed := make([]float64, len(prior)), make([]float64, len(prior))
		for _, k := range ks {
			worth := m.vote(vote, near[:k], squared[:k])
			for _, smoothing := range tunedSmoothings {
				copy(smoothed, vote)
				m.smooth(smoothed, worth, prior, smoothing)
				losses[row] = append(losses[row], m.loss(row, smoothed))
			}
		}
	})
	if err != nil {
		return err
	}
	least := math.Inf(1)
	for trial := range losses[0] {
		total := 0.0
		for row := range losses {
			total += losses[row][trial]
		}
		if total < least {
			least, m.K, m.Smoothing = total, ks[trial/len(tunedSmoothings)], tunedSmoothings[trial%len(tunedSmoothings)]
		}
	}
	return nil
}

func (m *Model) loss(row int, prediction []float64) float64 {
	loss := (prediction[0] - m.Target[row]) * (prediction[0] - m.Target[row])
	if m.Classes > 0 {
		loss = -kernels.Log(metric.Predictions{Width: len(prediction), Values: prediction}.Probability(0, int(m.Target[row])))
	}
	if len(m.Weight) > 0 {
		loss *= m.Weight[row]
	}
	return loss
}
