package trainer

import (
	"errors"
	"fmt"
	"slices"

	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/table"
)

// CheckParams returns what a fit would refuse in some parameters, as far as that shows without the rows.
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

// Check returns what Fit would refuse in some parameters.
func (d *Dataset) Check(p params.Params) error {
	_, err := d.newSetting(p)
	return err
}

// A setting is what parameters ask of a dataset's columns, before any rows are chosen.
type setting struct {
	// target is transformed, and weights leave out class weights.
	target, weights, baseline []float64
	columns                   []string
	constraints               constraints
}

func (d *Dataset) newSetting(p params.Params) (*setting, error) {
	if err := CheckParams(p, d.Task, d.Classes, d.Table.Names()); err != nil {
		return nil, err
	}
	s := &setting{columns: slices.Clone(d.candidates)}
	var errs [4]error
	for _, name := range []string{p.WeightColumn, p.BaselineColumn} {
		if column := d.Table.Column(name); name != "" && column.Name == d.target {
			return nil, fmt.Errorf("the target %q cannot also be the weight or the baseline", name)
		} else if name != "" {
			s.columns = slices.DeleteFunc(s.columns, func(other string) bool { return other == column.Name })
		}
	}
	s.weights, errs[0] = d.numbers("weight_column", p.WeightColumn, 0)
	s.baseline, errs[1] = d.numbers("baseline_column", p.BaselineColumn, -1e300)
	s.target, errs[2] = d.transformedTarget(p)
	// Positions count the columns that could be features, as they do for the peers.
	s.constraints, errs[3] = d.newConstraints(p, s.columns)
	s.columns = slices.DeleteFunc(s.columns, func(name string) bool { return s.constraints.ignored[name] })
	return s, errors.Join(errs[:]...)
}
