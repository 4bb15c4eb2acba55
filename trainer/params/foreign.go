package params

import "fmt"

// A foreign setting is a peer's that has no parameter here.
type foreign struct {
	peers peers
	names string
	// harmless says why any value can be passed over. Otherwise only the values in neutral can,
	// which ask the peer for nothing special, and instead says what comes nearest to the others.
	harmless string
	neutral  string
	instead  string
}

const (
	onlyLogs    = "it only concerns logs and files"
	onlySpeed   = "it only concerns speed or memory"
	onlyDevice  = "the device is chosen apart from the parameters, and never changes the model"
	fromTarget  = "the classes are taken from the target"
	columnKinds = "each column's kind, set with --categorical and --text or on the competition's page"
)

var foreigners = []foreign{
	{peers: anyPeer, names: "verbose silent verbosity verbose_eval importance_type", harmless: onlyLogs},
	{peers: catboost, names: "logging_level metric_period train_dir allow_writing_files name metadata save_snapshot snapshot_file snapshot_interval custom_metric custom_loss output_borders pool_metainfo_options plot", harmless: onlyLogs},
	{peers: lightgbm, names: "metric_freq output_freq is_provide_training_metric is_training_metric training_metric train_metric snapshot_freq save_binary output_model header task", harmless: onlyLogs},
	{peers: xgboost, names: "validate_parameters disable_default_eval_metric use_label_encoder", harmless: onlyLogs},
	{peers: catboost, names: "thread_count used_ram_limit gpu_ram_part pinned_memory_size gpu_cat_features_storage data_partition", harmless: onlySpeed},
	{peers: lightgbm, names: "num_threads num_thread nthreads force_col_wise force_row_wise histogram_pool_size two_round is_enable_sparse enable_bundle feature_pre_filter", harmless: onlySpeed},
	{peers: lightgbm | xgboost, names: "n_jobs nthread", harmless: onlySpeed},
	{peers: xgboost, names: "predictor max_cached_hist_node single_precision_histogram", harmless: onlySpeed},
	{peers: catboost | lightgbm, names: "task_type", harmless: onlyDevice},
	{peers: catboost, names: "devices", harmless: onlyDevice},
	{peers: lightgbm | xgboost, names: "device", harmless: onlyDevice},
	{peers: lightgbm, names: "device_type gpu_platform_id gpu_device_id gpu_use_dp num_gpu", harmless: onlyDevice},
	{peers: xgboost, names: "gpu_id", harmless: onlyDevice},
	{peers: lightgbm, names: "deterministic", harmless: "training is always deterministic"},
	{peers: lightgbm, names: "bagging_seed bagging_fraction_seed feature_fraction_seed data_random_seed data_seed drop_seed extra_seed objective_seed", harmless: "random_seed drives every random choice"},
	{peers: lightgbm, names: "first_metric_only", harmless: "early stopping watches one metric"},
	{peers: lightgbm | xgboost, names: "num_class num_classes", harmless: fromTarget},
	{peers: catboost, names: "classes_count class_names", harmless: fromTarget},
	{peers: xgboost, names: "enable_categorical", harmless: "categorical columns are always understood"},

	// These have translators, and are listed for their peers.
	{peers: lightgbm, names: "bagging_freq subsample_freq"},
	{peers: catboost, names: "use_best_model"},

	{peers: catboost, names: "cat_features text_features", neutral: "[]", instead: columnKinds},
	{peers: lightgbm, names: "categorical_feature categorical_features categorical_column cat_feature cat_column", neutral: "[] auto", instead: columnKinds},
	{peers: xgboost, names: "feature_types", instead: columnKinds},

	{peers: catboost, names: "od_type", neutral: "Iter", instead: "early_stopping_rounds"},
	{peers: catboost, names: "od_pval", neutral: "0", instead: "early_stopping_rounds"},
	{peers: catboost, names: "best_model_min_trees", neutral: "1", instead: "early_stopping_rounds"},
	{peers: catboost, names: "eval_fraction", neutral: "0", instead: "--holdout"},
	{peers: catboost, names: "feature_border_type", neutral: "GreedyLogSum", instead: "border_count"},
	{peers: catboost, names: "per_float_feature_quantization", instead: "border_count"},
	{peers: catboost, names: "score_function", neutral: "Cosine NewtonL2", instead: "l2_leaf_reg; splits are scored as by NewtonL2"},
	{peers: catboost, names: "leaf_estimation_method", neutral: "Newton", instead: "leaf_estimation_iterations"},
	{peers: catboost, names: "leaf_estimation_backtracking", neutral: "AnyImprovement No", instead: "max_delta_step"},
	{peers: catboost, names: "sampling_frequency", neutral: "PerTree", instead: "bootstrap_type, which draws once a tree"},
	{peers: catboost, names: "sampling_unit", neutral: "Object", instead: "bootstrap_type"},
	{peers: catboost, names: "mvs_reg", instead: "subsample"},
	{peers: catboost, names: "random_score_type", neutral: "NormalWithModelSizeDecrease", instead: "random_strength"},
	{peers: catboost, names: "langevin posterior_sampling diffusion_temperature", neutral: "false 0", instead: "random_strength"},
	{peers: catboost, names: "model_shrink_rate", neutral: "0", instead: "learning_rate"},
	{peers: catboost, names: "model_shrink_mode", neutral: "Constant", instead: "learning_rate"},
	{peers: catboost, names: "penalties_coefficient", neutral: "1", instead: "ignored_features"},
	{peers: catboost | xgboost, names: "feature_weights", instead: "ignored_features"},
	{peers: catboost, names: "has_time", neutral: "false", instead: "a fold scheme by time"},
	{peers: catboost, names: "simple_ctr combinations_ctr per_feature_ctr ctr_target_border_count ctr_leaf_count_limit counter_calc_method", instead: "ctr_priors and ctr_frequency"},
	{peers: catboost, names: "tokenizers dictionaries feature_calcers text_processing", instead: "text_max_tokens, text_bigrams and text_naive_bayes"},
	{peers: catboost, names: "bayesian_matrix_reg force_unit_auto_pair_weights", harmless: "it only concerns ranking"},
	{peers: catboost, names: "sparse_features_conflict_fraction", neutral: "0", instead: "border_count"},

	{peers: lightgbm, names: "subsample_for_bin bin_construct_sample_cnt", neutral: "200000", instead: "border_count"},
	{peers: lightgbm, names: "min_data_in_bin", neutral: "3", instead: "border_count"},
	{peers: lightgbm, names: "max_bin_by_feature", instead: "border_count"},
	{peers: lightgbm, names: "cat_smooth cat_l2", neutral: "10", instead: "ctr_priors; categories are encoded by target statistics"},
	{peers: lightgbm, names: "min_data_per_group", neutral: "100", instead: "model_size_reg"},
	{peers: lightgbm | xgboost, names: "max_cat_threshold", neutral: "32 64", instead: "model_size_reg"},
	{peers: lightgbm, names: "extra_trees extra_tree", neutral: "false", instead: "random_strength"},
	{peers: lightgbm, names: "path_smooth", neutral: "0", instead: "l2_leaf_reg"},
	{peers: lightgbm, names: "linear_tree linear_trees linear_lambda", neutral: "false 0", instead: "leaf_estimation_iterations; leaves are constants"},
	{peers: lightgbm, names: "top_rate other_rate", instead: "bootstrap_type MVS with subsample"},
	{peers: lightgbm, names: "pos_bagging_fraction neg_bagging_fraction", neutral: "1", instead: "subsample with class_weights"},
	{peers: lightgbm, names: "use_missing", neutral: "true", instead: "nan_mode"},
	{peers: lightgbm, names: "zero_as_missing", neutral: "false", instead: "nan_mode"},
	{peers: lightgbm, names: "monotone_constraints_method mc_method", neutral: "basic", instead: "monotone_constraints"},
	{peers: lightgbm, names: "monotone_penalty", neutral: "0", instead: "monotone_constraints"},
	{peers: lightgbm, names: "uniform_drop xgboost_dart_mode", neutral: "false", instead: "drop_rate"},
	{peers: lightgbm, names: "early_stopping_min_delta", neutral: "0", instead: "early_stopping_rounds"},
	{peers: lightgbm, names: "poisson_max_delta_step", neutral: "0.7", instead: "max_delta_step"},
	{peers: lightgbm, names: "sigmoid", neutral: "1", instead: "learning_rate"},
	{peers: lightgbm, names: "reg_sqrt", neutral: "false", instead: "target_transform"},
	{peers: lightgbm, names: "use_quantized_grad", harmless: "gradients are always rounded to integers"},
	{peers: lightgbm, names: "tree_learner", neutral: "serial", instead: "--threads"},

	{peers: xgboost, names: "tree_method", neutral: "hist gpu_hist auto", instead: "hist, with a larger border_count"},
	{peers: xgboost, names: "base_score", instead: "boost_from_average or baseline_column"},
	{peers: xgboost, names: "missing", neutral: "nan np.nan numpy.nan", instead: "nan_mode; empty cells are the missing values"},
	{peers: xgboost, names: "num_parallel_tree", neutral: "1", instead: "seed_count"},
	{peers: xgboost, names: "sample_type", neutral: "uniform", instead: "drop_rate"},
	{peers: xgboost, names: "normalize_type", neutral: "tree", instead: "drop_rate"},
	{peers: xgboost, names: "one_drop", neutral: "false 0", instead: "skip_drop"},
	{peers: anyPeer, names: "callbacks callback", neutral: "[]", instead: "early_stopping_rounds"},
}

var foreignByName = func() map[string]*foreign {
	index := map[string]*foreign{}
	for i, setting := range foreigners {
		for _, name := range names(setting.names) {
			index[name] = &foreigners[i]
		}
	}
	return index
}()

func (r *reader) readForeign(name string, value any) error {
	setting := foreignByName[name]
	if setting.harmless != "" {
		r.notice("%s is not used: %s", name, setting.harmless)
		return nil
	}
	for _, neutral := range names(setting.neutral) {
		if sameName(neutral, fmt.Sprint(value)) {
			r.notice("%s is not used: %v asks for nothing special, and Podium has no such setting", name, value)
			return nil
		}
	}
	return fmt.Errorf("%s %s is not supported; the nearest is %s", name, show(value), setting.instead)
}
