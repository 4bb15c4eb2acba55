// Package metric scores predictions. A score can stop training early, so each is computed in a fixed
// order with unfused arithmetic, and has the same bits on every machine.
package metric

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Predictions holds a row of Width values for each table row: the value for regression,
// the probability of the last class for a binary task, and one probability a class for multiclass.
// With several targets, a row has each target's one value.
type Predictions struct {
	Width  int
	Values []float64
}

// Rows is the number of rows predicted.
func (p Predictions) Rows() int { return len(p.Values) / max(p.Width, 1) }

// Row returns one row's values, without copying.
func (p Predictions) Row(row int) []float64 { return p.Values[row*p.Width : (row+1)*p.Width] }

// Probability is a row's probability of a class, also of the first class of a binary task.
func (p Predictions) Probability(row, class int) float64 {
	if p.Width == 1 {
		return math.Abs(float64(1-class) - p.Values[row]) // p or 1-p, without a branch on the class
	}
	return p.Values[row*p.Width+class]
}

func (p Predictions) classes() int { return max(p.Width, 2) }

// Metric is one way to score predictions. Get one from Lookup, All or Default.
type Metric struct {
	Name           string `json:"name"`
	Title          string `json:"title"`
	HigherIsBetter bool   `json:"higher_is_better"`
	// WantsLabels is true if a submission holds a label, or TopK labels, rather than probabilities.
	WantsLabels bool   `json:"wants_labels"`
	Tasks       []Task `json:"tasks"`
	// TopK is the K of MAP@K, and 0 for every other metric.
	TopK int `json:"top_k,omitempty"`

	aliases []string
	// A metric other than MAP@K has one of these two.
	ofValues func(truth []float64, p Predictions, weight weights) float64
	ofLabels func(confusion) float64
	ordinal  bool // whether a near miss is better than a far one
}

var (
	binaryOnly     = []Task{Binary}
	classification = []Task{Binary, Multiclass}
	regressionOnly = []Task{Regression}
)

var metrics = []Metric{
	{Name: "logloss", Title: "Log loss", Tasks: classification, ofValues: logLoss,
		aliases: []string{"binary_logloss", "multi_logloss", "mlogloss", "MultiClass", "cross_entropy", "neg_log_loss"}},
	{Name: "auc", Title: "AUC", HigherIsBetter: true, Tasks: classification, ofValues: auc,
		aliases: []string{"roc_auc", "roc_auc_score", "roc_auc_ovr", "auroc", "auc_roc"}},
	{Name: "gini", Title: "Normalised Gini", HigherIsBetter: true, Tasks: []Task{Binary, Regression}, ofValues: gini,
		aliases: []string{"NormalizedGini", "normalised_gini"}},
	{Name: "average_precision", Title: "Average precision", HigherIsBetter: true, Tasks: binaryOnly, ofValues: averagePrecision,
		aliases: []string{"ap", "average_precision_score", "aucpr", "PRAUC"}},
	{Name: "accuracy", Title: "Accuracy", HigherIsBetter: true, WantsLabels: true, Tasks: classification, ofLabels: accuracy,
		aliases: []string{"acc", "accuracy_score", "CategorizationAccuracy"}},
	{Name: "balanced_accuracy", Title: "Balanced accuracy", HigherIsBetter: true, WantsLabels: true, Tasks: classification, ofLabels: balancedAccuracy,
		aliases: []string{"balanced_accuracy_score"}},
	{Name: "f1", Title: "F1", HigherIsBetter: true, WantsLabels: true, Tasks: binaryOnly, ofLabels: binaryF1,
		aliases: []string{"f1_score", "f1_binary", "binary_f1"}},
	{Name: "macro_f1", Title: "Macro F1", HigherIsBetter: true, WantsLabels: true, Tasks: classification, ofLabels: macroF1,
		aliases: []string{"f1_macro", "MacroFScore"}},
	{Name: "mcc", Title: "Matthews correlation", HigherIsBetter: true, WantsLabels: true, Tasks: classification, ofLabels: matthews,
		aliases: []string{"matthews", "matthews_corrcoef", "MatthewsCorrelationCoefficient"}},
	{Name: "qwk", Title: "Quadratic weighted kappa", HigherIsBetter: true, WantsLabels: true, Tasks: []Task{Binary, Multiclass, Regression},
		ofLabels: quadraticKappa, ordinal: true, aliases: []string{"quadratic_kappa"}},
	mapAt(3),
	{Name: "rmse", Title: "RMSE", Tasks: regressionOnly, ofValues: rmse,
		aliases: []string{"l2_root", "root_mean_squared_error", "neg_root_mean_squared_error"}},
	{Name: "mse", Title: "MSE", Tasks: regressionOnly, ofValues: mse,
		aliases: []string{"l2", "mean_squared_error", "neg_mean_squared_error"}},
	{Name: "mae", Title: "MAE", Tasks: regressionOnly, ofValues: mae,
		aliases: []string{"l1", "mean_absolute_error", "neg_mean_absolute_error"}},
	{Name: "rmsle", Title: "RMSLE", Tasks: regressionOnly, ofValues: rmsle,
		aliases: []string{"root_mean_squared_log_error", "neg_root_mean_squared_log_error"}},
	{Name: "rmspe", Title: "RMSPE", Tasks: regressionOnly, ofValues: rmspe,
		aliases: []string{"root_mean_square_percentage_error"}},
	{Name: "mape", Title: "MAPE", Tasks: regressionOnly, ofValues: mape,
		aliases: []string{"mean_absolute_percentage_error", "neg_mean_absolute_percentage_error"}},
	{Name: "smape", Title: "SMAPE", Tasks: regressionOnly, ofValues: smape},
	{Name: "r2", Title: "R²", HigherIsBetter: true, Tasks: regressionOnly, ofValues: rSquared,
		aliases: []string{"r2_score", "r_squared"}},
}

