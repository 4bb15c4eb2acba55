package model

import (
	"fmt"
	"math"
	"slices"

	"podium/trainer/join"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// Files says where the files are that a model may need beside the table to predict.
type Files struct {
	// Side returns the path of a side table that training joined.
	Side func(name string) (string, error)
	// Run returns the path of another run's predictions for the table, as Podium wrote them.
	Run func(run int64) (string, error)
}

// Read reads a raw table to predict. It joins the side tables and adds the other runs' predictions
// that the model needs, unless the table has those columns already.
func (m *Model) Read(path string, threads int, files Files) (*table.Table, error) {
	options := m.ReadOptions()
	options.Threads = threads
	var plan join.Plan
	if m.Plan != nil {
		header, err := table.Header(path, "")
		if err != nil {
			return nil, err
		}
		if plan = *m.Plan; !m.needsJoins(header, options) {
			plan.Steps = nil
		}
	}
	t, err := plan.Read(path, options, files.Side)
	if err != nil {
		return nil, err
	}
	for _, run := range m.Runs {
		lacks := func(name string) bool { return options.Kinds[name] != "" && t.Column(name) == nil }
		if !slices.ContainsFunc(m.runColumns(run), lacks) {
			continue
		}
		path, err := files.Run(run)
		if err != nil {
			return nil, err
		}
		predictions, err := m.readPredictions(path, t)
		if err != nil {
			return nil, err
		}
		t.Columns = WithPredictions(t, m.runColumns(run), predictions, nil).Columns
	}
	return t, nil
}

func (m *Model) needsJoins(header []string, options table.Options) bool {
	known := slices.Clone(header)
	for _, name := range header {
		known = append(known, m.Plan.Renames[name])
	}
	for _, run := range m.Runs {
		known = append(known, m.runColumns(run)...)
	}
	for name := range options.Kinds {
		if table.Find(known, name) < 0 {
			return true
		}
	}
	return false
}

// readPredictions returns a file's predictions for a table's rows: by id if both have one, and otherwise in order.
func (m *Model) readPredictions(path string, t *table.Table) (p metric.Predictions, err error) {
	file, err := table.Read(path, table.Options{Verbatim: []string{m.ID}})
	if err != nil {
		return p, err
	}
	if wanted, have := t.Column(m.ID), file.Column(m.ID); wanted != nil && have != nil {
		rows, err := submission.MatchRows(wanted, have, "the table", path)
		if err != nil {
			return p, err
		}
		file = file.Take(rows)
	} else if file.Rows != t.Rows {
		return p, fmt.Errorf("%s has %d rows and the table has %d, and there is no id to match them by", path, file.Rows, t.Rows)
	}
	var columns []metric.Predictions
	for _, name := range m.Layout().Columns {
		column, values := file.Column(name), make([]float64, t.Rows)
		if column == nil {
			return p, fmt.Errorf("%s has no column %q: it should be what podium predict writes, or a run's test file", path, name)
		}
		for row := range values {
			if values[row] = column.Number(row); math.IsNaN(values[row]) {
				return p, fmt.Errorf("%s has %q in column %q, where a value or a probability should be", path, column.String(row), name)
			}
		}
		columns = append(columns, metric.Predictions{Width: 1, Values: values})
	}
	return metric.SideBySide(columns), nil
}
