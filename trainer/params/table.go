package params

import (
	"math"
	"strings"
)

// Limits that the trees and the kernels share.
const (
	maxLevelDepth        = 16
	maxInteractionGroups = 63
)

func between(low, high float64) *Range { return &Range{Min: low, Max: &high} }
func inside(low, high float64) *Range {
	return &Range{Min: low, Max: &high, OpenMin: true, OpenMax: true}
}
func linear(low, high float64) *Tuning      { return &Tuning{Min: low, Max: high} }
func logarithmic(low, high float64) *Tuning { return &Tuning{Min: low, Max: high, Log: true} }

var (
	names       = strings.Fields
	share       = &Range{Min: 0, Max: new(1.0), OpenMin: true}
	positive    = &Range{Min: 0, OpenMin: true}
	notNegative = &Range{Min: 0}
)

// forEveryTrainer lists the parameters that are not boosting's alone, apart from those whose row names a trainer.
var forEveryTrainer = names("trainer random_seed refit target_transform weight_column ignored_features " +
	"recipe feature_runs extra_weight pseudo_label_weight pseudo_label_confidence")

// groups is the parameter table. A row's type is that of its field in Params, and a row without a
// default starts from that type's zero.
var groups = []group{
	{"Trainer", []Definition{{
		Name: "trainer", Default: Boosting, Choices: []string{Boosting, KNN}, Basic: true,
		Help: "What learns: gradient-boosted trees, or the k nearest neighbours.",
	}}},

	{"Boosting", []Definition{{
		Name: "iterations", Default: Auto, Range: between(1, 1e6), Basic: true,
		Help:     "The most boosting rounds. Auto is 5000 with early stopping, which keeps fewer, and 1000 without.",
		CatBoost: names("iterations n_estimators num_boost_round num_trees"),
		LightGBM: names("num_iterations n_estimators num_boost_round num_iteration n_iter num_tree num_trees num_round num_rounds nrounds max_iter"),
		XGBoost:  names("n_estimators num_boost_round num_round nrounds"),
	}, {
		Name: "learning_rate", Default: Auto, Range: share, Tuning: logarithmic(0.01, 0.3), Basic: true,
		Help:     "The share of each tree's step that is taken. Auto chooses it from the table's shape.",
		CatBoost: names("learning_rate eta"), LightGBM: names("learning_rate eta shrinkage_rate"), XGBoost: names("learning_rate eta"),
	}, {
		Name: "early_stopping_rounds", Default: Auto, Range: between(0, 1e6), Basic: true,
		Help:     "Stop after this many rounds without a better validation score, and keep the best round. 0 keeps every round.",
		CatBoost: names("early_stopping_rounds od_wait"),
		LightGBM: names("early_stopping_round early_stopping_rounds early_stopping n_iter_no_change"),
		XGBoost:  names("early_stopping_rounds"),
	}, {
		Name: "eval_metric", Default: Auto, Choices: metricNames(),
		Help:     "The metric that early stopping watches. Auto watches the loss.",
		CatBoost: names("eval_metric"), LightGBM: names("metric metrics metric_types eval_metric"), XGBoost: names("eval_metric"),
	}, {
		Name: "random_seed", Range: between(0, math.MaxUint32), Basic: true,
		Help:     "The seed of every random choice. The same seed gives the same model on every device.",
		CatBoost: names("random_seed random_state"), LightGBM: names("seed random_state random_seed"), XGBoost: names("seed random_state"),
	}, {
		Name: "seed_count", Default: 1, Range: between(1, 100),
		Help: "Train this many models, on consecutive seeds, and average them.",
	}, {
		Name: "refit",
		Help: "After validation, train once more on all rows and predict with that model.",
	}, {
		Name: "boosting_type", Default: Plain, Choices: []string{Plain, DART},
		Help:     "DART leaves some earlier trees out while it fits each new one.",
		CatBoost: names("boosting_type"), LightGBM: names("boosting boosting_type boost"), XGBoost: names("booster"),
	}, {
		Name: "drop_rate", Default: 0.1, Range: between(0, 1),
		Help:     "DART: the share of earlier trees left out of a round.",
		LightGBM: names("drop_rate rate_drop"), XGBoost: names("rate_drop"),
	}, {
		Name: "skip_drop", Default: 0.5, Range: between(0, 1),
		Help:     "DART: the chance that a round leaves no tree out.",
		LightGBM: names("skip_drop"), XGBoost: names("skip_drop"),
	}, {
		Name: "max_drop", Default: 50, Range: between(0, 1e6),
		Help:     "DART: the most trees left out of a round. 0 sets no limit.",
		LightGBM: names("max_drop"),
	}}},

	{"Loss and weights", []Definition{{
		Name: "loss_function", Default: Auto, Basic: true,
		Choices:  []string{RMSE, MAE, Quantile, Huber, Poisson, Tweedie, Logloss, MultiClass},
		Help:     "What the trees minimise. Auto follows the task and the metric.",
		CatBoost: names("loss_function objective"), LightGBM: names("objective objective_type app application loss"), XGBoost: names("objective"),
	}, {
		Name: "quantile_alpha", Default: 0.5, Range: inside(0, 1),
		Help:     "Quantile: the quantile to predict.",
		LightGBM: names("alpha"), XGBoost: names("quantile_alpha"),
	}, {
		Name: "huber_delta", Default: Auto, Range: notNegative,
		Help:     "Huber: the error, in the target's units, beyond which the loss grows linearly. 0 takes it from the target's spread.",
		LightGBM: names("alpha"), XGBoost: names("huber_slope"),
	}, {
		Name: "tweedie_variance_power", Default: 1.5, Range: inside(1, 2),
		Help:     "Tweedie: near 1 the loss is like Poisson's, and near 2 like the gamma distribution's.",
		LightGBM: names("tweedie_variance_power"), XGBoost: names("tweedie_variance_power"),
	}, {
		Name: "target_transform", Default: Auto, Choices: []string{NoTransform, Log1p},
		Help: "log1p fits log(1 + target) and turns predictions back. Auto does so when the metric is RMSLE.",
	}, {
		Name: "boost_from_average", Default: true,
		Help:     "Start from the best constant prediction instead of zero.",
		CatBoost: names("boost_from_average"), LightGBM: names("boost_from_average"),
	}, {
		Name:     "weight_column",
		Help:     "The column that holds each row's weight. Only the weights' ratios matter.",
		LightGBM: names("weight_column weight"),
	}, {
		Name: "baseline_column",
		Help: "The column that holds each row's starting raw score. Prediction needs it too.",
	}, {
		Name: "class_weights", Range: notNegative,
		Help:     "A weight for each class: by name, as in {yes: 3}, or as a list in the classes' sorted order.",
		CatBoost: names("class_weights"), LightGBM: names("class_weight"),
	}, {
		Name: "auto_class_weights", Default: NoClassWeights, Choices: []string{NoClassWeights, Balanced, SqrtBalanced},
		Help:     "Weight each class by the inverse of its frequency, or by the square root of that.",
		CatBoost: names("auto_class_weights"), LightGBM: names("is_unbalance unbalance unbalanced_sets"),
	}, {
		Name: "scale_pos_weight", Default: 1, Range: positive,
		Help:     "Binary tasks: the weight of the class that sorts last.",
		CatBoost: names("scale_pos_weight"), LightGBM: names("scale_pos_weight"), XGBoost: names("scale_pos_weight"),
	}}},

	{"Trees", []Definition{{
		Name: "grow_policy", Default: SymmetricTree, Choices: []string{SymmetricTree, Depthwise, Lossguide}, Basic: true,
		Help:     "SymmetricTree picks one split a level, Depthwise one for each leaf of a level, and Lossguide splits the best leaf next.",
		CatBoost: names("grow_policy"), XGBoost: names("grow_policy"),
	}, {
		Name: "depth", Default: Auto, Range: between(0, 1024), Tuning: linear(3, 10), Basic: true,
		Help:     "The most splits from root to leaf: 1 to 16, or for Lossguide any number, with 0 for no limit.",
		CatBoost: names("depth max_depth"), LightGBM: names("max_depth"), XGBoost: names("max_depth"),
	}, {
		Name: "max_leaves", Default: Auto, Range: between(0, 65536), Tuning: logarithmic(8, 256),
		Help:     "The most leaves in a tree, with 0 for no limit. Auto is 31 for Lossguide. Given without grow_policy, it selects Lossguide.",
		CatBoost: names("max_leaves num_leaves"), LightGBM: names("num_leaves max_leaves num_leaf max_leaf max_leaf_nodes"), XGBoost: names("max_leaves"),
	}, {
		Name: "multi_strategy", Default: MultiOutputTree, Choices: []string{MultiOutputTree, OneOutputPerTree},
		Help:    "Multiclass tasks: one tree a round with a value per class in each leaf, or one tree per class.",
		XGBoost: names("multi_strategy"),
	}, {
		Name: "l2_leaf_reg", Default: 1, Range: notNegative, Tuning: logarithmic(0.1, 100), Basic: true,
		Help:     "The L2 penalty on leaf values.",
		CatBoost: names("l2_leaf_reg reg_lambda"), LightGBM: names("lambda_l2 reg_lambda lambda l2_regularization"), XGBoost: names("reg_lambda lambda"),
	}, {
		Name: "l1_leaf_reg", Range: notNegative, Tuning: linear(0, 5),
		Help:     "The L1 penalty on leaf values.",
		LightGBM: names("lambda_l1 reg_alpha l1_regularization"), XGBoost: names("reg_alpha alpha"),
	}, {
		Name: "min_split_gain", Range: notNegative,
		Help:     "The least gain that a split must bring.",
		LightGBM: names("min_gain_to_split min_split_gain"), XGBoost: names("gamma min_split_loss"),
	}, {
		Name: "min_data_in_leaf", Default: 1, Range: between(0, math.MaxInt32), Tuning: logarithmic(1, 100),
		Help:     "The fewest rows that a split may leave on either side, whatever the grow_policy.",
		CatBoost: names("min_data_in_leaf min_child_samples"),
		LightGBM: names("min_data_in_leaf min_child_samples min_data min_data_per_leaf min_samples_leaf"),
	}, {
		Name: "min_child_weight", Range: notNegative, Tuning: logarithmic(0.01, 30),
		Help:     "The least summed hessian that a split may leave on either side.",
		LightGBM: names("min_sum_hessian_in_leaf min_child_weight min_sum_hessian min_hessian min_sum_hessian_per_leaf"),
		XGBoost:  names("min_child_weight"),
	}, {
		Name: "max_delta_step", Range: notNegative,
		Help:     "The largest Newton step of a leaf. 0 keeps the loss's own bound.",
		LightGBM: names("max_delta_step max_tree_output max_leaf_output"), XGBoost: names("max_delta_step"),
	}, {
		Name: "leaf_estimation_iterations", Default: Auto, Range: between(1, 100),
		Help:     "Newton steps for each leaf's value. RMSE, MAE and Quantile need only one.",
		CatBoost: names("leaf_estimation_iterations"),
	}, {
		Name: "random_strength", Default: 1, Range: notNegative, Tuning: linear(0, 4),
		Help:     "How much chance sways the choice of columns and thresholds where the data barely prefer one.",
		CatBoost: names("random_strength"),
	}, {
		Name: "monotone_constraints", Range: between(-1, 1),
		Help:     "1 where predictions may only rise with a column and -1 where they may only fall: by name, as in {age: 1}, or as a list with a number for every feature column.",
		CatBoost: names("monotone_constraints"),
		LightGBM: names("monotone_constraints monotone_constraint monotonic_cst mc"),
		XGBoost:  names("monotone_constraints"),
	}, {
		Name:     "interaction_constraints",
		Help:     "Up to 63 groups of columns, as in [[a, b], [c, d]]. The splits from a root to a leaf stay within one group.",
		LightGBM: names("interaction_constraints"), XGBoost: names("interaction_constraints"),
	}}},

	{"Sampling", []Definition{{
		Name: "bootstrap_type", Default: Auto, Choices: []string{NoBootstrap, Bernoulli, Bayesian, MVS},
		Help:     "How rows are drawn for each tree's splits: all, uniformly, with random weights, or by the size of their gradients.",
		CatBoost: names("bootstrap_type"), LightGBM: names("data_sample_strategy"), XGBoost: names("sampling_method"),
	}, {
		Name: "subsample", Default: Auto, Range: share, Tuning: linear(0.5, 1), Basic: true,
		Help:     "Bernoulli and MVS: the share of rows drawn for each tree.",
		CatBoost: names("subsample"), LightGBM: names("bagging_fraction subsample sub_row bagging"), XGBoost: names("subsample"),
	}, {
		Name: "bagging_temperature", Default: 1, Range: between(0, 100),
		Help:     "Bayesian: how uneven the random weights are. 0 makes them equal.",
		CatBoost: names("bagging_temperature"),
	}, {
		Name: "colsample_bytree", Default: 1, Range: share, Tuning: linear(0.3, 1),
		Help:     "The share of features that each tree may split on.",
		LightGBM: names("feature_fraction colsample_bytree sub_feature"), XGBoost: names("colsample_bytree"),
	}, {
		Name: "rsm", Default: 1, Range: share, Tuning: linear(0.3, 1),
		Help:     "The share of the tree's features that each level may split on.",
		CatBoost: names("rsm colsample_bylevel"), XGBoost: names("colsample_bylevel"),
	}, {
		Name: "colsample_bynode", Default: 1, Range: share,
		Help:     "The share of the level's features that each node may split on.",
		LightGBM: names("feature_fraction_bynode colsample_bynode sub_feature_bynode"), XGBoost: names("colsample_bynode"),
	}}},

	{"Features", []Definition{{
		Name: "border_count", Default: 254, Range: between(1, 65535), Tuning: logarithmic(32, 1024), Basic: true,
		Help:     "The most borders between a numeric feature's bins.",
		CatBoost: names("border_count max_bin"), LightGBM: names("max_bin max_bins"), XGBoost: names("max_bin"),
	}, {
		Name: "nan_mode", Default: NanLearn, Choices: []string{NanLearn, NanMin, NanMax},
		Help:     "Where missing values go: to the side that each split finds better, with the lowest values, or with the highest.",
		CatBoost: names("nan_mode"),
	}, {
		Name: "ignored_features", Basic: true,
		Help:     "Columns to leave out.",
		CatBoost: names("ignored_features"), LightGBM: names("ignore_column ignore_feature blacklist"),
	}, {
		Name: "one_hot_max_size", Default: 2, Range: between(0, 65535), Tuning: logarithmic(2, 64),
		Help:     "A categorical column with at most this many values is split one value against the rest. Others get target statistics.",
		CatBoost: names("one_hot_max_size"), LightGBM: names("max_cat_to_onehot"), XGBoost: names("max_cat_to_onehot"),
	}, {
		Name: "max_ctr_complexity", Default: 4, Range: between(1, 8), Tuning: linear(1, 4),
		Help:     "The most categorical columns combined into one feature.",
		CatBoost: names("max_ctr_complexity"),
	}, {
		Name: "model_size_reg", Range: notNegative,
		Help:     "How much combinations with many values are marked down.",
		CatBoost: names("model_size_reg"),
	}, {
		Name: "ctr_priors", Default: []float64{1, 10}, Range: notNegative,
		Help: "How many rows of the overall mean a target statistic starts from. Each makes a feature; with several classes only the first does.",
	}, {
		Name: "ctr_frequency", Default: true,
		Help: "Add how often each category occurs as a feature.",
	}, {
		Name: "text_max_tokens", Default: 300, Range: between(0, 100000),
		Help: "The most tokens of a text column that become features of their own.",
	}, {
		Name: "text_bigrams", Default: true,
		Help: "Count pairs of neighbouring words as tokens too.",
	}, {
		Name: "text_naive_bayes", Default: true,
		Help: "Add ordered naive Bayes scores of each text column as features.",
	}, {
		Name: "calendar_features", Default: true,
		Help: "Derive features such as month, weekday and hour from date columns.",
	}, {
		Name: "linear_features", Default: true,
		Help: "Add the cross-fitted scores of linear models as features: one of each text, and one of a table that has categories and up to 300,000 rows.",
	}}},

	{"More columns and rows", []Definition{{
		Name: "recipe", Type: TypeText, Basic: true,
		Help: "Steps that make new columns, one a line. Those that use the target are fitted inside each fold.",
	}, {
		Name: "feature_runs", Range: between(1, math.MaxInt32),
		Help: "Finished runs on the same folds. Their out-of-fold predictions become columns such as run_12.",
	}, {
		Name: "baseline_run", Range: between(0, math.MaxInt32),
		Help: "A finished run on the same folds, whose predictions the trees start from and correct. 0 is none.",
	}, {
		Name: "extra_weight", Default: 1, Range: between(0, 1000),
		Help: "The weight of a row of the extra file, against 1 for a row of train. 0 leaves the file out.",
	}, {
		Name: "pseudo_label_weight", Range: between(0, 1000),
		Help: "Above 0, each fold's model labels test, and the fold is fitted again with those rows at this weight.",
	}, {
		Name: "pseudo_label_confidence", Default: 0.8, Range: between(0, 1),
		Help: "Classes: the least probability at which a row of test gets a pseudo-label.",
	}}},

	{"Nearest neighbours", []Definition{{
		Name: "knn_neighbors", Trainer: KNN, Default: Auto, Range: between(1, 256), Tuning: logarithmic(3, 256), Basic: true,
		Help: "How many neighbours a prediction averages. Auto takes the number that best predicts each training row from the others.",
	}, {
		Name: "knn_weights", Trainer: KNN, Default: "distance", Choices: names("uniform distance"), Basic: true,
		Help: "Whether all neighbours count the same, or nearer ones more.",
	}, {
		Name: "knn_scaling", Trainer: KNN, Default: "relevance", Choices: names("relevance standard none"), Basic: true,
		Help: "How columns are weighed in a distance: by how well each predicts the target, all alike after standardising, or as they are.",
	}}},
}
