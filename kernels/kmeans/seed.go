package kmeans

import (
	"context"
	"errors"

	"podium/kernels"
)

// trials is the number of candidates for each seed.
func trials(k int) int { return 2 + int(kernels.Log(float64(k))) }

// seed picks up to k distinct rows. Each is the best of a few, drawn by their squared distance to those before.
func (f *fit) seed(ctx context.Context, k int, key uint64) ([]int32, error) {
	f.rows.Reset()
	spans := make([]float64, spansOf(f.set))
	candidates := []int32{int32(kernels.Hash(key) % uint64(f.set.Rows))}
	var seeds []int32
	for {
		gains, err := f.rows.Gains(f.set.Take(candidates))
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		best, most := 0, 0.0
		for i := range candidates {
			if gain := sum(gains[i*len(spans):][:len(spans)]); gain > most {
				best, most = i, gain
			}
		}
		if seeds = append(seeds, candidates[best]); len(seeds) == k {
			return seeds, nil
		}
		squared, err := f.rows.Keep(best)
		if err != nil {
			return nil, err
		}
		span := func(i int) []float32 { return squared[i*SpanRows : min((i+1)*SpanRows, len(squared))] }
		f.team.For(len(spans), func(_, i int) { spans[i] = sum(span(i)) })
		total := sum(spans)
		if total == 0 {
			return seeds, nil
		}
		candidates = candidates[:0]
		for trial := range trials(k) {
			share := float64(kernels.Hash(key, uint64(len(seeds)), uint64(trial))>>11) / (1 << 53)
			i, rest := locate(spans, float64(share*total))
			row, _ := locate(span(i), rest)
			candidates = append(candidates, int32(i*SpanRows+row))
		}
	}
}

// locate lays weights end to end, and returns the one in which an offset falls, and the offset within it.
// It never returns a weight of zero.
func locate[F float32 | float64](weights []F, offset float64) (place int, rest float64) {
	for i, weight := range weights {
		if weight > 0 {
			place, rest = i, offset
			if offset -= float64(weight); offset < 0 {
				break
			}
		}
	}
	return place, rest
}
