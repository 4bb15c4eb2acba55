package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"podium/trainer/table"
)

const (
	summaryRows    = 500
	summaryColumns = 30
	summaryTargets = 20
)

// A Summary holds what a beeswarm plot shows: a dot for each of Rows rows in each of the columns that matter most.
type Summary struct {
	Rows    int             `json:"rows"`
	Columns []SummaryColumn `json:"columns"`
	// Targets is there for several targets. Columns is then the first one's.
	Targets []TargetSummary `json:"targets,omitempty"`
}

// A TargetSummary is a Summary's columns for one of several targets.
type TargetSummary struct {
	Target  string          `json:"target"`
	Columns []SummaryColumn `json:"columns"`
}

// A SummaryColumn has one entry for each row in each of its lists.
type SummaryColumn struct {
	Name    string     `json:"name"`
	Kind    table.Kind `json:"kind"`
	MeanAbs float64    `json:"mean_abs"`
	// SHAP is in units of the raw score. With several classes, it is the score of the row's predicted class.
	SHAP []float32 `json:"shap"`
	// Shade is the value's percentile, from 0 to 100, or -1 for a value that is missing or has no order.
	Shade  []int    `json:"shade"`
	Values []string `json:"values"`
}

// Summarize explains up to 500 evenly spaced rows of a table, and keeps the 30 columns that contribute most.
// It does so for up to 20 targets.
func (m *Model) Summarize(t *table.Table, threads int) (*Summary, error) {
	rows := make([]int32, min(t.Rows, summaryRows))
	for i := range rows {
		rows[i] = int32(i * t.Rows / len(rows))
	}
	sample, summary := t.Take(rows), &Summary{Rows: len(rows)}
	for _, part := range m.Each()[:min(len(m.Each()), summaryTargets)] {
		columns, err := part.summarize(sample, threads)
		if err != nil {
			return nil, err
		}
		summary.Targets = append(summary.Targets, TargetSummary{part.Target, columns})
	}
	if summary.Columns = summary.Targets[0].Columns; len(m.Parts) == 0 {
		summary.Targets = nil
	}
	return summary, nil
}

func (m *Model) summarize(sample *table.Table, threads int) ([]SummaryColumn, error) {
	c, err := m.SHAP(sample, threads)
	if err != nil {
		return nil, err
	}
	if sample, err = newPass(sample, threads).tableFor(&m.Members[0]); err != nil {
		return nil, err
	}
	outputs := make([]int, c.Rows)
	for row := range outputs {
		outputs[row] = c.leadingOutput(row)
	}
	columns := []SummaryColumn{}
	for i, name := range c.Columns {
		column := SummaryColumn{Name: name, SHAP: make([]float32, c.Rows)}
		for row, output := range outputs {
			value := c.Of(row, i)[output]
			column.SHAP[row] = float32(max(-math.MaxFloat32, min(value, math.MaxFloat32)))
			column.MeanAbs += math.Abs(value) / float64(c.Rows)
		}
		if column.MeanAbs > 0 {
			columns = append(columns, column)
		}
	}
	slices.SortStableFunc(columns, func(a, b SummaryColumn) int { return cmp.Compare(b.MeanAbs, a.MeanAbs) })
	columns = columns[:min(len(columns), summaryColumns)]
	for i := range columns {
		column := sample.Column(columns[i].Name)
		if start := m.baselineColumns(); column == nil && len(start) > 0 {
			column = sample.Column(start[len(start)-1])
		}
		if column == nil {
			return nil, fmt.Errorf("the table has no column %q, which the model needs", columns[i].Name)
		}
		columns[i].describe(column)
	}
	return columns, nil
}

func (s *SummaryColumn) describe(column *table.Column) {
	s.Kind = column.Kind
	hasRank := func(row int) bool { return column.Codes == nil && !column.Missing(row) }
	var sorted []float64
	for row := range s.SHAP {
		if hasRank(row) {
			sorted = append(sorted, column.Number(row))
		}
	}
	slices.Sort(sorted)
	for row := range s.SHAP {
		shade := -1
		if hasRank(row) {
			shade = percentile(sorted, column.Number(row))
		}
		s.Shade, s.Values = append(s.Shade, shade), append(s.Values, fmt.Sprintf("%.40s", column.String(row)))
	}
}

// percentile leaves ties out, so that the least value is always 0 and the greatest 100.
func percentile(sorted []float64, value float64) int {
	below := sort.SearchFloat64s(sorted, value)
	above := len(sorted) - sort.Search(len(sorted), func(i int) bool { return sorted[i] > value })
	if below+above == 0 {
		return 50
	}
	return 100 * below / (below + above)
}
