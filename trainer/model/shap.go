package model

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"podium/kernels/forest"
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

	// classes names the outputs when there are several.
	classes []string
}

// Of returns a column's contributions to each of a row's outputs.
func (c *Contributions) Of(row, column int) []float64 {
	outputs := len(c.Expected)
	return c.Values[(row*len(c.Columns)+column)*outputs:][:outputs]
}

// maxContributions keeps the values within 8 GiB.
const maxContributions = 1 << 30

// SHAP returns exact TreeSHAP values. They are found for the features that the trees split on, and each
// feature's then goes to the columns that it is made of.
func (m *Model) SHAP(t *table.Table, threads int) (*Contributions, error) {
	baseline, err := m.baseline(t)
	if err != nil {
		return nil, err
	}
	names, places := m.sources()
	if baseline != nil {
		names = append(names, m.Baseline)
	}
	members, spare := m.compile(threads), 0
	for _, member := range members {
		spare = max(spare, len(member.compositeScores()))
	}
	if most := maxContributions / max((len(names)+spare)*m.Outputs(), 1); t.Rows > most {
		return nil, fmt.Errorf("this model's SHAP values fit in memory for at most %d rows, and the table has %d: explain it in parts", most, t.Rows)
	}
	e := forest.NewExplanation(t.Rows, len(names)+spare, m.Outputs())
	for _, member := range members {
		if err := member.explain(e, t, places, 1/float64(len(members)), threads); err != nil {
			return nil, err
		}
	}
	c := &Contributions{Columns: names, Rows: t.Rows, Expected: e.Expected, Values: e.Values[:0], classes: m.Classes}
	for row := range t.Rows {
		c.Values = append(c.Values, e.Values[row*e.Accounts*e.Outputs:][:len(names)*e.Outputs]...)
	}
	for row, value := range baseline {
		for output := range c.Expected {
			c.Of(row, len(names)-1)[output] = value
		}
	}
	return c, nil
}

// WriteCSV writes the ids, unless they are nil, and then for each output a shap_COLUMN for every column and
// expected_value. With several outputs, those names end in _CLASS.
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
			suffix = "_" + c.classes[output]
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
