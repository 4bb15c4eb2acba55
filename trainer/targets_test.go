package trainer

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"podium/kernels/cpu"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func optionsOf(settings map[string]any) Options {
	return Options{Device: cpu.New(1), Params: must(params.Parse(settings))}
}

// twoOutcomes has the numbers a and b, and the labels up and down.
var twoOutcomes = generate("x,z,c,a,b,up,down", 300, func(_ int, random *rand.Rand) string {
	x, z := random.NormFloat64(), random.NormFloat64()
	return fmt.Sprintf("%.3f,%.3f,c%d,%.3f,%.0f,%v,%s", x, z, random.IntN(9), x+random.NormFloat64()/3, 2*math.Tanh(z+random.NormFloat64()),
		x+random.NormFloat64() > 0, map[bool]string{true: "yes", false: "no"}[z+random.NormFloat64()/4 > 1])
})

func TestEachOfSeveralTargetsIsFittedAsIfAlone(t *testing.T) {
	rows, outcomes := readCSV(t, twoOutcomes, table.Options{}), []string{"a", "b", "up", "down"}
	for _, c := range []struct {
		spec     Spec
		settings map[string]any
	}{
		{Spec{Targets: []string{"a", "b"}, Task: metric.Regression}, map[string]any{"iterations": 60, "eta": 0.3, "early_stopping_rounds": 5, "refit": true}},
		{Spec{Targets: []string{"up", "down"}, Metric: "f1"}, map[string]any{"iterations": 10, "recipe": "m = mean(target, by=c)\ns = x + z"}},
		{Spec{Targets: []string{"up", "down"}, Metric: "auc"}, map[string]any{"trainer": "knn"}},
	} {
		c.spec.Ignore = outcomes
		data := must(NewDataset(rows, c.spec))
		splits := must(data.Folds(folds.Scheme{Count: 3}))
		all := must(data.Train(t.Context(), splits, optionsOf(c.settings)))
		predictions := metric.Predictions{Width: 2, Values: predict(t, all, twoOutcomes)}
		for i, target := range data.Targets {
			c.spec.Targets = []string{target}
			alone := must(must(NewDataset(rows, c.spec)).Train(t.Context(), splits, optionsOf(c.settings)))
			if !slices.Equal(predictions.Column(i).Values, predict(t, alone, twoOutcomes)) || all.TargetScores[i] != alone.Score ||
				!slices.Equal(metric.ThresholdsOf(all.Model.Thresholds, 2, i), alone.Model.Thresholds) {
				t.Errorf("%v: %s scores %v beside another target, and %v alone", c.settings, target, all.TargetScores[i], alone.Score)
			}
		}
		if all.Score != (all.TargetScores[0]+all.TargetScores[1])/2 {
			t.Errorf("%v is not the mean of %v", all.Score, all.TargetScores)
		}
	}
}

func TestSHAPValuesAddUpForEachTarget(t *testing.T) {
	rows := readCSV(t, twoOutcomes, table.Options{})
	data := must(NewDataset(rows, Spec{Targets: []string{"a", "b"}, Ignore: []string{"up", "down"}}))
	m := must(data.Train(t.Context(), must(data.Folds(folds.Scheme{Count: 2})), optionsOf(map[string]any{"iterations": 10, "recipe": "m = mean(target, by=c)"}))).Model
	c, raw := must(m.SHAP(rows, 0)), must(m.Raw(rows, 0))
	for row := range 20 {
		sums := slices.Clone(c.Expected)
		for column := range c.Columns {
			sums[0], sums[1] = sums[0]+c.Of(row, column)[0], sums[1]+c.Of(row, column)[1]
		}
		requireNear(t, sums, 1e-9, raw[2*row:][:2]...)
	}
	if s := must(m.Summarize(rows, 0)); s.Targets[0].Columns[0].Name != "x" || s.Targets[1].Columns[0].Name != "z" {
		t.Errorf("the targets follow %s and %s", s.Targets[0].Columns[0].Name, s.Targets[1].Columns[0].Name)
	}
}

func TestTargetsThatShareNoTaskAreRefused(t *testing.T) {
	rows := readCSV(t, twoOutcomes, table.Options{})
	for targets, want := range map[string]string{"a c": `"c" does not fit`, "a down": `"down" does not fit`, "a A": "named twice"} {
		if _, err := NewDataset(rows, Spec{Targets: strings.Fields(targets)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", targets, err, want)
		}
	}
	data := must(NewDataset(rows, Spec{Targets: []string{"down", "up"}}))
	_, err := data.Fit(t.Context(), must(data.Holdout(0, 0)), optionsOf(map[string]any{"class_weights": "yes:3", "iterations": 1}))
	if err == nil || !strings.Contains(err.Error(), `target "up": class_weights`) {
		t.Errorf("weights for a class that one target lacks gave %v", err)
	}
}

func TestAFitResumesFromAnyOfItsCheckpoints(t *testing.T) {
	rows := readCSV(t, twoOutcomes, table.Options{})
	data := must(NewDataset(rows, Spec{Targets: []string{"up", "down"}, Ignore: []string{"a", "b"}}))
	split := must(data.Holdout(0.3, 0))
	options := optionsOf(map[string]any{"iterations": 6, "seed_count": 2, "eval_metric": "auc", "pseudo_label_weight": 1, "pseudo_label_confidence": 0.5})
	var checkpoints [][]byte
	options.Unlabelled, options.Checkpoint = rows, func(save func() ([]byte, error)) error {
		checkpoints = append(checkpoints, must(save()))
		return nil
	}
	want := must(data.Fit(t.Context(), split, options))
	for i := 0; i < len(checkpoints); i += 5 {
		offered := 0
		options.Resume, options.Checkpoint = checkpoints[i], func(func() ([]byte, error)) error {
			if offered++; offered >= len(checkpoints)-i {
				return errors.New("rounds were grown again")
			}
			return nil
		}
		got := must(data.Fit(t.Context(), split, options))
		if got.Model.Fingerprint() != want.Model.Fingerprint() || !slices.Equal(got.Curve.Valid, want.Curve.Valid) || got.Curve.Valid[0] < 0.5 {
			t.Errorf("from checkpoint %d, the model or its curve %v differs", i, got.Curve.Valid)
		}
	}
}
