package params

import (
	"fmt"
	"slices"
	"strings"
)

// peers is a set of the libraries whose settings Parse reads.
type peers uint8

const (
	catboost peers = 1 << iota
	lightgbm
	xgboost
	anyPeer = catboost | lightgbm | xgboost
)

// dialectOf returns the peers that could have taken all the settings. It is empty for a mixture.
func dialectOf(settings map[string]any) peers {
	dialect := anyPeer
	for name, value := range settings {
		name = normal(name)
		dialect &= peersKnowing(name)
		if d := byAlias[name]; d != nil && d.Name == "loss_function" {
			if loss, ok := peerLosses[fmt.Sprint(value)]; ok {
				dialect &= loss.peers
			}
		}
	}
	return dialect
}

func peersKnowing(name string) peers {
	if setting := foreignByName[name]; setting != nil {
		return setting.peers
	}
	var knowing peers
	for _, d := range table {
		for peer, aliases := range map[peers][]string{catboost: d.CatBoost, lightgbm: d.LightGBM, xgboost: d.XGBoost} {
			if slices.Contains(aliases, name) {
				knowing |= peer
			}
		}
	}
	if knowing == 0 {
		return anyPeer
	}
	return knowing
}

// A translator reads a setting whose value a peer words or counts in its own way.
type translator func(r *reader, name string, value any) error

// translators go by the parameter, under whichever name it was given.
var translators = map[string]translator{
	"loss_function":      (*reader).readLoss,
	"eval_metric":        (*reader).readMetric,
	"border_count":       (*reader).readBorderCount,
	"depth":              notPositiveMeansZero("depth"),
	"max_drop":           notPositiveMeansZero("max_drop"),
	"class_weights":      (*reader).readClassWeights,
	"auto_class_weights": (*reader).readAutoClassWeights,
	"weight_column":      withoutNamePrefix("weight_column"),
	"ignored_features":   withoutNamePrefix("ignored_features"),
	"boosting_type": respell("boosting_type", map[string]string{"gbdt": Plain, "gbrt": Plain, "gbtree": Plain}, map[string]string{
		"ordered":       "Plain, whose target statistics are ordered all the same",
		"goss":          "Plain with bootstrap_type MVS",
		"rf":            "Plain with seed_count above 1",
		"random_forest": "Plain with seed_count above 1",
		"gblinear":      "Plain, which grows trees",
	}),
	"bootstrap_type": respell("bootstrap_type", map[string]string{"bagging": Bernoulli, "uniform": Bernoulli, "gradient_based": MVS}, map[string]string{
		"goss":    "bootstrap_type MVS",
		"poisson": "bootstrap_type Bayesian",
	}),
}

// dependent holds, by the setting's name, the translators that must see all other settings first.
var dependent = map[string]translator{
	"alpha":          (*reader).readAlpha,
	"bagging_freq":   (*reader).readBaggingFrequency,
	"subsample_freq": (*reader).readBaggingFrequency,
	"use_best_model": (*reader).readUseBestModel,
}

// respell reads a choice that peers have other words for. Lacking words map to what comes nearest.
func respell(parameter string, words, lacking map[string]string) translator {
	return func(r *reader, name string, value any) error {
		word := strings.ToLower(fmt.Sprint(value))
		if nearest, ok := lacking[word]; ok {
			return fmt.Errorf("%s %v is not supported; the nearest is %s", name, value, nearest)
		}
		if own, ok := words[word]; ok {
			value = own
		}
		return r.assign(parameter, name, value)
	}
}

// notPositiveMeansZero reads LightGBM's -1 for "no limit".
func notPositiveMeansZero(parameter string) translator {
	return func(r *reader, name string, value any) error {
		if x, err := number(value); err == nil && x < 0 && slices.Contains(byName[parameter].LightGBM, name) {
			value = 0.0
		}
		return r.assign(parameter, name, value)
	}
}

// withoutNamePrefix reads LightGBM's "name:a,b".
func withoutNamePrefix(parameter string) translator {
	return func(r *reader, name string, value any) error {
		if text, ok := value.(string); ok {
			value = strings.TrimPrefix(text, "name:")
		}
		return r.assign(parameter, name, value)
	}
}

// readBorderCount knows that max_bin counts borders in CatBoost, and bins, which are one more, elsewhere.
func (r *reader) readBorderCount(name string, value any) error {
	if name == "border_count" || r.dialect == catboost {
		return r.assign("border_count", name, value)
	}
	bins, err := number(value)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	r.notice("%s %v counts bins, as in LightGBM and XGBoost, so border_count is %v", name, bins, bins-1)
	return r.assign("border_count", name+" minus 1", bins-1)
}

func (r *reader) readClassWeights(name string, value any) error {
	if isWord(value, Balanced) {
		return r.assign("auto_class_weights", name, value)
	}
	return r.assign("class_weights", name, value)
}

func (r *reader) readAutoClassWeights(name string, value any) error {
	if name == "auto_class_weights" {
		return r.assign(name, name, value)
	}
	unbalanced, err := boolean(value)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	if !unbalanced {
		return nil
	}
	return r.assign("auto_class_weights", name, Balanced)
}

// readAlpha knows that alpha is the L1 penalty in XGBoost, and the loss's own parameter in LightGBM.
func (r *reader) readAlpha(name string, value any) error {
	parameter := "l1_leaf_reg"
	switch {
	case r.dialect == xgboost:
	case r.LossFunction == Quantile:
		parameter = "quantile_alpha"
	case r.LossFunction == Huber:
		parameter = "huber_delta"
	case r.dialect == lightgbm:
		return fmt.Errorf("%s has no effect in LightGBM unless the objective is quantile or huber; the nearest is reg_alpha, the L1 penalty", name)
	}
	r.notice("%s is read as %s", name, parameter)
	return r.assign(parameter, name, value)
}

// readBaggingFrequency follows LightGBM, which draws rows uniformly, and only if the frequency is above 0.
func (r *reader) readBaggingFrequency(name string, value any) error {
	frequency, err := number(value)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	if frequency <= 0 && r.given["subsample"] && r.Subsample < 1 {
		r.notice("%s 0 turns %s off, as in LightGBM: every tree sees every row", name, r.source["subsample"])
	}
	if frequency <= 0 || !r.given["subsample"] {
		r.given["subsample"] = false
		return r.assign("subsample", name, 1.0)
	}
	if frequency > 1 {
		r.notice("%s %v is read as 1: rows are drawn afresh for every tree", name, frequency)
	}
	return r.assign("bootstrap_type", name, Bernoulli)
}

func (r *reader) readUseBestModel(name string, value any) error {
	best, err := boolean(value)
	switch {
	case err != nil:
		return fmt.Errorf("%s %w", name, err)
	case !best:
		return r.assign("early_stopping_rounds", name, 0.0)
	case r.given["early_stopping_rounds"] && r.EarlyStoppingRounds == 0:
		return fmt.Errorf("%s needs %s above 0", name, r.source["early_stopping_rounds"])
	}
	r.notice("%s is not needed: early stopping always keeps the best round", name)
	return nil
}
