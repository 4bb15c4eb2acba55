package params

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// dependents lists the parameters that only matter under certain values of a choice.
var dependents = []struct {
	parameters []string
	choice     string
	values     []string
}{
	{names("drop_rate skip_drop max_drop"), "boosting_type", []string{DART}},
	{names("quantile_alpha"), "loss_function", []string{Quantile}},
	{names("huber_delta"), "loss_function", []string{Huber}},
	{names("tweedie_variance_power"), "loss_function", []string{Tweedie}},
	{names("bagging_temperature"), "bootstrap_type", []string{Bayesian}},
}

// imply makes the choices that other settings take for granted, unless the user has made them.
func (r *reader) imply() {
	choose := func(choice, value, because string) {
		if !r.given[choice] {
			r.field(byName[choice]).SetString(value)
			r.given[choice], r.source[choice] = true, r.source[because]
			r.notice("%s selects %s %s", r.source[because], choice, value)
		}
	}
	for _, d := range table {
		if d.Trainer == KNN && r.changed(d.Name) {
			choose("trainer", KNN, d.Name)
		}
	}
	switch {
	case r.Trainer != Boosting:
	case r.given["depth"] && r.source["depth"] != "depth" && (r.Depth == 0 || r.Depth > maxLevelDepth):
		choose("grow_policy", Lossguide, "depth")
	case r.MaxLeaves > 0 && r.dialect == xgboost:
		choose("grow_policy", Depthwise, "max_leaves")
	case r.MaxLeaves > 0:
		choose("grow_policy", Lossguide, "max_leaves")
	}
	// LightGBM and XGBoost keep every row until subsample says otherwise.
	if r.given["bootstrap_type"] && r.source["bootstrap_type"] != "bootstrap_type" && !r.given["subsample"] {
		r.Subsample = 1
	}
	if r.changed("bagging_temperature") {
		choose("bootstrap_type", Bayesian, "bagging_temperature")
	}
}

// contradiction returns the first combination that cannot be honoured. A parameter at its default
// contradicts nothing, so that a form or a peer's get_params may send them all.
func (r *reader) contradiction() error {
	for _, d := range table {
		if !r.applies(d) && r.changed(d.Name) {
			return fmt.Errorf("%s has no effect unless trainer is %s", r.source[d.Name], d.Trainer)
		}
	}
	for _, rule := range dependents {
		choice := r.field(byName[rule.choice]).String()
		for _, parameter := range rule.parameters {
			if r.changed(parameter) && !slices.Contains(rule.values, choice) {
				return fmt.Errorf("%s has no effect unless %s is %s", r.source[parameter], rule.choice, strings.Join(rule.values, " or "))
			}
		}
	}
	for _, check := range []func() error{r.checkShape, r.checkSampling, r.checkTarget, r.checkRuns} {
		if err := check(); err != nil {
			return err
		}
	}
	for _, direction := range r.MonotoneConstraints.numbers() {
		if direction != math.Trunc(direction) {
			return fmt.Errorf("%s must be -1, 0 or 1, not %v", r.source["monotone_constraints"], direction)
		}
	}
	return nil
}

func (r *reader) checkShape() error {
	depth, leaves := r.source["depth"], r.source["max_leaves"]
	unlimitedDepth := r.given["depth"] && r.Depth == 0
	switch {
	case r.MaxLeaves == 1:
		return fmt.Errorf("%s must be at least 2, or 0 for no limit", leaves)
	case r.GrowPolicy != Lossguide && (unlimitedDepth || r.Depth > maxLevelDepth):
		return fmt.Errorf("%s must be from 1 to %d for grow_policy %s; Lossguide grows deeper trees", depth, maxLevelDepth, r.GrowPolicy)
	case r.GrowPolicy == SymmetricTree && r.MaxLeaves > 0 && (r.Depth == 0 || r.MaxLeaves < 1<<r.Depth):
		return fmt.Errorf("%s cannot limit a SymmetricTree: set depth instead, or grow_policy Lossguide or Depthwise", leaves)
	}
	return nil
}

func (r *reader) checkSampling() error {
	if r.given["subsample"] && r.Subsample < 1 && (r.BootstrapType == NoBootstrap || r.BootstrapType == Bayesian) {
		return fmt.Errorf("%s needs bootstrap_type Bernoulli or MVS, but %s makes it %s", r.source["subsample"], r.source["bootstrap_type"], r.BootstrapType)
	}
	return nil
}

func (r *reader) checkTarget() error {
	var weights []string
	for _, parameter := range names("class_weights auto_class_weights scale_pos_weight") {
		if r.changed(parameter) {
			weights = append(weights, r.source[parameter])
		}
	}
	classifies := r.LossFunction == Logloss || r.LossFunction == MultiClass
	switch {
	case len(weights) > 1:
		return fmt.Errorf("%s each weight the classes: keep one", strings.Join(weights, " and "))
	case len(weights) > 0 && r.LossFunction != "" && !classifies:
		return fmt.Errorf("%s needs classes, but %s is a regression loss", weights[0], r.LossFunction)
	case !r.ClassWeights.Empty() && r.ClassWeights.ByName == nil && slices.Max(r.ClassWeights.InOrder) == 0:
		return fmt.Errorf("%s gives no class any weight", weights[0])
	case r.TargetTransform == Log1p && classifies:
		return fmt.Errorf("target_transform log1p needs a regression loss, not %s", r.LossFunction)
	case r.WeightColumn != "" && r.WeightColumn == r.BaselineColumn:
		return fmt.Errorf("%s and baseline_column name the same column", r.source["weight_column"])
	}
	return nil
}

func (r *reader) checkRuns() error {
	switch {
	case slices.ContainsFunc(r.FeatureRuns, func(id float64) bool { return id != math.Trunc(id) }):
		return fmt.Errorf("feature_runs must be the numbers of runs, not %s", show(r.FeatureRuns))
	case r.BaselineRun > 0 && r.BaselineColumn != "":
		return errors.New("baseline_run and baseline_column each give a baseline: keep one")
	case r.PseudoLabelWeight == 0 && r.changed("pseudo_label_confidence"):
		return errors.New("pseudo_label_confidence has no effect unless pseudo_label_weight is above 0")
	}
	return nil
}

// Runs lists the runs whose predictions the parameters use, each once and in ascending order.
func (p Params) Runs() []int64 {
	var ids []int64
	for _, id := range append(slices.Clip(p.FeatureRuns), float64(p.BaselineRun)) {
		if id > 0 {
			ids = append(ids, int64(id))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
