//go:build cuda

package boost

import (
	"slices"
	"testing"

	"podium/kernels"
	"podium/trainer/params"
)

func TestPredictionEqualsThePlainSum(t *testing.T) {
	for classes, strategy := range map[int]string{2: params.MultiOutputTree, 11: params.MultiOutputTree, 10: params.OneOutputPerTree} {
		in := synthetic(1, 700, 0, classes, append(repeated(20, 120), 1000)...)
		r := fit(t, in, map[string]any{"multi_strategy": strategy, "grow_policy": params.Lossguide, "iterations": 7})
		got, err := deviceUnderTest(t).(kernels.Predictor).Predict(r.Trees, in.Columns, in.Rows, r.Bias)
		var want []float64
		for row := range in.Rows {
			want = append(want, predict(r, in.Columns, row)...)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%d classes: the predictions differ (%v)", classes, err)
		}
	}
}
