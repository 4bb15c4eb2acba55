package metric

import (
	"slices"
	"testing"
)

func TestBinaryThresholdIsTheBestOne(t *testing.T) {
	truth, p, _ := example(Binary)
	for _, name := range []string{"accuracy", "balanced_accuracy", "f1", "macro_f1", "mcc", "qwk"} {
		m, best := lookup(t, name), 0.0
		for _, cut := range p.Values {
			best = max(best, m.ScoreWith(Binary, truth, p, nil, []float64{cut}))
		}
		if got := m.ScoreWith(Binary, truth, p, nil, m.FitThresholds(Binary, truth, p)); !near(got, best) {
			t.Errorf("%s: fitted %v, but %v is possible", name, got, best)
		}
	}
	if thresholds := lookup(t, "auc").FitThresholds(Binary, truth, p); thresholds != nil {
		t.Errorf("AUC has thresholds %v", thresholds)
	}
}

func TestOrdinalCutsUndoShrinkage(t *testing.T) {
	m := lookup(t, "qwk")
	truth := []float64{3, 3, 4, 4, 5, 5, 8, 8}
	p := Predictions{1, []float64{4.1, 4.2, 4.4, 4.45, 4.6, 4.7, 5.2, 5.3}}
	if got := m.Labels(Regression, p, m.FitThresholds(Regression, truth, p)); !slices.Equal(got, truth) {
		t.Errorf("labels %v, want %v", got, truth)
	}
}

func TestOrdinalClassesUseTheExpectedClass(t *testing.T) {
	m, truth := lookup(t, "qwk"), []float64{0, 1, 2}
	p := Predictions{3, []float64{0.6, 0.2, 0.2, 0.45, 0.15, 0.4, 0.2, 0.2, 0.6}}
	if got := m.Labels(Multiclass, p, m.FitThresholds(Multiclass, truth, p)); !slices.Equal(got, truth) {
		t.Errorf("labels %v, want %v", got, truth)
	}
}

func TestDivisorsLetARareClassWin(t *testing.T) {
	m, p := lookup(t, "balanced_accuracy"), Predictions{Width: 3}
	var truth []float64
	for range 20 {
		truth, p.Values = append(truth, 0, 1), append(p.Values, 0.8, 0.19, 0.01, 0.19, 0.8, 0.01)
	}
	truth, p.Values = append(truth, 2), append(p.Values, 0.4, 0.35, 0.25)
	plain, fitted := m.Score(Multiclass, truth, p, nil), m.ScoreWith(Multiclass, truth, p, nil, m.FitThresholds(Multiclass, truth, p))
	if !near(plain, 2.0/3) || fitted != 1 {
		t.Errorf("%v without thresholds and %v with them", plain, fitted)
	}
}
