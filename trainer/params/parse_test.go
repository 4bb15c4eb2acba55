package params

import (
	"reflect"
	"strings"
	"testing"
)

func parse(text string) (Params, error) {
	settings, err := ParseText(text)
	if err != nil {
		return Params{}, err
	}
	return Parse(settings)
}

func mustParse(t *testing.T, text string) Params {
	t.Helper()
	p, err := parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

// Each peer's text means the same as Podium's own, with a notice that holds the given words.
var translations = []struct{ peer, own, notice string }{
	{`lgb_params = {  # tuned
		'objective': 'binary', "metric": "auc", 'boosting_type': 'gbdt',
		'num_leaves': 63, 'max_depth': -1, 'learning_rate': np.float64(5e-2), 'n_estimators': 10_000,
		'feature_fraction': 0.8, 'bagging_fraction': 0.7, 'bagging_freq': 5,  # every fifth
		'lambda_l1': .1, 'lambda_l2': 2, 'is_unbalance': True, 'verbose': -1, 'seed': 42, 'class_weight': None,
	}`, `loss_function=Logloss eval_metric=auc grow_policy=Lossguide max_leaves=63 depth=0 learning_rate=0.05 iterations=10000
		colsample_bytree=0.8 subsample=0.7 bootstrap_type=Bernoulli l1_leaf_reg=0.1 l2_leaf_reg=2 auto_class_weights=Balanced random_seed=42`,
		"verbose is not used"},
	{`model = xgb.XGBClassifier(objective="multi:softprob", num_class=3, eval_metric=["merror", "mlogloss"], tree_method="hist",
		device="cuda", max_depth=8, alpha=0.5, gamma=1, max_bin=256, missing=np.nan, base_score=None, **{"colsample_bylevel": 0.5})`,
		"loss_function=MultiClass eval_metric=logloss depth=8 l1_leaf_reg=0.5 min_split_gain=1 border_count=255 rsm=0.5", "device is not used"},
	{`dict(iterations=500, loss_function='Quantile:alpha=0.9', eval_metric='Quantile:alpha=0.9', max_bin=128, od_type='Iter', od_wait=50,
		task_type='GPU', bagging_temperature=0.5, use_best_model=True, cat_features=[])`,
		"iterations=500 loss_function=Quantile quantile_alpha=0.9 border_count=128 early_stopping_rounds=50 bootstrap_type=Bayesian bagging_temperature=0.5",
		"selects bootstrap_type Bayesian"},
	{`{"objective": "quantile", "alpha": 0.9, "max_bin": 255}`, "loss_function=Quantile quantile_alpha=0.9 border_count=254", "alpha is read as quantile_alpha"},
	{"objective: huber\nalpha: 2 # wide", "loss_function=Huber huber_delta=2", "huber_delta"},
	{"objective=reg:quantileerror; quantile_alpha=0.1; alpha=3", "loss_function=Quantile quantile_alpha=0.1 l1_leaf_reg=3", "l1_leaf_reg"},
	{"objective=reg:pseudohubererror huber_slope=2", "loss_function=Huber huber_delta=2", "smooth"},
	{"loss_function=Tweedie:variance_power=1.2", "loss_function=Tweedie tweedie_variance_power=1.2", ""},
	{"subsample=0.5, subsample_freq=0", "subsample=1", "turns subsample off"},
	{"subsample=0.5, sampling_method=gradient_based", "subsample=0.5 bootstrap_type=MVS", ""},
	{"booster=dart rate_drop=0.3 max_leaves=20", "boosting_type=DART drop_rate=0.3 max_leaves=20 grow_policy=Depthwise", "selects grow_policy Depthwise"},
	{"max_depth=30", "grow_policy=Lossguide depth=30", "selects grow_policy Lossguide"},
	{"grow_policy=lossguide max_depth=0 max_leaves=0", "grow_policy=Lossguide depth=0 max_leaves=0", ""},
	{"grow_policy=SymmetricTree depth=6 max_leaves=64 eta=0.1 learning_rate=0.10", "grow_policy=SymmetricTree depth=6 max_leaves=64 learning_rate=0.1", ""},
	{"LGBMClassifier(class_weight='balanced', extra_trees=False)", "auto_class_weights=Balanced", "extra_trees is not used"},
	{"lgb.train(params={'metric': 'binary_error'}, num_boost_round=7)", "eval_metric=accuracy iterations=7", "ranks models the same way"},
	{`monotone_constraints="(1,0,-1)"`, "monotone_constraints=[1, 0, -1]", ""},
	{"monotone_constraints=unit price:-1,age:1", `monotone_constraints={"unit price": -1, "age": 1}`, ""},
	{`interaction_constraints="[0,1],[2]"`, `interaction_constraints=[["0", "1"], ["2"]]`, ""},
	{"ignore_column=name:007,Owner's age (years)", `ignored_features=["007", "Owner's age (years)"]`, ""},
	{"Learning-Rate = 0.2", "learning_rate=0.2", ""},
	{"use_best_model=False", "early_stopping_rounds=0", ""},
}

func TestPeersSettings(t *testing.T) {
	for _, test := range translations {
		p, own := mustParse(t, test.peer), mustParse(t, test.own).Map()
		if reflect.DeepEqual(own, Default().Map()) {
			t.Errorf("%s sets nothing", test.own)
		}
		for name, got := range p.Map() {
			if !reflect.DeepEqual(got, own[name]) {
				t.Errorf("%s\n%s is %v, want %v", test.peer, name, got, own[name])
			}
		}
		if notices := strings.Join(p.Notices(), "\n"); !strings.Contains(notices, test.notice) {
			t.Errorf("%s\nnotices lack %q: %s", test.peer, test.notice, notices)
		}
	}
}

var refusals = map[string]string{
	"lerning_rate=0.1":               `unknown parameter "lerning_rate"; the nearest is learning_rate`,
	"num_leafs=5":                    "(Podium's max_leaves)",
	"depth=six":                      `depth must be a number, not "six"`,
	"depth=6.5":                      "depth must be a whole number",
	"depth=17":                       "depth must be from 1 to 16",
	"depth=0":                        "depth must be from 1 to 16",
	"depth=":                         "depth must be a number",
	"seed_count=auto":                "seed_count must be a number",
	"learning_rate=0":                "above 0 and at most 1",
	"learning_rate=nan":              "must be a number",
	"border_count=65536":             "from 1 to 65535",
	"grow_policy=lossguid":           "the nearest is Lossguide",
	"eta=0.1 learning_rate=0.2":      "eta and learning_rate disagree",
	"{'depth': 4, 'depth': 5}":       "depth is given twice",
	"objective=lambdarank":           `objective "lambdarank" is not supported`,
	"objective=reg:gamma":            "the nearest is Tweedie",
	"loss_function=Quantile:delta=1": "no option Quantile:delta",
	"loss_function=Huber:delta=1 huber_delta=2": "disagree",
	"eval_metric=acu":                          "is not supported; the nearest is",
	"boosting_type=Ordered":                    "boosting_type Ordered is not supported",
	"boosting=goss":                            "bootstrap_type MVS",
	"objective=regression alpha=0.9":           "the nearest is reg_alpha",
	"extra_trees=True":                         "is not supported; the nearest is random_strength",
	"CatBoostClassifier(cat_features=cats)":    "--categorical",
	"tree_method=exact":                        "tree_method",
	"drop_rate=0.3":                            "drop_rate has no effect unless boosting_type is DART",
	"quantile_alpha=0.3":                       "unless loss_function is Quantile",
	"bootstrap_type=Bayesian subsample=0.5":    "subsample needs bootstrap_type Bernoulli or MVS",
	"bootstrap_type=MVS bagging_temperature=2": "unless bootstrap_type is Bayesian",
	"grow_policy=SymmetricTree num_leaves=31":  "num_leaves cannot limit a SymmetricTree",
	"grow_policy=depthwise max_depth=0":        "max_depth must be from 1 to 16",
	"num_leaves=1":                             "at least 2",
	"is_unbalance=true scale_pos_weight=3":     "is_unbalance and scale_pos_weight each weight the classes",
	"objective=regression scale_pos_weight=3":  "needs classes",
	"class_weights=[0, 0]":                     "no class any weight",
	"monotone_constraints=[0.5]":               "must be -1, 0 or 1",
	"monotone_constraints={a: 2}":              `monotone_constraints of "a" must be from -1 to 1`,
	"interaction_constraints=[[a], b]":         "must be lists of columns",
	"target_transform=log1p objective=binary":  "needs a regression loss",
	"depth":                     "expected NAME=VALUE",
	"{'depth': 4,\n 'eta': 0.1": "line 2: expected a closing }",
	"{'depth': trial.suggest_int('d', 1, 9)}": "expected a value instead of code",
	"{'depth: 4}":                    "a string that ends on its line",
	"XGBRegressor(**best)":           "instead of a variable",
	"{'depth': 4} {'eta': 1}":        "expected nothing more",
	"mc=" + strings.Repeat("[", 100): "less nesting",
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestParseTakesGoValues(t *testing.T) {
	p, err := Parse(map[string]any{"depth": int64(4), "ignored_features": []string{"a"}, "class_weights": map[int]int{1: 2}})
	if err != nil || p.Depth != 4 || p.IgnoredFeatures[0] != "a" || p.ClassWeights.ByName["1"] != 2 {
		t.Errorf("got %v, %v", p.Map(), err)
	}
}

// FuzzParse checks that whatever is accepted can be stored and read back.
func FuzzParse(f *testing.F) {
	for _, test := range translations {
		f.Add(test.peer)
	}
	for text := range refusals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parse(text)
		if err != nil {
			return
		}
		if back, err := Parse(p.Map()); err != nil || !reflect.DeepEqual(back.Map(), p.Map()) {
			t.Errorf("%v came back as %v: %v", p.Map(), back.Map(), err)
		}
	})
}