func mapAt(k int) Metric {
	return Metric{Name: fmt.Sprintf("map@%d", k), Title: fmt.Sprintf("MAP@%d", k),
		HigherIsBetter: true, WantsLabels: true, Tasks: classification, TopK: k}
}

// All lists the metrics, with MAP@3 standing for every MAP@K.
func All() []Metric { return slices.Clone(metrics) }

// Names lists the names of All.
func Names() []string {
	var names []string
	for _, m := range metrics {
		names = append(names, m.Name)
	}
	return names
}

// Default is log loss for classes and RMSE for regression.
func Default(task Task) Metric {
	name := "logloss"
	if task == Regression {
		name = "rmse"
	}
	return metrics[slices.IndexFunc(metrics, func(m Metric) bool { return m.Name == name })]
}

// Lookup finds a metric by its name, its title or another library's name for it, ignoring case and punctuation.
// It also reads a formula that starts with minimize or maximize.
func Lookup(name string) (Metric, error) {
	if m, isFormula, err := lookupFormula(name); isFormula {
		return m, err
	}
	wanted := simplify(name)
	matches := func(spelling string) bool { return simplify(spelling) == wanted }
	for _, m := range metrics {
		if matches(m.Name) || matches(m.Title) || slices.ContainsFunc(m.aliases, matches) {
			return m, nil
		}
	}
	if rest, ok := strings.CutPrefix(wanted, "map"); ok {
		if k, err := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(rest, "at"), "top")); err == nil && k > 0 {
			return mapAt(k), nil
		}
	}
	return Metric{}, fmt.Errorf("unknown metric %q: choose one of %s", name, strings.Join(Names(), ", "))
}

func simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Suits reports whether the metric is defined for the task.
func (m Metric) Suits(task Task) bool { return slices.Contains(m.Tasks, task) }

// Better reports whether score a beats score b.
func (m Metric) Better(a, b float64) bool {
	if m.HigherIsBetter {
		return a > b
	}
	return a < b
}

// Score scores predictions against values or class indexes. weight may be nil. Where the metric wants labels,
// it takes the likeliest class or the nearest whole number. The score is NaN where the metric is not defined,
// as AUC is for rows of one class.
func (m Metric) Score(task Task, truth []float64, p Predictions, weight []float64) float64 {
	return m.ScoreWith(task, truth, p, weight, nil)
}

// ScoreWith is Score with thresholds from FitThresholds.
func (m Metric) ScoreWith(task Task, truth []float64, p Predictions, weight, thresholds []float64) float64 {
	return Mean(m.ScoreEach(task, truth, p, weight, thresholds))
}

func (m Metric) scoreOne(task Task, truth []float64, p Predictions, weight, thresholds []float64) float64 {
	switch {
	case m.TopK > 0:
		return meanReciprocalRank(truth, p, weight, m.TopK)
	case m.WantsLabels:
		return m.ScoreLabels(truth, m.Labels(task, p, thresholds), weight)
	}
	return m.ofValues(truth, p, weight)
}

// ScoreLabels scores one predicted label a row, for a metric that wants labels and is not MAP@K.
func (m Metric) ScoreLabels(truth, labels, weight []float64) float64 {
	return m.ofLabels(tally(truth, labels, weight))
}

// weights are row weights; nil weighs every row as 1.
type weights []float64

func (w weights) at(row int) float64 {
	if w == nil {
		return 1
	}
	return w[row]
}

// mean is a running weighted mean.
type mean struct{ sum, weight float64 }

func (m mean) with(value, weight float64) mean {
	return mean{m.sum + float64(value*weight), m.weight + weight}
}

func (m mean) value() float64 { return m.sum / m.weight }
