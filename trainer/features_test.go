package trainer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"podium/kernels/cpu"
	"podium/trainer/folds"
	"podium/trainer/params"
	"podium/trainer/table"
)

// mixed has every kind of column. Its target is a coin toss, turned over where flip says.
func mixed(flip func(row int) bool) string {
	return generate("a,b,text,day,x,y", 1500, func(i int, random *rand.Rand) string {
		day := time.Unix(int64(1.6e9+86400*random.IntN(200)), 0).UTC().Format(time.DateOnly)
		words := fmt.Sprintf("w%d w%d and w%d or w%d", random.IntN(99), random.IntN(99), random.IntN(999), random.IntN(999))
		return fmt.Sprintf("a%d,b%d,%s,%s,%d,%v", random.IntN(500), random.IntN(12), words, day, random.IntN(9), random.IntN(2) == 0 != flip(i))
	})
}

func TestARandomTargetShowsNoSkill(t *testing.T) {
	f := fit(t, mixed(func(int) bool { return false }), Spec{Metric: "auc"}, 5, map[string]any{"iterations": 60, "early_stopping_rounds": 0})
	if math.Abs(f.Score-0.5) > 0.05 {
		t.Errorf("the out-of-fold AUC is %v", f.Score)
	}
}

func TestValidationTargetsNeverReachTheModel(t *testing.T) {
	var split folds.Split
	for row := range int32(1500) {
		if row%4 == 0 {
			split.Valid = append(split.Valid, row)
		} else {
			split.Train = append(split.Train, row)
		}
	}
	p, _ := params.Parse(map[string]any{"iterations": 30, "early_stopping_rounds": 0})
	var fingerprints []string
	for _, flipped := range []int{-1, 0, 1} {
		data, err := NewDataset(readCSV(t, mixed(func(row int) bool { return row%4 == flipped }), table.Options{}), Spec{Target: "y"})
		if err != nil {
			t.Fatal(err)
		}
		f, err := data.Fit(t.Context(), split, Options{Device: cpu.New(1), Params: p})
		if err != nil {
			t.Fatal(err)
		}
		fingerprints = append(fingerprints, f.Model.Fingerprint())
	}
	if fingerprints[1] != fingerprints[0] || fingerprints[2] == fingerprints[0] {
		t.Errorf("as it is, with validation targets flipped, and with training targets flipped: %v", fingerprints)
	}
}

func TestEachKindOfFeatureFindsItsSignal(t *testing.T) {
	for name, row := range map[string]func(i int, random *rand.Rand) string{
		"max_ctr_complexity=1": func(_ int, random *rand.Rand) string {
			a, b := random.IntN(20), random.IntN(20)
			return fmt.Sprintf("a%d,b%d,%d", a, b, rand.NewPCG(uint64(a), uint64(b)).Uint64()%2)
		},
		"calendar_features=false": func(i int, _ *rand.Rand) string {
			day := time.Date(2015, 1, 1+i, 0, 0, 0, 0, time.UTC)
			return fmt.Sprintf("%s,0,%v", day.Format(time.DateOnly), day.Weekday() == time.Sunday || day.Weekday() == time.Wednesday)
		},
		"text_bigrams=false": func(i int, random *rand.Rand) string {
			y := random.IntN(2)
			return fmt.Sprintf("Number %d is %s today,0,%d", i, []string{"schön not BAD", "bad not Schön"}[y], y)
		},
	} {
		without, _ := params.ParseText(name)
		without["iterations"], without["depth"] = 40, 2
		text := generate("a,b,y", 3000, row)
		with := fit(t, text, Spec{Metric: "auc"}, 3, map[string]any{"iterations": 40, "depth": 2})
		if off := fit(t, text, Spec{Metric: "auc"}, 3, without); with.Score < 0.97 || off.Score > 0.85 {
			t.Errorf("the AUC is %v, and %v with %s", with.Score, off.Score, name)
		}
	}
}

func TestBorderCountSetsTheBins(t *testing.T) {
	text := generate("x,gaps,few,y", 5000, func(i int, random *rand.Rand) string {
		return fmt.Sprintf("%v,%s,%d,%d", random.NormFloat64(), []string{"", fmt.Sprint(i)}[min(i%9, 1)], i%3, i%2)
	})
	for borders, want := range map[int][]int{1: {2, 3, 2}, 254: {255, 256, 3}, 4096: {4097, 4098, 3}, 65535: {5000, 4445, 3}} {
		var got []int
		for _, feature := range fit(t, text, Spec{}, 1, map[string]any{"iterations": 1, "border_count": borders}).Features {
			got = append(got, feature.Bins)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d borders give bins %v, want %v", borders, got, want)
		}
	}
}

func TestRareValuesInAMostlyZeroColumnGetBorders(t *testing.T) {
	text := generate("x,y", 200_000, func(i int, _ *rand.Rand) string {
		if i%5000 > 0 {
			return "0,0"
		}
		return fmt.Sprintf("%d,%d", 1+i/5000, 1+i/100_000)
	})
	f := fit(t, text, regression, 1, map[string]any{"iterations": 30, "learning_rate": 0.5, "depth": 2})
	requireNear(t, predict(t, f, "x\n0\n20\n21"), 0.05, 0, 1, 2)
}
