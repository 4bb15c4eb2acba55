package choose

import (
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"podium/kernels/cpu"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/table"
)

// studyOf makes rows with numbers a to d, whole numbers shop and item, a unique time t, and the target y.
func studyOf(t *testing.T, rows int, seed uint64, task metric.Task, target func(cells []float64, random *rand.Rand) float64) *Study {
	data, random := &table.Table{Rows: rows}, rand.New(rand.NewPCG(seed, 1))
	for _, name := range []string{"a", "b", "c", "d", "shop", "item", "t", "y"} {
		data.Columns = append(data.Columns, &table.Column{Name: name, Kind: table.Numeric})
	}
	for row := range rows {
		cells := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64(),
			float64(random.IntN(rows / 12)), float64(random.IntN(8)), float64(row)}
		for i, cell := range append(cells, target(cells, random)) {
			data.Columns[i].Float64 = append(data.Columns[i].Float64, cell)
		}
	}
	dataset, err := trainer.NewDataset(data, trainer.Spec{Target: "y", Task: task})
	if err != nil {
		t.Fatal(err)
	}
	splits, err := dataset.Folds(folds.Scheme{Count: 4})
	if err != nil {
		t.Fatal(err)
	}
	return &Study{
		Data: dataset, Splits: splits, Settings: map[string]any{"iterations": 40, "depth": 3, "learning_rate": 0.2},
		Borrow: func(_ context.Context, work func(trainer.Options) error) error {
			return work(trainer.Options{Device: cpu.New(1), Threads: 1})
		},
	}
}

func mustSearch(t *testing.T, s *Study) *Finding {
	found, err := s.Search(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestASearchFindsPlantedFeatures(t *testing.T) {
	t.Parallel()
	s := studyOf(t, 1200, 1, metric.Regression, func(cells []float64, random *rand.Rand) float64 {
		return cells[0]*cells[1] + float64(int(cells[4])%2) + cells[2] + random.NormFloat64()/4
	})
	found := mustSearch(t, s)
	for _, formula := range []string{"a * b", "category(shop)"} {
		if !slices.ContainsFunc(found.Features, func(f KeptFeature) bool { return f.Formula == formula }) {
			t.Errorf("%s is not among %v", formula, found.Features)
		}
	}
	if found.After > 0.7*found.Before {
		t.Errorf("the score only goes from %v to %v", found.Before, found.After)
	}
	if again := mustSearch(t, s); !reflect.DeepEqual(found, again) {
		t.Errorf("one search finds %v, and the next %v", found, again)
	}
}

func coin(_ []float64, random *rand.Rand) float64 { return float64(random.IntN(2)) }

func TestASearchFindsNothingInARandomTarget(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		if found := mustSearch(t, studyOf(t, 600, seed, metric.Binary, coin)); len(found.Features) > 0 || found.After != found.Before || found.Tried < 50 {
			t.Errorf("seed %d: %+v", seed, found)
		}
	}
}

func TestNoRecipeShowsSkillOnARandomTarget(t *testing.T) {
	t.Parallel()
	s := studyOf(t, 3000, 1, metric.Binary, coin)
	p, err := params.Parse(map[string]any{"iterations": 30, "early_stopping_rounds": 0, "recipe": `
		_signed = 2 * y - 1
		own = mean(y, by=t, smooth=0)
		pair = mean(_signed, by=[shop, item], smooth=0)
		spread = std(y, by=[shop, item])
		top = quantile(target, 0.9, by=round(a, 2))
		gap = mean(y) - mean(y, by=shop)
		last = lag(y, by=shop, time=t)
		tied = rolling_mean(y, 3, by=shop, time=item)
		backwards = lag(y, time=-t)
		near = neighbor_mean(y, near=[a, b], k=1)`})
	if err != nil {
		t.Fatal(err)
	}
	fit, err := s.Data.Train(t.Context(), s.Splits, trainer.Options{Device: cpu.New(1), Params: p})
	if err != nil {
		t.Fatal(err)
	}
	// Guessing has an AUC of 0.5, give or take 0.011.
	auc, _ := metric.Lookup("auc")
	if got := auc.Score(metric.Binary, s.Data.Target, fit.Valid, nil); got > 0.53 {
		t.Errorf("the AUC is %v", got)
	}
}
