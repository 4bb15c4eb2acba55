package metric

import (
	"math"
	"strings"
	"testing"
)

func TestFormulasAgreeWithTheMetricsThatTheySpell(t *testing.T) {
	amounts, classes, weight := []float64{3, 1, 4, 1.5}, []float64{0, 1, 1, 0}, []float64{1, 2, 0.5, 3}
	single, triple := Predictions{1, []float64{0.2, 0.9, 0.4, 0.1}}, Predictions{3, []float64{.5, .3, .2, .1, .8, .1, .2, .2, .6, .7, .2, .1}}
	for _, c := range []struct {
		name, text string
		task       Task
		truth      []float64
		p          Predictions
	}{
		{"rmse", "minimize sqrt(mean((y - p)^2))", Regression, amounts, single},
		{"r2", "Maximise 1 - sum((y - p)^2) / sum((y - mean(y))^2)", Regression, amounts, single},
		{"r2", "maximize 1 - mean((y - p)^2) / std(y)^2", Regression, amounts, single},
		{"logloss", "minimize -mean(log(where(y == 1, p, 1 - p)))", Binary, classes, single},
		{"f1", "maximize 2 * sum(y * label) / sum(y + label)", Binary, classes, single},
		{"logloss", "minimize -mean(log(p))", Multiclass, classes, triple},
		{"accuracy", "maximize mean(y == label)", Multiclass, classes, triple},
	} {
		builtIn, _ := Lookup(c.name)
		own, err := Lookup(c.text)
		if err != nil {
			t.Fatal(err)
		}
		got, want := own.Score(c.task, c.truth, c.p, weight), builtIn.Score(c.task, c.truth, c.p, weight)
		if !(math.Abs(got-want) < 1e-12) || own.HigherIsBetter != builtIn.HigherIsBetter {
			t.Errorf("%s gives %v, and %s %v", c.text, got, c.name, want)
		}
	}
	undefined, _ := Lookup("minimize median(p / y)")
	if got := undefined.Score(Binary, classes, single, nil); !math.IsNaN(got) {
		t.Errorf("a division by zero scores %v", got)
	}
}

func TestAFormulaMustGiveOneNumber(t *testing.T) {
	for text, want := range map[string]string{
		"mean(abs(y - p))":         "starts with minimize or maximize",
		"minimize abs(y - p)":      "column 14: y differs from row to row",
		"minimize mean(truth - p)": "y is the truth",
		"minimize means(y - p)":    "did you mean mean?",
		"minimize mean(y, by=p)":   "no option by",
		"minimize mean('a')":       "is text",
		"minimize 'a'":             "does not read the prediction",
		"minimize mean(y)":         "does not read the prediction",
		"minimize":                 "expected a column",
	} {
		if _, err := Lookup(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
