package model

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"podium/kernels/forest"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// Contributions are SHAP values: a row's raw score is Expected plus the sum of its columns' contributions.
type Contributions struct {
	// Columns ends with the baseline column, if there is one, which contributes its own value.
	Columns []string
	Rows    int
	// Expected holds each output's mean raw score over the training rows, without the baseline.
	Expected []float64
	// Values holds a value for each output, for each column, for each row.
	Values []float64

	// outputs names the classes or the targets, when there are several.
	outputs []string
}

// Of returns a column's contributions to each of a row's outputs.
func (c *Contributions) Of(row, column int) []float64 {
	outputs := len(c.Expected)
	return c.Values[(row*len(c.Columns)+column)*outputs:][:outputs]
}

// maxContributions keeps the values within 8 GiB.
const maxContributions = 1 << 30

// SHAP returns exact TreeSHAP values. They are found for the features that the trees split on, and each
// feature's then goes to the columns that it is made of. Several targets are an output each.
func (m *Model) SHAP(t *table.Table, threads int) (*Contributions, error) {
	if m.UsesNeighbors() {
		return nil, errors.New("SHAP values explain trees, and this model predicts by nearest neighbours")
	}
	names, places := m.sources()
	if start := m.Each()[0].baselineColumns(); len(start) == 1 && len(m.Parts) == 0 {
		names = append(names, start[0])
	} else if len(start) > 0 {
		names = append(names, "baseline")
	}
	spare := 0
	for _, member := range m.members() {
		spare = max(spare, len(member.compositeScores()))
	}
	if most := maxContributions / max((len(names)+spare)*m.Outputs(), 1); t.Rows > most {
		return nil, fmt.Errorf("this model's SHAP values fit in memory for at most %d rows, and the table has %d: explain it in parts", most, t.Rows)
	}
	c, p := &Contributions{Columns: names, Rows: t.Rows, outputs: m.Classes}, newPass(t, threads)
	if len(m.Parts) > 0 {
		c.outputs = m.Targets()
	}
	var targets []metric.Predictions
	for _, part := range m.Each() {
		e := forest.NewExplanation(t.Rows, len(names)+spare, part.Outputs())
		values, err := part.explain(p, e, places, len(names))
		if err != nil {
			return nil, err
		}
		c.Expected, targets = append(c.Expected, e.Expected...), append(targets, metric.Predictions{Values: values})
	}
	c.Values = metric.SideBySide(targets).Values
	return c, nil
}

// explain returns one target's values for so many columns, of which a baseline is the last.
func (m *Model) explain(p *pass, e *forest.Explanation, places map[string]int, columns int) ([]float64, error) {
	var baseline meanBaseline
	for _, member := range m.compile(p.threads) {
		t, err := p.tableFor(&member.Member)
		if err == nil {
			err = baseline.add(m, t)
		}
		if err == nil {
			err = member.explain(e, t, places, 1/float64(len(m.Members)), p.threads)
		}
		if err != nil {
			return nil, err
		}
	}
	values := e.Values[:0]
	for row := range p.table.Rows {
		values = append(values, e.Values[row*e.Accounts*e.Outputs:][:columns*e.Outputs]...)
		if baseline.values != nil {
			copy(values[len(values)-e.Outputs:], baseline.values[row*e.Outputs:])
		}
	}
	return values, nil
}

// WriteCSV writes the ids, unless they are nil, and then for each output a shap_COLUMN for every column and
// expected_value. With several outputs, those names end in _CLASS or _TARGET.
func (c *Contributions) WriteCSV(w io.Writer, ids *table.Column) error {
	out := csv.NewWriter(w)
	var record []string
	if ids != nil {
		record = append(record, ids.Name)
	}
	start := len(record)
	for output := range c.Expected {
		suffix := ""
		if len(c.Expected) > 1 {
			suffix = "_" + c.outputs[output]
		}
		for _, column := range c.Columns {
			record = append(record, "shap_"+column+suffix)
		}
		record = append(record, "expected_value"+suffix)
	}
	err := out.Write(record)
	for row := 0; row < c.Rows && err == nil; row++ {
		if record = record[:start]; ids != nil {
			record[0] = ids.String(row)
		}
		for output, expected := range c.Expected {
			for column := range c.Columns {
				record = append(record, formatFloat(c.Of(row, column)[output]))
			}
			record = append(record, formatFloat(expected))
		}
		err = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

func formatFloat(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// leadingOutput returns the output with a row's highest raw score.
func (c *Contributions) leadingOutput(row int) int {
	scores := slices.Clone(c.Expected)
	for column := range c.Columns {
		for output, value := range c.Of(row, column) {
			scores[output] += value
		}
	}
	return slices.Index(scores, slices.Max(scores))
}
