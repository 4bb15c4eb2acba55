//go:build cuda

package boost

import (
	"slices"
	"testing"

	"podium/kernels/forest"
	"podium/trainer/params"
)

func TestPredictionEqualsThePlainSum(t *testing.T) {
	for classes, strategy := range map[int]string{2: params.MultiOutputTree, 3: params.MultiOutputTree, 11: params.MultiOutputTree, 10: params.OneOutputPerTree} {
		in := synthetic(1, 700, 18_001, classes, append(repeated(20, 12*classes), 1000)...)
		r := fit(t, in, map[string]any{"multi_strategy": strategy, "grow_policy": params.Lossguide, "iterations": 7})
		inputs := make([]forest.Input, len(in.Columns))
		for i, column := range in.Columns {
			if inputs[i].Column = column; i%2 == 1 {
				inputs[i] = forest.Input{Find: func(bins []uint8, first int) { copy(bins, column.Narrow[first:]) }}
			}
		}
		got, err := deviceUnderTest(t).(forest.Device).PredictFrom(r.Trees, inputs, in.Rows, r.Bias, 2)
		var want []float64
		for row := range in.Rows {
			want = append(want, predict(r, in.Columns, row)...)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%d classes: the predictions differ (%v)", classes, err)
		}
	}
}
