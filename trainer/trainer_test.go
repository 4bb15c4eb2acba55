package trainer

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podium/kernels/cpu"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/params"
	"podium/trainer/table"
)

func readCSV(t *testing.T, text string, options table.Options) *table.Table {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	read, err := table.Read(path, options)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// generate returns a CSV text with a line from each call of row.
func generate(header string, rows int, row func(i int, random *rand.Rand) string) string {
	random, lines := rand.New(rand.NewPCG(1, 2)), []string{header}
	for i := range rows {
		lines = append(lines, row(i, random))
	}
	return strings.Join(lines, "\n")
}

// tryFit learns the column y. One fold means every row, with no validation.
func tryFit(t *testing.T, text string, spec Spec, foldCount int, settings map[string]any) (*Fit, error) {
	t.Helper()
	spec.Target = "y"
	data, err := NewDataset(readCSV(t, text, table.Options{}), spec)
	if err != nil {
		return nil, err
	}
	p, err := params.Parse(settings)
	if err != nil {
		t.Fatal(err)
	}
	splits := make([]folds.Split, 1)
	if splits[0], err = folds.Holdout(0, 0, data.Task, data.Target); foldCount > 1 {
		splits, err = folds.Make(folds.Scheme{Kind: folds.Stratified, Count: foldCount}, data.Table, data.Task, data.Target)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data.Train(t.Context(), splits, Options{Device: cpu.New(1), Params: p})
}

func fit(t *testing.T, text string, spec Spec, foldCount int, settings map[string]any) *Fit {
	t.Helper()
	f, err := tryFit(t, text, spec, foldCount, settings)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// predict goes through the model's file, as users do.
func predict(t *testing.T, f *Fit, text string) []float64 {
	t.Helper()
	var file bytes.Buffer
	if err := f.Model.Save(&file); err != nil {
		t.Fatal(err)
	}
	m, err := model.Load(&file)
	if err != nil {
		t.Fatal(err)
	}
	predictions, err := m.Predict(readCSV(t, text, m.ReadOptions()), 0)
	if err != nil {
		t.Fatal(err)
	}
	return predictions.Values
}

func requireNear(t *testing.T, got []float64, tolerance float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var regression = Spec{Task: metric.Regression}

func TestMissingAndUnseenCategoriesGetSensiblePredictions(t *testing.T) {
	text := generate("c,y", 600, func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%s,%d", []string{"a", "b", "c", ""}[i%4], i%4*10)
	})
	got := predict(t, fit(t, text, regression, 1, nil), "c,other\na,1\n,1\nnew,1")
	requireNear(t, got[:2], 0.1, 0, 30)
	requireNear(t, got[2:], 5.1, 15)
}

func TestConstantFeaturesPredictTheMean(t *testing.T) {
	text := "x,c,y\n1,a,1\n1,a,2\n1,a,3\n1,a,6"
	requireNear(t, predict(t, fit(t, text, regression, 1, nil), text), 1e-9, 3, 3, 3, 3)
}

func TestInfinityGoesWithTheNumbers(t *testing.T) {
	text := "x,y\n0,0\n1,0\ninf,0\nNaN,1\nNaN,1"
	for _, side := range []string{params.NanLearn, params.NanMin, params.NanMax} {
		requireNear(t, predict(t, fit(t, text, regression, 1, map[string]any{"nan_mode": side, "learning_rate": 0.1}), text), 0.01, 0, 0, 0, 1, 1)
	}
}

func TestProbabilityColumnsStayAlignedWithRareAndGappedLabels(t *testing.T) {
	text := generate("x,y", 200, func(i int, _ *rand.Rand) string { return fmt.Sprintf("%d,%d", i%2, i%2*3) }) + "\n5,1"
	f := fit(t, text, Spec{}, 5, map[string]any{"iterations": 200})
	if !slices.Equal(f.Model.Classes, []string{"0", "1", "3"}) {
		t.Fatalf("classes are %v", f.Model.Classes)
	}
	requireNear(t, predict(t, f, "x\n0\n1"), 0.05, 1, 0, 0, 0, 0, 1)
}

// curve is y = 3x with noise, and a weight. The first row can be changed.
func curve(scale, firstTarget, firstWeight float64) string {
	return generate("x,z,w,y", 1000, func(i int, random *rand.Rand) string {
		x, z, w, noise := random.Float64(), random.Float64(), 1+random.Float64(), random.NormFloat64()/10
		if i == 0 {
			return fmt.Sprintf("1,-5,%v,%v", scale*firstWeight, firstTarget)
		}
		return fmt.Sprintf("%v,%v,%v,%v", x, z, scale*w, 3*x+noise)
	})
}

func TestWeightsAndOutliers(t *testing.T) {
	const probes = "x,z\n0.1,0.5\n0.5,0.5\n0.9,0.5"
	settings := map[string]any{"weight_column": "w", "iterations": 300, "learning_rate": 0.1}
	usual := predict(t, fit(t, curve(1, 3, 1), regression, 1, settings), probes)
	requireNear(t, usual, 0.15, 0.3, 1.5, 2.7)
	requireNear(t, predict(t, fit(t, curve(0.001, 3, 1), regression, 1, settings), probes), 1e-9, usual...)
	requireNear(t, predict(t, fit(t, curve(1, 3, 1e6), regression, 1, settings), probes), 0.15, 0.3, 1.5, 2.7)
	settings["iterations"], settings["border_count"] = 1000, 1024 // a bin for the outlier alone
	requireNear(t, predict(t, fit(t, curve(1, 3e6, 1), regression, 1, settings), probes), 0.3, 0.3, 1.5, 2.7)
}

func TestCloseLargeNumbersAreSeparated(t *testing.T) {
	text := generate("x,y", 100, func(i int, _ *rand.Rand) string { return fmt.Sprintf("%d,%d", 1700000000+i%2*30, i%2) })
	requireNear(t, predict(t, fit(t, text, Spec{}, 1, nil), "x\n1700000000\n1700000030"), 0.1, 0, 1)
	text = generate("x,y", 100, func(i int, _ *rand.Rand) string { return fmt.Sprintf("%d,%d", i%2, 1700000000+i%2*30) })
	requireNear(t, predict(t, fit(t, text, regression, 1, nil), "x\n0\n1"), 0.1, 1700000000, 1700000030)
}

func TestRefusalsNameTheCause(t *testing.T) {
	const text = "x,c,w,y\n1,a,1,0\n2,b,-1,1\n3,a,1,0\n4,b,1,1"
	for _, c := range []struct {
		text     string
		settings map[string]any
		want     string
	}{
		{"x,y\n1,0\n2,\n3,1", nil, `"y" has no value in row 2`},
		{"x,y\n1,a\n2,a", nil, "only one class"},
		{"x,label\n1,a\n2,b", nil, `no column "y"`},
		{text, map[string]any{"weight_column": "w"}, "row 2 has -1 in weight_column"},
		{text, map[string]any{"weight_column": "y"}, "cannot also be the weight"},
		{text, map[string]any{"loss_function": "MAE"}, "does not suit a binary task"},
		{text, map[string]any{"monotone_constraints": "{c: 1}"}, `"c" is categorical`},
		{text, map[string]any{"ignored_features": "nope"}, "nope"},
		{"x,y\n1,-2.5\n2,3", map[string]any{"loss_function": "Poisson"}, "row 1 has the target -2.5"},
	} {
		if _, err := tryFit(t, c.text, Spec{}, 1, c.settings); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	f := fit(t, curve(1, 3, 1), regression, 1, map[string]any{"iterations": 5})
	if _, err := f.Model.Predict(readCSV(t, "z,w\n1,1", table.Options{}), 0); err == nil || !strings.Contains(err.Error(), `no column "x"`) {
		t.Errorf("got %v", err)
	}
}

func TestTheMetricChoosesTheLossAndTheTransform(t *testing.T) {
	text := "x,y\n" + strings.Repeat("1,0\n1,3\n1,255\n", 20)
	for name, want := range map[string]float64{"rmse": 86, "mae": 3, "rmsle": math.Cbrt(1*4*256) - 1} {
		requireNear(t, predict(t, fit(t, text, Spec{Task: metric.Regression, Metric: name}, 1, nil), "x\n1"), 1e-4, want)
	}
}

func TestClassWeightsAndBaselinesShiftPredictions(t *testing.T) {
	text := "x,b,y\n" + strings.Repeat("1,2,0\n1,2,0\n1,2,0\n1,2,1\n", 10)
	for name, value := range map[string]any{"scale_pos_weight": 3, "auto_class_weights": params.Balanced, "class_weights": "1,3"} {
		requireNear(t, predict(t, fit(t, text, Spec{}, 1, map[string]any{name: value}), "x\n1"), 1e-4, 0.5)
	}
	f := fit(t, text, regression, 1, map[string]any{"baseline_column": "b"})
	requireNear(t, predict(t, f, "x,b\n1,2\n1,12"), 1e-6, 0.25, 10.25)
}
