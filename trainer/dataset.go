// Package trainer turns a table and parameters into a model and predictions.
package trainer

import (
	"fmt"
	"slices"

	"podium/trainer/features"
	"podium/trainer/folds"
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
	// Extra, if set, has more labelled rows, which fits train on and never validate on. It may lack features.
	Extra *table.Table
}

// A Dataset is a table ready for fits, which share its borders and bins. It is safe for concurrent use.
type Dataset struct {
	Table   *table.Table
	Task    metric.Task
	Targets []string
	// Classes are the first target's.
	Classes []string
	// Target holds each row's value, or its place in Classes. With several targets, a row has one for each.
	Target []float64
	Metric metric.Metric

	id string
	// candidates are the columns that a fit may take as features, and outcomes those that are unknown at prediction.
	candidates, outcomes []string
	// allTargets are those of the whole, and classes holds those of each of Targets.
	allTargets []string
	classes    [][]string
	// ownRows counts the rows that come before any extra or pseudo-labelled ones.
	ownRows int
	source  *features.Source
	recipes *recipeCache
	// extended is the dataset with its extra rows, or nil without any.
	extended *Dataset
}

// NewDataset checks the targets. The table must not change afterwards.
func NewDataset(t *table.Table, spec Spec) (*Dataset, error) {
	d, leftOut := &Dataset{Task: spec.Task, id: spec.ID, ownRows: t.Rows}, map[*table.Column]bool{}
	if len(spec.Targets) == 0 {
		spec.Targets = []string{spec.Target}
	}
	for _, name := range spec.Targets {
		target := t.Column(name)
		switch {
		case target == nil:
			return nil, noColumn("the target", name, t.Names())
		case leftOut[target]:
			return nil, fmt.Errorf("the target %q is named twice", name)
		}
		d.Targets, leftOut[target] = append(d.Targets, target.Name), true
	}
	d.allTargets = d.Targets
	if err := d.chooseTask(t, spec.Metric); err != nil {
		return nil, err
	}
	for _, name := range spec.Ignore {
		leftOut[t.Column(name)] = true
	}
	id := t.Column(spec.ID)
	for _, column := range t.Columns {
		switch {
		case spec.ID != "" && column == id:
			d.id = id.Name
		case leftOut[column]:
			d.outcomes = append(d.outcomes, column.Name)
		default:
			d.candidates = append(d.candidates, column.Name)
		}
	}
	err := d.setTable(t)
	if err == nil && spec.Extra != nil {
		d.extended, err = d.withExtraRows(spec.Extra)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Dataset) setTable(t *table.Table) (err error) {
	d.Table, d.source, d.recipes = t, features.NewSource(t), new(recipeCache)
	if d.Target, d.classes, err = metric.EncodeAll(t, d.Targets, d.Task); err == nil {
		d.Classes = d.classes[0]
	}
	return err
}

// Each returns a dataset for each target. They share their bins, and none has another's target as a feature.
func (d *Dataset) Each() []*Dataset {
	each := make([]*Dataset, len(d.Targets))
	for i := range each {
		each[i] = d.only(i)
	}
	return each
}

func (d *Dataset) only(target int) *Dataset {
	one := *d
	one.Targets, one.classes, one.Classes = d.Targets[target:][:1], d.classes[target:][:1], d.classes[target]
	one.Target = metric.Column(d.Target, len(d.Targets), target)
	if d.extended != nil {
		one.extended = d.extended.only(target)
	}
	return &one
}

// Truth returns what some rows' predictions should be.
func (d *Dataset) Truth(rows []int32) []float64 { return metric.Pick(d.Target, len(d.Targets), rows) }

// Folds divides the rows by a scheme. Several targets are stratified by the first.
func (d *Dataset) Folds(scheme folds.Scheme) ([]folds.Split, error) {
	return folds.Make(scheme, d.Table, d.Task, d.only(0).Target)
}

// Holdout validates on a stratified share of the rows, which may be 0.
func (d *Dataset) Holdout(share float64, seed int64) (folds.Split, error) {
	return folds.Holdout(share, seed, d.Task, d.only(0).Target)
}

func (d *Dataset) chooseTask(t *table.Table, metricName string) (err error) {
	inferred := d.Task == ""
	if inferred {
		d.Task = metric.InferSharedTask(t, d.Targets)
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
		if inferred && t.Column(d.Targets[0]).Kind == table.Numeric && d.Metric.Suits(task) {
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
