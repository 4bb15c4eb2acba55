package trainer

import (
	"errors"
	"fmt"
	"slices"

	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/params"
	"podium/trainer/recipe"
	"podium/trainer/table"
)

// An Outline is what is known of a dataset without its rows.
type Outline struct {
	Task             metric.Task
	Targets, Classes []string
	Columns          []string
	// Kinds has those of the columns, as far as they are known.
	Kinds map[string]table.Kind
	// Outcomes lists the columns that are unknown at prediction, the targets among them.
	Outcomes []string
}

func (d *Dataset) outline() Outline {
	kinds := make(map[string]table.Kind, len(d.Table.Columns))
	for _, column := range d.Table.Columns {
		kinds[column.Name] = column.Kind
	}
	return Outline{Task: d.Task, Targets: d.allTargets, Classes: d.Classes, Columns: d.Table.Names(), Kinds: kinds, Outcomes: d.outcomes}
}

// RunColumns names the columns that hold a run's predictions.
func (o Outline) RunColumns(run int64) []string {
	return model.RunColumns(run, o.Targets, o.Task, o.Classes)
}

func (o Outline) schema(target string) recipe.Schema {
	kinds := make(map[string]table.Kind, len(o.Columns))
	for _, name := range o.Columns {
		kinds[name] = o.Kinds[name]
	}
	return recipe.Schema{Kinds: kinds, Target: target, Outcomes: o.Outcomes}
}

// Check returns what a fit would refuse in some parameters, as far as that shows without the rows.
func (o Outline) Check(p params.Params) error {
	switch {
	case len(o.Targets) > 1 && p.LossFunction == params.MultiClass:
		return errors.New("several binary targets take the loss_function Logloss, not MultiClass")
	case len(o.Targets) > 1 && p.BaselineColumn != "":
		return errors.New("baseline_column holds one score a row, and several targets need one each; use baseline_run")
	case p.PseudoLabelWeight > 0 && len(p.Runs()) > 0:
		return errors.New("pseudo-labels cannot be used with feature_runs or baseline_run: that run's predictions for test have seen every fold's targets")
	}
	for _, run := range p.Runs() {
		for _, name := range o.RunColumns(run) {
			if !slices.Contains(o.Columns, name) {
				return fmt.Errorf("there is no column %q for the predictions of run %d, which only a run on the server is given", name, run)
			}
		}
	}
	columns := o.Columns
	if p.Recipe != "" {
		steps, err := recipe.Parse(p.Recipe)
		if err == nil {
			err = steps.Check(o.schema(o.Targets[0]))
		}
		if err != nil {
			return fmt.Errorf("recipe: %w", err)
		}
		columns = slices.Concat(columns, steps.Names())
	}
	return CheckParams(p, o.Task, o.Classes, columns)
}

// CheckParams is the part of Outline.Check that is about one target and columns that exist.
func CheckParams(p params.Params, task metric.Task, classes, columns []string) error {
	classifies := p.LossFunction == params.Logloss || p.LossFunction == params.MultiClass
	weighsClasses := !p.ClassWeights.Empty() || p.AutoClassWeights != params.NoClassWeights || p.ScalePosWeight != 1
	manyOutputs := task == metric.Multiclass || p.LossFunction == params.MultiClass
	switch {
	case p.LossFunction != "" && classifies == (task == metric.Regression), p.LossFunction == params.Logloss && task == metric.Multiclass:
		return fmt.Errorf("loss_function %s does not suit a %s task", p.LossFunction, task)
	case task == metric.Regression && weighsClasses:
		return errors.New("class weights need classes, and this is a regression task; use weight_column")
	case task == metric.Multiclass && p.ScalePosWeight != 1:
		return errors.New("scale_pos_weight needs two classes; use class_weights")
	case task != metric.Regression && p.TargetTransform == params.Log1p:
		return fmt.Errorf("target_transform log1p needs a regression task, and this one is %s", task)
	case manyOutputs && p.BaselineColumn != "":
		return errors.New("baseline_column holds one score a row, and a multiclass model has one for each class")
	case manyOutputs && !p.MonotoneConstraints.Empty():
		return errors.New("monotone_constraints need one score a row, and a multiclass model has one for each class")
	case len(p.InteractionConstraints) > mostGroups:
		return fmt.Errorf("interaction_constraints has %d groups, and the most is %d", len(p.InteractionConstraints), mostGroups)
	}
	if _, err := p.ClassWeights.For(classes, 1); err != nil {
		return fmt.Errorf("class_weights: %w", err)
	}
	if p.EvalMetric != "" {
		if m, err := metric.Lookup(p.EvalMetric); err != nil || !m.Suits(task) {
			return fmt.Errorf("eval_metric %s does not suit a %s task", p.EvalMetric, task)
		}
	}
	for _, named := range [][2]string{{"weight_column", p.WeightColumn}, {"baseline_column", p.BaselineColumn}} {
		if named[1] != "" && table.Find(columns, named[1]) < 0 {
			return noColumn(named[0], named[1], columns)
		}
	}
	for _, group := range p.InteractionConstraints {
		if _, err := params.Locate(group, columns); err != nil {
			return fmt.Errorf("interaction_constraints: %w", err)
		}
	}
	if _, err := params.Locate(p.IgnoredFeatures, columns); err != nil {
		return fmt.Errorf("ignored_features: %w", err)
	}
	if _, err := p.MonotoneConstraints.For(columns, 0); err != nil && p.MonotoneConstraints.ByName != nil {
		return fmt.Errorf("monotone_constraints: %w", err)
	}
	return nil
}

// Check returns what Fit would refuse in some parameters, short of making a recipe's columns.
func (d *Dataset) Check(p params.Params) error {
	err := d.outline().Check(p)
	for target := 0; target < len(d.Targets) && err == nil && p.Recipe == ""; target++ {
		_, err = d.only(target).newSetting(p)
	}
	return err
}
