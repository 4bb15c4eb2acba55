package boost

import (
	"slices"

	"podium/kernels/parallel"
)

// mean returns the weighted mean of a value over the training rows.
func (p *preparation) mean(value func(row int) float64) float64 {
	weights := p.problem.Weight
	return p.sum(0, p.TrainRows, func(row int) float64 { return float64(float64(weights[row]) * value(row)) }) /
		p.sum(0, p.TrainRows, func(row int) float64 { return float64(weights[row]) })
}

// quantile returns the weighted quantile of a value, over evenly spaced training rows if there are many.
func (p *preparation) quantile(value func(row int) float64, share float64) float64 {
	const mostRows = 1 << 17
	var points [][2]float64 // value and weight
	total := 0.0
	for row := 0; row < p.TrainRows; row += p.TrainRows/mostRows + 1 {
		points = append(points, [2]float64{value(row), float64(p.problem.Weight[row])})
		total += float64(p.problem.Weight[row])
	}
	slices.SortFunc(points, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
	left := float64(total * share)
	for i, point := range points[:len(points)-1] {
		if left -= point[1]; left < 0 {
			return point[0]
		} else if left == 0 {
			return (point[0] + points[i+1][0]) / 2
		}
	}
	return points[len(points)-1][0]
}

// sums returns n sums, to which add contributes a span of rows at a time.
func (p *preparation) sums(first, end, n int, add func(sums []float64, first, end int)) []float64 {
	parts := make([][]float64, (end-first)/parallel.SpanRows+1)
	parallel.Spans(p.threads, end-first, func(from, to int) {
		part := make([]float64, n, n+16) // the spare room keeps threads off each other's cache lines
		add(part, first+from, first+to)
		parts[from/parallel.SpanRows] = part
	})
	totals := make([]float64, n)
	for _, part := range parts {
		for i, sum := range part {
			totals[i] += sum
		}
	}
	return totals
}

func (p *preparation) sum(first, end int, value func(row int) float64) float64 {
	return p.sums(first, end, 1, func(sums []float64, first, end int) {
		for row := first; row < end; row++ {
			sums[0] += value(row)
		}
	})[0]
}
