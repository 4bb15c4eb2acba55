package trainer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"podium/trainer/folds"
	"podium/trainer/table"
)

// Extra and unlabelled rows that repeat train, targets and all, are the worst case for a leak.
func TestAddedRowsFindNoSkillInARandomTarget(t *testing.T) {
	rows := readCSV(t, mixed(func(int) bool { return false }), table.Options{})
	data := must(NewDataset(rows, Spec{Target: "y", Metric: "auc", Extra: rows}))
	for _, settings := range []map[string]any{
		{"iterations": 40, "eta": 0.3, "extra_weight": 3, "recipe": targetRecipe},
		{"iterations": 40, "eta": 0.3, "extra_weight": 0, "pseudo_label_weight": 3, "pseudo_label_confidence": 0, "recipe": targetRecipe},
		{"trainer": "knn", "knn_neighbors": 1, "pseudo_label_weight": 1, "pseudo_label_confidence": 0},
	} {
		options := optionsOf(settings)
		options.Unlabelled = rows
		f := must(data.Train(t.Context(), must(data.Folds(folds.Scheme{Count: 3})), options))
		if math.Abs(f.Score-0.5) > 0.05 || f.Valid.Rows() != rows.Rows {
			t.Errorf("%v: the AUC is %v on %d rows", settings, f.Score, f.Valid.Rows())
		}
	}
}

func TestValidationTargetsNeverReachPseudoLabels(t *testing.T) {
	var split folds.Split
	for row := int32(0); row < 1500; row += 2 {
		split.Valid, split.Train = append(split.Valid, row), append(split.Train, row+1)
	}
	var labels [][]float64
	for _, flipped := range []int{-1, 0, 1} {
		rows := readCSV(t, mixed(func(row int) bool { return row%2 == flipped }), table.Options{})
		data := must(NewDataset(rows, Spec{Target: "y", Extra: rows}))
		options := optionsOf(map[string]any{
			"iterations": 40, "eta": 0.3, "early_stopping_rounds": 5, "pseudo_label_weight": 1, "pseudo_label_confidence": 0, "recipe": targetRecipe,
		})
		options.Params, options.Unlabelled = data.resolve(options.Params, true), rows
		l := data.newLesson(split, options)
		must(must(newCourse(options, 1)).addPseudoLabels(t.Context(), &l))
		labels = append(labels, l.Target[2*rows.Rows:])
	}
	if len(labels[0]) != 1500 || !slices.Equal(labels[0], labels[1]) || slices.Equal(labels[0], labels[2]) {
		t.Error("pseudo-labels must follow the training rows' targets, and only those")
	}
}

func TestExtraRowsCountByTheirWeight(t *testing.T) {
	train, extra := "x,c,y\n"+strings.Repeat("1,a,0\n", 10), "y,x\n"+strings.Repeat("8,1\n", 10)
	spec := regression
	spec.Extra = readCSV(t, extra, table.Options{})
	for weight, want := range map[float64]float64{0: 0, 1: 4, 3: 6} {
		f := fit(t, train, spec, 1, map[string]any{"extra_weight": weight, "iterations": 1, "eta": 1e-9})
		requireNear(t, predict(t, f, "x,c\n1,a"), 1e-6, want)
	}
	for extra, want := range map[string]string{"x\n1": `no column "y"`, "x,y\n1,a\n2,": "extra row 2 has no value", "x,y\n1,d": "classes"} {
		_, err := tryFit(t, "x,y\n1,a\n2,b\n3,c", Spec{Extra: readCSV(t, extra, table.Options{})}, 1, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestExtraRowsKeepToGroupsAndTime(t *testing.T) {
	rowsWith := func(offset float64) *table.Table {
		return readCSV(t, generate("day,x,y", 100, func(i int, random *rand.Rand) string {
			return fmt.Sprintf("%d,%v,%v", i/5, offset+random.Float64(), random.Float64())
		}), table.Options{})
	}
	data := must(NewDataset(rowsWith(0), Spec{Target: "y", Extra: rowsWith(1)}))
	for _, kind := range []folds.Kind{folds.Group, folds.Time} {
		options := optionsOf(nil)
		options.Scheme = folds.Scheme{Kind: kind, Column: "day", Count: 3}
		for _, split := range must(data.Folds(options.Scheme)) {
			// Extra row i has the day of row i.
			want := slices.Clone(split.Train)
			for _, row := range split.Train {
				want = append(want, 100+row)
			}
			if got := data.newLesson(split, options).split.Train; !slices.Equal(got, want) {
				t.Errorf("%s folds train on %v, want %v", kind, got, want)
			}
		}
	}
}
