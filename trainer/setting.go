package trainer

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/trainer/model"
	"podium/trainer/params"
	"podium/trainer/table"
)

var links = map[string]model.Link{
	params.Logloss: model.Logistic, params.MultiClass: model.Softmax,
	params.Poisson: model.Exponential, params.Tweedie: model.Exponential,
}

// A setting is what parameters ask of the columns of a dataset with one target, before any rows are chosen.
type setting struct {
	// target is transformed, and weights leave out class weights.
	target, weights, baseline []float64
	columns                   []string
	constraints               constraints
	// model has no members yet.
	model *model.Model
}

func (d *Dataset) newSetting(p params.Params) (*setting, error) {
	// Several targets may spell their classes differently.
	if _, err := p.ClassWeights.For(d.Classes, 1); err != nil {
		return nil, fmt.Errorf("class_weights: %w", err)
	}
	s := new(setting)
	var errs [4]error
	s.columns, errs[0] = d.featureColumns(p)
	s.weights, errs[1] = d.weights(p.WeightColumn)
	s.target, errs[2] = d.transformedTarget(p)
	// Positions count the columns that could be features, as they do for the peers.
	s.constraints, errs[3] = d.newConstraints(p, s.columns)
	s.columns = slices.DeleteFunc(s.columns, func(name string) bool { return s.constraints.ignored[name] })
	if errs[0] != nil {
		return nil, errs[0]
	}
	s.model = d.newModel(p, s.columns)
	s.baseline, errs[0] = s.model.BaselineOf(d.Table)
	return s, errors.Join(errs[:]...)
}

// featureColumns returns the candidates without those that have another role.
func (d *Dataset) featureColumns(p params.Params) ([]string, error) {
	var others []string
	if p.BaselineRun > 0 && !slices.Contains(p.FeatureRuns, float64(p.BaselineRun)) {
		others = d.runColumns(int64(p.BaselineRun))
	}
	for _, name := range []string{p.WeightColumn, p.BaselineColumn} {
		switch column := d.Table.Column(name); {
		case name == "" || column == nil:
		case slices.Contains(d.allTargets, column.Name):
			return nil, fmt.Errorf("the target %q cannot also be the weight or the baseline", name)
		case column.Kind != table.Numeric:
			return nil, fmt.Errorf("the weight or baseline %q is %s, not numeric", name, column.Kind)
		default:
			others = append(others, column.Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(d.candidates), func(name string) bool { return slices.Contains(others, name) }), nil
}

func (d *Dataset) runColumns(run int64) []string {
	return model.RunColumns(run, d.allTargets, d.Task, d.Classes)
}

func (d *Dataset) newModel(p params.Params, columns []string) *model.Model {
	d.resolveLoss(&p)
	m := &model.Model{
		Task: d.Task, Target: d.Targets[0], ID: d.id, Classes: d.Classes, Columns: columns,
		Link: model.Identity, Log1p: p.TargetTransform == params.Log1p,
	}
	if link, ok := links[p.LossFunction]; ok && p.Trainer != params.KNN {
		m.Link = link
	}
	if p.BaselineColumn != "" {
		m.Baseline = d.Table.Column(p.BaselineColumn).Name
	}
	if p.BaselineRun > 0 {
		if m.StartsFrom = d.runColumns(int64(p.BaselineRun)); len(d.allTargets) > 1 {
			m.StartsFrom = m.StartsFrom[slices.Index(d.allTargets, m.Target):][:1]
		}
	}
	return m
}

// weights returns the column of weights, or nil if none is named. An added row without one gets the mean.
func (d *Dataset) weights(name string) ([]float64, error) {
	if name == "" {
		return nil, nil
	}
	column, weights, sum := d.Table.Column(name), make([]float64, d.Table.Rows), 0.0
	for row := range weights {
		switch weights[row] = column.Number(row); {
		case row >= d.ownRows && math.IsNaN(weights[row]):
			weights[row] = sum / float64(d.ownRows)
		case math.IsNaN(weights[row]) || math.IsInf(weights[row], 0):
			return nil, fmt.Errorf("%s has no finite number in weight_column %q", d.rowName(row), name)
		case weights[row] < 0:
			return nil, fmt.Errorf("%s has %v in weight_column %q, which cannot be below 0", d.rowName(row), weights[row], name)
		case row < d.ownRows:
			sum += weights[row]
		}
	}
	return weights, nil
}

// checkBaseline makes sure that some rows have one.
func (d *Dataset) checkBaseline(s *setting, p *params.Params, rows []int32) error {
	if s.baseline == nil {
		return nil
	}
	lacking := slices.IndexFunc(rows, func(row int32) bool { return math.IsNaN(s.baseline[int(row)*s.model.Outputs()]) })
	if lacking < 0 {
		return nil
	}
	row, what, advice := int(rows[lacking]), fmt.Sprintf("finite number in baseline_column %q", p.BaselineColumn), ""
	if p.BaselineRun > 0 {
		what, advice = fmt.Sprintf("prediction of run %d to start from", p.BaselineRun), ", as no fold validates it; use feature_runs"
	}
	if row >= d.ownRows {
		advice = "; set extra_weight and pseudo_label_weight to 0 to leave such rows out"
	}
	return fmt.Errorf("%s has no %s%s", d.rowName(row), what, advice)
}

// rowName points a user at a row.
func (d *Dataset) rowName(row int) string {
	if row >= d.ownRows {
		return fmt.Sprintf("extra row %d", row-d.ownRows+1)
	}
	return fmt.Sprintf("row %d", row+1)
}
