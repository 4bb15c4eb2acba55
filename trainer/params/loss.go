package params

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// lossSpellings holds LightGBM's and XGBoost's objectives. CatBoost's are Podium's own.
var lossSpellings = []struct{ loss, lightGBM, xgBoost string }{
	{RMSE, "regression regression_l2 l2 mean_squared_error mse l2_root root_mean_squared_error rmse", "reg:squarederror reg:linear"},
	{MAE, "regression_l1 l1 mean_absolute_error mae", "reg:absoluteerror"},
	{Quantile, "quantile", "reg:quantileerror"},
	{Huber, "huber", "reg:pseudohubererror"},
	{Poisson, "poisson", "count:poisson"},
	{Tweedie, "tweedie", "reg:tweedie"},
	{Logloss, "binary", "binary:logistic"},
	{MultiClass, "multiclass softmax", "multi:softprob multi:softmax"},
}

// lackingLosses gives the nearest loss to those that peers have and Podium has not.
var lackingLosses = map[string]string{
	"crossentropy": Logloss, "cross_entropy": Logloss, "xentropy": Logloss, "reg:logistic": Logloss, "binary:logitraw": Logloss, "binary:hinge": Logloss,
	"multiclassova": MultiClass, "ova": MultiClass, "ovr": MultiClass, "multiclassonevsall": MultiClass,
	"gamma": Tweedie, "reg:gamma": Tweedie, "fair": Huber, "logcosh": Huber, "mape": MAE, "expectile": Quantile,
	"reg:squaredlogerror": RMSE + " with target_transform log1p",
}

// lossOptions holds the parameter behind each option of CatBoost's "Quantile:alpha=0.9".
var lossOptions = map[string]string{
	Quantile + ":alpha":         "quantile_alpha",
	Huber + ":delta":            "huber_delta",
	Tweedie + ":variance_power": "tweedie_variance_power",
}

type peerLoss struct {
	loss  string
	peers peers
}

var peerLosses = func() map[string]peerLoss {
	losses := map[string]peerLoss{}
	for _, row := range lossSpellings {
		for _, spelling := range names(row.lightGBM) {
			losses[spelling] = peerLoss{row.loss, lightgbm}
		}
		for _, spelling := range names(row.xgBoost) {
			losses[spelling] = peerLoss{row.loss, xgboost}
		}
	}
	return losses
}()

func (r *reader) readLoss(name string, value any) error {
	text := strings.TrimSpace(fmt.Sprint(value))
	lower := strings.ToLower(text)
	if known, ok := peerLosses[lower]; ok {
		if lower == "reg:pseudohubererror" {
			r.notice("%s is read as Huber, of which it is a smooth variant", text)
		}
		return r.assign("loss_function", name, known.loss)
	}
	loss, options, _ := strings.Cut(text, ":")
	for _, lacking := range []string{lower, strings.ToLower(loss)} {
		if nearest, ok := lackingLosses[lacking]; ok {
			return fmt.Errorf("%s %s is not supported; the nearest is %s", name, text, nearest)
		}
	}
	if _, err := byName["loss_function"].choice(loss); err != nil {
		spelling := nearest(text, slices.Sorted(maps.Keys(peerLosses)))
		return fmt.Errorf("%s %s is not supported; the nearest is %s", name, show(text), peerLosses[spelling].loss)
	}
	if err := r.assign("loss_function", name, loss); err != nil {
		return err
	}
	for option := range strings.FieldsFuncSeq(options, func(c rune) bool { return c == ';' }) {
		key, setting, _ := strings.Cut(option, "=")
		key = r.LossFunction + ":" + strings.TrimSpace(key)
		parameter, ok := lossOptions[key]
		if !ok {
			return fmt.Errorf("%s has no option %s%s", name, key, suggest(key, slices.Sorted(maps.Keys(lossOptions))))
		}
		if err := r.assign(parameter, key, setting); err != nil {
			return err
		}
	}
	return nil
}
