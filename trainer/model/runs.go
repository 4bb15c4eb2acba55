package model

import (
	"fmt"
	"math"
	"slices"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// RunColumns names the columns that hold another run's predictions: run_12, or run_12_NAME for each
// class or each of several targets.
func RunColumns(run int64, targets []string, task metric.Task, classes []string) []string {
	names := Layout(targets, task, classes).Columns
	if len(names) == 1 {
		return []string{fmt.Sprintf("run_%d", run)}
	}
	columns := make([]string, len(names))
	for i, name := range names {
		columns[i] = fmt.Sprintf("run_%d_%s", run, name)
	}
	return columns
}

// WithPredictions returns a table that has predictions as columns of those names. They are for
// the listed rows, or for all if that is nil, and missing in the others.
func WithPredictions(t *table.Table, names []string, p metric.Predictions, rows []int32) *table.Table {
	columns := make([]*table.Column, len(names))
	for i, name := range names {
		values := metric.Column(p.Values, p.Width, i)
		if rows != nil {
			all := slices.Repeat([]float64{math.NaN()}, t.Rows)
			for place, row := range rows {
				all[row] = values[place]
			}
			values = all
		}
		columns[i] = &table.Column{Name: name, Kind: table.Numeric, Float64: values}
	}
	return WithColumns(t, columns)
}

func (m *Model) runColumns(run int64) []string {
	return RunColumns(run, m.Targets(), m.Task, m.Each()[0].Classes)
}
