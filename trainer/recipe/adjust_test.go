package recipe

import (
	"slices"
	"strings"
	"testing"

	"podium/trainer/metric"
	"podium/trainer/table"
)

func TestAdjustmentsKeepPredictionsValid(t *testing.T) {
	data := readCSV(t, "store,n\na,1\nb,0\na,2")
	for _, c := range []struct {
		text      string
		task      metric.Task
		old, want []float64
		refusal   string
	}{
		{"clip(p, 0, 5) * n", metric.Regression, []float64{-1, 3, 9}, []float64{0, 0, 10}, ""},
		{"mean(p, by=store)", metric.Regression, []float64{1, 10, 5, 50, 3, 30}, []float64{2, 20, 5, 50, 2, 20}, ""},
		{"p * 2", metric.Binary, []float64{0.25, 0.75, 0}, []float64{0.5, 1, 0}, ""},
		{"p > 0.3", metric.Multiclass, []float64{.4, .4, .2, .1, .1, .8, .6, .2, .2}, []float64{.5, .5, 0, 0, 0, 1, 1, 0, 0}, ""},
		{"p / n", metric.Regression, []float64{1, 2, 3}, nil, "no number for a row whose p is 2"},
		{"store", metric.Regression, []float64{1, 2, 3}, nil, "holds categories"},
		{"mean(target, by=store)", metric.Regression, nil, nil, "no column target"},
	} {
		var got metric.Predictions
		adjustment, err := NewAdjustment(c.text, map[string]table.Kind{"store": table.Categorical, "n": table.Numeric})
		if err == nil {
			got, err = adjustment.Apply(t.Context(), data, c.task, metric.Predictions{Width: len(c.old) / 3, Values: c.old})
		}
		if c.refusal == "" && (err != nil || !slices.Equal(got.Values, c.want)) || c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: got %v and %v", c.text, got.Values, err)
		}
	}
}
