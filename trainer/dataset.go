// Package trainer turns a table and parameters into a model and predictions.
package trainer

import (
	"fmt"
	"math"
	"slices"

	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// A Spec says what to learn from a table.
type Spec struct {
	// Target and ID name columns. The table need not have the id, which only labels predictions.
	Target, ID string
	// Targets names several targets, in place of Target.
	Targets []string
	// Task is inferred, and Metric is the task's default, when empty.
	Task   metric.Task
	Metric string
	// Ignore lists columns that are not features.
	Ignore []string
}

// A Dataset is a table ready for fits, which share its borders and bins. It is safe for concurrent use.
type Dataset struct {
	Table   *table.Table
	Task    metric.Task
	Classes []string
	// Target holds each row's value, or its place in Classes.
	Target []float64
	Metric metric.Metric

	target, id string
	// candidates are the columns that a fit may take as features.
	candidates []string
	source     *features.Source
}

// NewDataset checks the target. The table must not change afterwards.
func NewDataset(t *table.Table, spec Spec) (*Dataset, error) {
	if len(spec.Targets) > 0 {
		spec.Target = spec.Targets[0]
	}
	target := t.Column(spec.Target)
	if target == nil {
		return nil, noColumn("the target", spec.Target, t.Names())
	}
	d := &Dataset{Table: t, Task: spec.Task, target: target.Name, id: spec.ID, source: features.NewSource(t)}
	if err := d.chooseTask(target, spec.Metric); err != nil {
		return nil, err
	}
	var err error
	if d.Target, d.Classes, err = metric.Encode(target, d.Task); err != nil {
		return nil, err
	}

	leftOut := map[*table.Column]bool{target: true}
	for _, name := range spec.Ignore {
		leftOut[t.Column(name)] = true
	}
	if id := t.Column(spec.ID); spec.ID != "" && id != nil {
		leftOut[id], d.id = true, id.Name
	}
	for _, column := range t.Columns {
		if !leftOut[column] {
			d.candidates = append(d.candidates, column.Name)
		}
	}
	return d, nil
}

func (d *Dataset) chooseTask(target *table.Column, metricName string) (err error) {
	inferred := d.Task == ""
	if inferred {
		d.Task = metric.InferTask(target)
	}
	if metricName == "" {
		d.Metric = metric.Default(d.Task)
		return nil
	}
	if d.Metric, err = metric.Lookup(metricName); err != nil || d.Metric.Suits(d.Task) {
		return err
	}
	// Numbers can be amounts or classes, and the metric says which.
	for _, task := range []metric.Task{metric.Regression, metric.Multiclass} {
		if inferred && target.Kind == table.Numeric && d.Metric.Suits(task) {
			d.Task = task
			return nil
		}
	}
	return fmt.Errorf("the metric %s does not suit a %s task", d.Metric.Name, d.Task)
}

func noColumn(role, name string, names []string) error {
	const shown = 12
	if len(names) > shown {
		names = append(slices.Clone(names[:shown]), "…")
	}
	return fmt.Errorf("there is no column %q for %s; the columns are %q", name, role, names)
}

// numbers returns a column that must have a finite number in every row, or nil if no column is named.
func (d *Dataset) numbers(parameter, name string, least float64) ([]float64, error) {
	if name == "" {
		return nil, nil
	}
	column := d.Table.Column(name)
	if column.Kind != table.Numeric {
		return nil, fmt.Errorf("%s %q is %s, not numeric", parameter, name, column.Kind)
	}
	values := make([]float64, d.Table.Rows)
	for row := range values {
		switch values[row] = column.Number(row); {
		case math.IsNaN(values[row]) || math.IsInf(values[row], 0):
			return nil, fmt.Errorf("row %d has no finite number in %s %q", row+1, parameter, name)
		case values[row] < least:
			return nil, fmt.Errorf("row %d has %v in %s %q, which cannot be below %v", row+1, values[row], parameter, name, least)
		}
	}
	return values, nil
}
