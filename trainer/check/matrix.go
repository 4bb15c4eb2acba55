package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"podium/kernels"
	"podium/trainer/params"
)

// The groups of cases, in order.
const (
	tasksGroup      = "each task and tree shape, with missing values, categories, sampling and 1 to 65535 borders"
	parametersGroup = "every parameter, choice and loss"
	randomGroup     = "random settings, from one row or column to depth 12 and 100 classes"
)

const randomCases = 200

// Matrix returns the cases to compare.
func Matrix() []Case {
	cases := taskCases()
	for _, v := range variations {
		cases = append(cases, newCase(parametersGroup, v.shape(), v.needs, settings{v.parameter: v.value}))
	}
	for i := range randomCases {
		cases = append(cases, randomCase(i))
	}
	return cases
}

func newCase(group string, s shape, layers ...settings) Case {
	all := settings{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	var words []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		words = append(words, fmt.Sprintf("%s=%v", name, all[name]))
	}
	c := Case{Group: group, Name: s.String() + ": " + strings.Join(words, " "), shape: s}
	// Stating these keeps each case about its own settings, whatever the defaults become.
	c.settings = settings{"iterations": 12, "learning_rate": 0.3, "depth": 4, "early_stopping_rounds": 0, "grow_policy": params.SymmetricTree}
	if all["trainer"] == params.KNN {
		clear(c.settings)
	}
	maps.Copy(c.settings, all)
	return c
}

var policies = []string{params.SymmetricTree, params.Depthwise, params.Lossguide}

func taskCases() []Case {
	var cases []Case
	sampling := settings{"bootstrap_type": params.Bernoulli, "subsample": 0.7, "rsm": 0.8, "random_strength": 1, "early_stopping_rounds": 3}
	for _, classes := range []int{0, 2, 4} {
		for _, policy := range policies {
			for _, borders := range []int{1, 254, 4096} {
				s := shape{rows: 6000, numbers: 3, classes: classes, mixed: true}
				cases = append(cases, newCase(tasksGroup, s, sampling, settings{"grow_policy": policy, "border_count": borders, "iterations": 6}))
			}
		}
	}
	// The second one's histograms pass the memory budget, and are built in tiles.
	large := shape{rows: 80_000, numbers: 2, classes: 2}
	return append(cases,
		newCase(tasksGroup, large, settings{"border_count": 65535, "iterations": 2}),
		newCase(tasksGroup, large, settings{"border_count": 65535, "iterations": 1, "depth": 8}),
		newCase(tasksGroup, shape{rows: 50_000, numbers: 70}, settings{"iterations": 3, "depth": 12, "border_count": 32}))
}

// A variation gives one parameter a value, on a table and beside settings that let it take effect.
type variation struct {
	parameter string
	value     any
	classes   int
	needs     settings
}

func (v *variation) shape() shape {
	return shape{rows: 1500, numbers: 4, classes: v.classes, mixed: true}
}

func loss(name string) settings { return settings{"loss_function": name} }

var (
	dart      = settings{"boosting_type": params.DART}
	overfits  = settings{"iterations": 80, "learning_rate": 1, "l2_leaf_reg": 0, "depth": 6}
	unsampled = settings{"bootstrap_type": params.NoBootstrap}
)

var variations = slices.Concat(boostingVariations, otherVariations)

