package boost

import (
	"math"
	"math/rand/v2"
	"testing"

	"podium/kernels"
	"podium/trainer/params"
)

// synthetic returns a table whose columns have the given bin counts and whose target needs interactions.
func synthetic(seed uint64, rows, validRows, classes int, bins ...int) Input {
	random := rand.New(rand.NewPCG(seed, 0))
	in := Input{Rows: rows + validRows, TrainRows: rows, Classes: classes}
	for _, n := range bins {
		column := kernels.Column{Bins: n}
		for range in.Rows {
			if bin := random.IntN(n); n > 256 {
				column.Wide = append(column.Wide, uint16(bin))
			} else {
				column.Narrow = append(column.Narrow, uint8(bin))
			}
		}
		in.Columns = append(in.Columns, column)
	}
	x := func(column, row int) float64 {
		c := &in.Columns[column%len(bins)]
		return 4*float64(c.Bin(row))/float64(c.Bins-1) - 2
	}
	for row := range in.Rows {
		y := random.NormFloat64()
		for term := range min(len(bins), 12) {
			y += math.Sin(x(term, row)+float64(term)) * (1 + x(term*5+1, row)) / 2
		}
		if classes > 0 {
			y = min(math.Floor(float64(classes)/(1+math.Exp(-y))), float64(classes-1))
		}
		in.Target = append(in.Target, y)
	}
	return in
}

func repeated(bins, columns int) []int {
	all := make([]int, columns)
	for i := range all {
		all[i] = bins
	}
	return all
}

// resolved returns plain, fully resolved parameters with some changes.
func resolved(t testing.TB, classes int, changes map[string]any) params.Params {
	loss := map[int]string{0: params.RMSE, 1: params.Logloss}[min(classes, 1)]
	if classes > 2 {
		loss = params.MultiClass
	}
	values := map[string]any{
		"loss_function": loss, "iterations": 10, "learning_rate": 0.1, "depth": 6, "max_leaves": 0, "l2_leaf_reg": 3,
		"grow_policy": params.SymmetricTree, "bootstrap_type": params.NoBootstrap, "random_strength": 0,
		"leaf_estimation_iterations": 1, "early_stopping_rounds": 0, "rsm": 1, "colsample_bytree": 1, "colsample_bynode": 1,
	}
	for name, value := range changes {
		values[name] = value
	}
	p, err := params.Parse(values)
	if err != nil {
		t.Fatal(err)
	}
	return p.Resolved()
}

func train(t testing.TB, device kernels.Device, in Input, options Options) *Result {
	t.Helper()
	result, err := Train(t.Context(), device, in, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// predict returns a row's raw scores.
func predict(r *Result, columns []kernels.Column, row int) []float64 {
	scores := append([]float64{}, r.Bias...)
	for i := range r.Trees {
		tree := &r.Trees[i]
		width := len(tree.Values) / len(tree.Rows)
		for k, value := range tree.Values[tree.Leaf(columns, row)*width:][:width] {
			scores[tree.Output+k] += value
		}
	}
	return scores
}
