package leaderboard

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

const shownDisagreements = 20

// A Similarity says how alike some submissions are.
type Similarity struct {
	Measure       string         `json:"measure" enum:"correlation,rank_correlation,agreement" doc:"Agreement is the share of rows with the same label."`
	Matrix        [][]*float64   `json:"matrix" doc:"Null where a submission is constant."`
	Disagreements []Disagreement `json:"disagreements" doc:"The rows where they differ most, the worst first."`
}

// A Disagreement is one row of test.
type Disagreement struct {
	ID     string   `json:"id" doc:"The row's id, or its number from 1."`
	Column string   `json:"column" doc:"The column where they differ most."`
	Cells  []string `json:"cells" doc:"What each submission has there."`
}

// Compare measures submissions against each other, by rank if the metric only looks at order.
func Compare(expected submission.Expected, entries []*submission.Entry) Similarity {
	similarity := Similarity{Measure: "correlation"}
	alike, gap := correlation, func(values []float64) float64 { return floats.Max(values) - floats.Min(values) }
	// Each submission's cells, a column after another.
	cells := make([][]float64, len(entries))
	byRank := expected.Metric.ByRank()
	codes := map[string]float64{}
	for i, entry := range entries {
		for _, column := range entry.Columns {
			values := numbers(column, codes)
			if byRank && column.Codes == nil {
				similarity.Measure, values = "rank_correlation", metric.Ranks(values)
			}
			cells[i] = append(cells[i], values...)
		}
	}
	if expected.Layout.HoldsClasses() {
		similarity.Measure, alike, gap = "agreement", agreement, differingPairs
	}
	for i := range cells {
		similarity.Matrix = append(similarity.Matrix, make([]*float64, len(cells)))
		for j := range i + 1 {
			similarity.Matrix[i][j] = alike(cells[i], cells[j])
			similarity.Matrix[j][i] = similarity.Matrix[i][j]
		}
	}
	similarity.Disagreements = disagreements(expected, entries, cells, gap)
	return similarity
}

func disagreements(expected submission.Expected, entries []*submission.Entry, cells [][]float64, gap func([]float64) float64) (found []Disagreement) {
	gaps, columns, across := make([]float64, expected.Rows), make([]int, expected.Rows), make([]float64, len(cells))
	for cell := range cells[0] {
		for i := range cells {
			across[i] = cells[i][cell]
		}
		if row, size := cell%expected.Rows, gap(across); size > gaps[row] {
			gaps[row], columns[row] = size, cell/expected.Rows
		}
	}
	order := ascending(gaps)
	for _, row := range slices.Backward(order[max(0, len(order)-shownDisagreements):]) {
		if gaps[row] == 0 {
			break
		}
		one := Disagreement{ID: table.FormatNumber(float64(row + 1)), Column: expected.Layout.Columns[columns[row]]}
		if expected.IDs != nil {
			one.ID = expected.IDs.String(row)
		}
		for _, entry := range entries {
			one.Cells = append(one.Cells, entry.Columns[columns[row]].String(row))
		}
		found = append(found, one)
	}
	return found
}

// numbers returns a column's values, or for labels codes that it shares with other columns.
func numbers(column *table.Column, codes map[string]float64) []float64 {
	values := make([]float64, column.Len())
	for row := range values {
		if column.Codes == nil {
			values[row] = column.Number(row)
			continue
		}
		label := column.String(row)
		if _, known := codes[label]; !known {
			codes[label] = float64(len(codes))
		}
		values[row] = codes[label]
	}
	return values
}

func agreement(a, b []float64) *float64 {
	same := 0.0
	for i := range a {
		if a[i] == b[i] {
			same++
		}
	}
	return new(same / float64(len(a)))
}

func differingPairs(labels []float64) (pairs float64) {
	for i, label := range labels {
		for _, other := range labels[:i] {
			if label != other {
				pairs++
			}
		}
	}
	return pairs
}

func correlation(a, b []float64) *float64 {
	value := stat.Correlation(a, b, nil)
	if floats.Min(a) == floats.Max(a) || floats.Min(b) == floats.Max(b) || math.IsNaN(value) {
		return nil
	}
	return new(max(-1, min(value, 1)))
}

// RankCorrelation is Spearman's. It is nil for fewer than three pairs, or if either side is constant.
func RankCorrelation(a, b []float64) *float64 {
	if len(a) < 3 {
		return nil
	}
	return correlation(metric.Ranks(a), metric.Ranks(b))
}

func ascending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[a], values[b]), b-a) })
	return order
}