// boostingVariations are also mixed at random.
var boostingVariations = []variation{
	{"iterations", 5, 2, nil},
	{"learning_rate", 0.1, 2, nil},
	{"early_stopping_rounds", 2, 2, overfits},
	{"eval_metric", "accuracy", 4, settings{"iterations": 80, "learning_rate": 0.1, "early_stopping_rounds": 3}},
	{"random_seed", 7, 2, nil},
	{"seed_count", 2, 2, nil},
	{"refit", true, 2, nil},
	{"boosting_type", params.DART, 4, nil},
	{"drop_rate", 0.6, 2, dart},
	{"skip_drop", 0, 0, dart},
	{"max_drop", 1, 2, settings{"boosting_type": params.DART, "drop_rate": 0.9}},

	{"loss_function", params.MAE, 0, nil},
	{"loss_function", params.Quantile, 0, nil},
	{"loss_function", params.Huber, 0, nil},
	{"loss_function", params.Poisson, 0, nil},
	{"loss_function", params.Tweedie, 0, nil},
	{"quantile_alpha", 0.9, 0, loss(params.Quantile)},
	{"huber_delta", 0.5, 0, loss(params.Huber)},
	{"tweedie_variance_power", 1.2, 0, loss(params.Tweedie)},
	{"target_transform", params.Log1p, 0, nil},
	{"boost_from_average", false, 0, nil},
	{"weight_column", "weight", 0, nil},
	{"baseline_column", "baseline", 2, nil},
	{"class_weights", "1,2,3,4", 4, nil},
	{"auto_class_weights", params.Balanced, 4, nil},
	{"auto_class_weights", params.SqrtBalanced, 2, nil},
	{"scale_pos_weight", 3, 2, nil},

	{"grow_policy", params.Depthwise, 2, nil},
	{"grow_policy", params.Lossguide, 2, nil},
	{"depth", 7, 2, nil},
	{"max_leaves", 5, 0, settings{"grow_policy": params.Lossguide}},
	{"multi_strategy", params.OneOutputPerTree, 4, nil},
	{"l2_leaf_reg", 50, 2, nil},
	{"l1_leaf_reg", 2, 2, nil},
	{"min_split_gain", 5, 2, nil},
	{"min_data_in_leaf", 100, 2, nil},
	{"min_child_weight", 20, 2, nil},
	{"max_delta_step", 0.2, 2, nil},
	{"leaf_estimation_iterations", 7, 4, nil},
	{"random_strength", 9, 2, nil},
	{"monotone_constraints", "{x0: -1, x1: 1}", 0, nil},
	{"interaction_constraints", "[[x0,x1],[x2,few,some]]", 0, nil},

	{"bootstrap_type", params.Bernoulli, 2, settings{"subsample": 0.5, "bootstrap_type": params.MVS}},
	{"bootstrap_type", params.MVS, 4, settings{"subsample": 0.5, "bootstrap_type": params.Bernoulli}},
	{"bootstrap_type", params.Bayesian, 0, unsampled},
	{"bootstrap_type", params.NoBootstrap, 0, settings{"bootstrap_type": params.Bayesian}},
	{"subsample", 0.3, 2, nil},
	{"bagging_temperature", 3, 2, settings{"bootstrap_type": params.Bayesian}},
	{"colsample_bytree", 0.3, 2, nil},
	{"rsm", 0.2, 2, nil},
	{"colsample_bynode", 0.3, 2, nil},

	{"border_count", 7, 0, nil},
	{"nan_mode", params.NanMin, 0, settings{"depth": 7}},
	{"nan_mode", params.NanMax, 0, settings{"depth": 7}},
	{"ignored_features", "x0", 0, nil},
	{"one_hot_max_size", 100, 0, nil},
	{"max_ctr_complexity", 1, 0, nil},
	{"model_size_reg", 50, 0, nil},
	{"ctr_priors", "0.25", 2, nil},
	{"ctr_frequency", false, 0, settings{"depth": 7}},
	{"text_max_tokens", 1, 0, settings{"depth": 7}},
	{"text_bigrams", false, 0, nil},
	{"text_naive_bayes", false, 2, nil},
	{"calendar_features", false, 0, nil},
	{"linear_features", false, 0, nil},
}

var neighbors = settings{"trainer": params.KNN}

var otherVariations = []variation{
	{"recipe", "ratio = x1 / x3\nlevel = mean(target, by=[few, some])", 2, nil},
	{"feature_runs", 1, 2, settings{"depth": 7}},
	{"baseline_run", 1, 2, nil},
	{"extra_weight", 0.3, 4, settings{"extra_weight": 1}},
	{"pseudo_label_weight", 0.5, 0, nil},
	{"pseudo_label_confidence", 0.6, 2, settings{"pseudo_label_weight": 1}},

	{"trainer", params.KNN, 4, nil},
	{"knn_neighbors", 3, 2, neighbors},
	{"knn_weights", "uniform", 0, neighbors},
	{"knn_scaling", "standard", 0, neighbors},
	{"knn_scaling", "none", 2, neighbors},
}

// A chooser makes a random case's choices in turn.
type chooser struct{ seed, made uint64 }

func choose[T any](c *chooser, choices ...T) T {
	c.made++
	return choices[kernels.Hash(c.seed, c.made)%uint64(len(choices))]
}

func randomCase(seed int) Case {
	c := &chooser{seed: uint64(seed)}
	s := shape{
		rows: choose(c, 1, 2, 33, 500, 2049), numbers: choose(c, 1, 1, 5, 33),
		classes: choose(c, 0, 0, 2, 2, 3, 100), mixed: choose(c, false, true), seed: seed,
	}
	all := settings{
		"iterations": 3, "random_seed": seed, "grow_policy": choose(c, policies...),
		"depth": choose(c, 1, 3, 6, 12), "border_count": choose(c, 1, 15, 254, 255, 256, 65535),
	}
	if s.classes == 100 { // keeps the plain Go kernels quick
		s.rows, s.numbers = min(s.rows, 150), min(s.numbers, 5)
		s.mixed = s.mixed && all["depth"].(int) <= 3
	}
	for range 6 {
		v := choose(c, boostingVariations...)
		if trial := v.addTo(all, s); trial != nil {
			all = trial
		}
	}
	return newCase(randomGroup, s, all)
}

// addTo returns the settings with the variation's, or nil if that does not suit them or the table.
func (v *variation) addTo(all settings, s shape) settings {
	trial := settings{v.parameter: v.value}
	for name, value := range v.needs {
		if name != v.parameter {
			trial[name] = value
		}
	}
	for name, value := range all {
		if _, clash := trial[name]; clash {
			return nil
		}
		trial[name] = value
	}
	c := newCase(randomGroup, s, trial)
	if c.check() != nil {
		return nil
	}
	return trial
}
