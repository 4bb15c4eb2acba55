package params

import (
	"fmt"
	"slices"
	"strings"

	"podium/trainer/metric"
)

// equivalentMetrics holds, in lower case, the peers' metrics that metric.Lookup does not know, under
// the one that ranks models the same way. Auto has those that are a loss's own.
var equivalentMetrics = map[string]string{
	"logloss":           "binary multiclass softmax xentropy",
	"accuracy":          "binary_error multi_error error merror zerooneloss",
	"balanced_accuracy": "balancederrorrate",
	"macro_f1":          "totalf1:average=macro",
	"mse":               "regression regression_l2",
	"mae":               "regression_l1",
	"rmsle":             "msle",
	Auto:                "quantile huber mphe poisson poisson-nloglik tweedie tweedie-nloglik",
}

func metricNames() []string {
	var all []string
	for _, m := range metric.All() {
		all = append(all, m.Name)
	}
	return all
}

// readMetric takes one of a list: the last, as XGBoost does, or else the first.
func (r *reader) readMetric(name string, value any) error {
	// A formula may hold commas, and is still one metric.
	if found, err := metric.Lookup(fmt.Sprint(value)); err == nil {
		return r.store("eval_metric", name, found.Name)
	}
	list, err := each(value, word)
	if err != nil {
		return fmt.Errorf("%s must name a metric, not %s", name, show(value))
	}
	if len(list) == 0 {
		return nil
	}
	watched := list[0]
	if r.dialect == xgboost {
		watched = list[len(list)-1]
	}
	if len(list) > 1 {
		r.notice("%s lists %d metrics; early stopping watches only %s", name, len(list), watched)
	}
	own := equivalentMetric(watched)
	if own == Auto {
		r.notice("%s %s is read as auto: early stopping watches the loss", name, watched)
		return nil
	}
	found, err := metric.Lookup(own)
	if err != nil {
		return fmt.Errorf("%s %s is not supported%s", name, show(watched), suggest(watched, metricNames()))
	}
	if own != watched {
		r.notice("%s %s is read as %s, which ranks models the same way", name, watched, own)
	}
	return r.store("eval_metric", name, found.Name)
}

func equivalentMetric(spelling string) string {
	lower := strings.ToLower(spelling)
	// A loss's options, as in Quantile:alpha=0.9 or tweedie-nloglik@1.5, do not make it another metric.
	stem, _, _ := strings.Cut(strings.ReplaceAll(lower, "@", ":"), ":")
	for own, spellings := range equivalentMetrics {
		if slices.Contains(names(spellings), lower) || own == Auto && slices.Contains(names(spellings), stem) {
			return own
		}
	}
	return spelling
}
