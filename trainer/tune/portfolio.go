package tune

import (
	"maps"
	"math"
	"slices"

	"podium/trainer/metric"
	"podium/trainer/params"
)

// A Table is what autopilot knows of a competition before any run.
type Table struct {
	Task                    metric.Task
	Rows, Classes           int
	Features                int
	Categoricals, Texts     int
	LeastTarget, MeanTarget float64
	GreatestTarget          float64
}

// settings are parameters by name. Numbers are float64, as they are once stored. A nil value unsets a parameter.
type settings = map[string]any

func changed(base, changes settings) settings {
	result := settings{}
	maps.Copy(result, base)
	maps.Copy(result, changes)
	maps.DeleteFunc(result, func(_ string, value any) bool { return value == nil })
	return result
}

func number(s settings, name string, usual float64) float64 {
	if value, ok := s[name].(float64); ok {
		return value
	}
	return usual
}

// levels is about how deep some settings' trees are.
func levels(s settings) float64 {
	if s["grow_policy"] == params.Lossguide {
		return math.Ceil(math.Log2(number(s, "max_leaves", 31))) + 1
	}
	return number(s, "depth", 6)
}

// plainFeatures leaves out the features that take long to make.
var plainFeatures = settings{"max_ctr_complexity": 1.0, "linear_features": false, "text_max_tokens": 100.0, "text_bigrams": false}

// A variation is a change to the best settings so far.
type variation struct {
	title   string
	suits   bool
	changes settings
}

func byLevel(policy string, depth float64) settings {
	return settings{"grow_policy": policy, "depth": depth, "max_leaves": nil}
}

func byLeaf(leaves float64) settings {
	return settings{"grow_policy": params.Lossguide, "depth": nil, "max_leaves": leaves}
}

// A model that goes on learning for slowLearning rounds is likelier to gain from larger trees than from smaller ones,
// if it has some 20 rows for each leaf at depth 8.
const (
	slowLearning      = 1500
	rowsForLargeTrees = 5000
)

// portfolio lists the variations on a leader, those likeliest to gain first, since time may end the list anywhere.
func (t Table) portfolio(leader, defaults Trial) []variation {
	depth, regression := levels(leader.Params), t.Task == metric.Regression
	hungry := t.Rows >= rowsForLargeTrees && (defaults.Cost.Rounds > slowLearning || usedEveryRound(defaults))
	// Amounts and counts: never negative, and with a long tail upwards.
	skewed := regression && t.LeastTarget >= 0 && t.MeanTarget-t.LeastTarget < (t.GreatestTarget-t.LeastTarget)/3
	depthwise := variation{"depthwise trees of depth 8", true, byLevel(params.Depthwise, 8)}
	shallow := variation{"symmetric trees of depth 4", true, byLevel(params.SymmetricTree, 4)}
	first, second := shallow, depthwise
	if hungry {
		first, second = depthwise, shallow
	}
	return slices.DeleteFunc([]variation{
		{"Poisson loss", skewed, settings{"loss_function": params.Poisson, "target_transform": nil}},
		first,
		{"one-hot for small categories", t.Categoricals > 0, settings{"one_hot_max_size": 16.0}},
		{"a third of the features a level", true, settings{"rsm": 0.3}},
		{"log target", skewed, settings{"loss_function": nil, "target_transform": params.Log1p}},
		{"symmetric trees of depth 8", hungry || depth >= 8, byLevel(params.SymmetricTree, 8)},
		{"light regularisation", hungry, settings{"l2_leaf_reg": 0.1}},
		{"noisy splits", true, settings{"random_strength": 4.0}},
		{"no linear features", t.Categoricals+t.Texts > 0, settings{"linear_features": false}},
		{"trees of 63 leaves", hungry, byLeaf(63)},
		{"trees of 12 leaves", !hungry, byLeaf(12)},
		{"no category combinations", t.Categoricals > 1, settings{"max_ctr_complexity": 1.0}},
		second,
		{"a tree per class", t.Task == metric.Multiclass, settings{"multi_strategy": params.OneOutputPerTree}},
		{"Huber loss", regression, settings{"loss_function": params.Huber, "target_transform": nil}},
		{"depthwise trees of depth 10", depth >= 8, byLevel(params.Depthwise, 10)},
		{"depthwise trees of depth 3", depth <= 5, byLevel(params.Depthwise, 3)},
		{"depthwise trees of depth 6", depth > 5, byLevel(params.Depthwise, 6)},
		{"heavy regularisation", true, settings{"l2_leaf_reg": 20.0}},
		{"exact splits", true, settings{"random_strength": 0.0}},
	}, func(v variation) bool { return !v.suits })
}

// tuningSpace is the parameter table's ranges for regularisation and sampling, and tree sizes near the given ones.
func tuningSpace(around settings) Space {
	depth := levels(around)
	size := Dimension{Name: "depth", Min: new(max(depth-2, 3)), Max: new(min(depth+1, 10))}
	if around["grow_policy"] == params.Lossguide {
		leaves := number(around, "max_leaves", 31)
		size = Dimension{Name: "max_leaves", Min: new(math.Ceil(leaves / 3)), Max: new(leaves * 2), Log: true}
	}
	space, err := Space{size, {Name: "l2_leaf_reg"}, {Name: "random_strength"}, {Name: "rsm"}, {Name: "subsample"}, {Name: "min_data_in_leaf"}}.Complete()
	if err != nil {
		panic(err)
	}
	return space
}
