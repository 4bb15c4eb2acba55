package blend

import (
	"cmp"
	"slices"

	"podium/kernels"
	"podium/trainer/metric"
)

// A link is the scale on which predictions are added up. Both ways work in place, and decode takes one row.
type link struct {
	encode, decode func(values []float64)
}

// leastProbability keeps a candidate that is certain from outweighing all others on a log scale.
const leastProbability = 1e-7

func each(change func(float64) float64) func([]float64) {
	return func(values []float64) {
		for i, value := range values {
			values[i] = change(value)
		}
	}
}

func linkFor(method Method, problem Problem) link {
	logOf := func(p float64) float64 { return kernels.Log(max(p, leastProbability)) }
	switch {
	case method != Stacking && problem.Task != metric.Regression:
		// Weights add up to 1 only as far as rounding lets them.
		return link{func([]float64) {}, each(func(p float64) float64 { return min(p, 1) })}
	case problem.Task == metric.Binary:
		return link{
			each(func(p float64) float64 { return logOf(p) - logOf(1-p) }),
			each(func(logOdds float64) float64 { return 1 / (1 + kernels.Exp(-logOdds)) }),
		}
	case problem.Task == metric.Multiclass:
		return link{each(logOf), softmax}
	case method == Stacking && problem.Metric.Name == "rmsle":
		return link{
			each(func(value float64) float64 { return kernels.Log(1 + max(value, 0)) }),
			each(func(value float64) float64 { return kernels.Exp(value) - 1 }),
		}
	}
	return link{func([]float64) {}, func([]float64) {}}
}

func softmax(row []float64) {
	top := slices.Max(row)
	for class, score := range row {
		row[class] = kernels.Exp(score - top)
	}
	normalize(row)
}

// normalize scales values to add up to 1. If they are all 0, they become equal.
func normalize(values []float64) {
	var total float64
	for _, value := range values {
		total += value
	}
	for i := range values {
		if values[i] /= total; total == 0 {
			values[i] = 1 / float64(len(values))
		}
	}
}

// A rankScale is the link of a rank mean. A mean rank is read back from the candidates' average distribution.
// That keeps its order and makes it a value or a probability again, so that every metric applies.
type rankScale struct {
	width, candidates int
	// classes says that a row's values add up to 1.
	classes bool
	// sorted adds up the candidates' values by rank, a column at a time.
	sorted [][]float64
}

// encode replaces each column's values by their ranks from 0. Ties share their mean rank.
func (r *rankScale) encode(values []float64) {
	order := everyRow(len(values) / r.width)
	r.candidates++
	for column := range r.width {
		if r.candidates == 1 {
			r.sorted = append(r.sorted, make([]float64, len(order)))
		}
		cell := func(row int32) *float64 { return &values[int(row)*r.width+column] }
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(*cell(a), *cell(b)) })
		for start, end := 0, 0; start < len(order); start = end {
			value := *cell(order[start])
			for end = start + 1; end < len(order) && *cell(order[end]) == value; {
				end++
			}
			for rank := start; rank < end; rank++ {
				r.sorted[column][rank] += value
				*cell(order[rank]) = float64(start+end-1) / 2
			}
		}
	}
}

func (r *rankScale) decode(row []float64) {
	for column, rank := range row {
		sorted := r.sorted[column]
		below := min(int(rank), len(sorted)-1)
		gap := sorted[min(below+1, len(sorted)-1)] - sorted[below]
		row[column] = (sorted[below] + float64((rank-float64(below))*gap)) / float64(r.candidates)
	}
	if r.classes {
		normalize(row)
	}
}
