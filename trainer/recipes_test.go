package trainer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"podium/trainer/features"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/table"
)

const targetRecipe = "m = mean(target, by=[a, b])\nn = count(a)\nq = quantile(target, 0.7, by=a)"

func TestARecipeTravelsWithItsModel(t *testing.T) {
	text := generate("a,b,c,y", 600, func(_ int, random *rand.Rand) string {
		a, b, c := 1+9*random.Float64(), 1+9*random.Float64(), random.IntN(30)
		return fmt.Sprintf("%.3f,%.3f,%d,%.4f", a, b, c, a/b+float64(c*7%5))
	})
	data := must(NewDataset(readCSV(t, text, table.Options{}), Spec{Target: "y"}))
	split := must(data.Holdout(0.2, 0))
	for _, settings := range []map[string]any{
		{"iterations": 100, "eta": 0.2, "seed_count": 3},
		{"iterations": 100, "eta": 0.2, "baseline_column": "level"},
		{"trainer": "knn", "knn_neighbors": 3},
	} {
		settings["recipe"], settings["ignored_features"] = "ratio = a / b\nlevel = mean(target, by=c)", "a,b,c"
		f := must(data.Fit(t.Context(), split, optionsOf(settings)))
		if got := features.Pick(predict(t, f, strings.Replace(text, ",y", ",other", 1)), split.Valid); !slices.Equal(got, f.Valid.Values) || f.Score > 0.8 {
			t.Errorf("%v scores %v, and predicts %v from its file and %v in the fit", settings, f.Score, got[:3], f.Valid.Values[:3])
		}
	}
}

func TestFoldsAndRunsShareARecipesColumns(t *testing.T) {
	data := must(NewDataset(readCSV(t, twoOutcomes, table.Options{}), Spec{Target: "a"}))
	splits, options := must(data.Folds(folds.Scheme{Count: 2})), optionsOf(map[string]any{"recipe": "s = x + z\nm = mean(target, by=c)"})
	first, second := must(data.Inputs(t.Context(), splits[0], options)), must(data.Inputs(t.Context(), splits[1], options))
	if first.Column("s") != second.Column("s") || first.Column("m").Number(0) == second.Column("m").Number(0) {
		t.Error("folds must share the columns that use no target, and only those")
	}
}

func TestARecipeFindsNoSkillInARandomTarget(t *testing.T) {
	for _, settings := range []map[string]any{{"iterations": 40, "early_stopping_rounds": 0}, {"trainer": "knn"}} {
		settings["recipe"] = targetRecipe
		if f := fit(t, mixed(func(int) bool { return false }), Spec{Metric: "auc"}, 5, settings); math.Abs(f.Score-0.5) > 0.05 {
			t.Errorf("%v: the out-of-fold AUC is %v", settings, f.Score)
		}
	}
	if _, err := tryFit(t, "x,y\n1,0\n2,1", Spec{}, 1, map[string]any{"recipe": "leak = y + x"}); err == nil || !strings.HasPrefix(err.Error(), "recipe: ") {
		t.Errorf("a recipe that reads the target gave %v", err)
	}
}

func TestTreesStartFromAnotherRunsPredictions(t *testing.T) {
	rows, unmoved := readCSV(t, twoOutcomes, table.Options{}), map[string]any{"iterations": 1, "eta": 1e-9, "baseline_run": 7, "boost_from_average": false}
	for _, spec := range []Spec{{Target: "a"}, {Target: "up"}, {Target: "b"}, {Targets: []string{"up", "down"}}} {
		data := must(NewDataset(rows, spec))
		splits := must(data.Folds(folds.Scheme{Count: 2}))
		first := must(data.Train(t.Context(), splits, optionsOf(map[string]any{"iterations": 5})))
		if _, err := data.Train(t.Context(), splits, optionsOf(unmoved)); err == nil || !strings.Contains(err.Error(), "predictions of run 7") {
			t.Errorf("without the run's columns, got %v", err)
		}
		wider := model.WithPredictions(rows, data.outline().RunColumns(7), first.Valid, nil)
		second := must(must(NewDataset(wider, spec)).Train(t.Context(), splits, optionsOf(unmoved)))
		for _, got := range []metric.Predictions{second.Valid, must(second.Model.Predict(wider, 0))} {
			requireNear(t, got.Values[:20], 1e-6, first.Valid.Values[:20]...)
		}
	}
}
