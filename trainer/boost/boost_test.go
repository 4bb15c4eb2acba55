package boost

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/trainer/params"
)

var policyNames = []string{params.SymmetricTree, params.Depthwise, params.Lossguide}

func fit(t *testing.T, in Input, changes map[string]any) *Result {
	t.Helper()
	return train(t, deviceUnderTest(t), in, Options{Params: resolved(t, in.Classes, changes)})
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }

func TestStumpIsTheBestByBruteForce(t *testing.T) {
	in := synthetic(3, 3000, 0, 0, 50, 7, 300, 20)
	in.Columns[1].OneHot, in.Columns[3].Missing = true, true
	for row := range in.Rows { // missing values belong with the high bins
		if bin := in.Columns[3].Bin(row); bin == 0 || bin > 11 {
			in.Target[row] += 5
		}
	}
	r := fit(t, in, map[string]any{"iterations": 1, "depth": 1, "learning_rate": 1})

	var best kernels.Split
	var values [2]float64
	for c := range in.Columns {
		for low := range in.Columns[c].Bins {
			for high := low; high < in.Columns[c].Bins; high++ {
				if column := in.Columns[c]; column.OneHot && low != high || !column.OneHot && low > 1 || low == 1 && !column.OneHot && !column.Missing {
					continue
				}
				split := kernels.Split{Column: int32(c), Low: int32(low), High: int32(high), Children: [2]int32{-1, -2}}
				var sums, counts [2]float64
				for row, y := range in.Target {
					side := (&kernels.Tree{Splits: []kernels.Split{split}}).Leaf(in.Columns, row)
					sums[side] += y - r.Bias[0]
					counts[side]++
				}
				if split.Gain = float32(sums[0]*sums[0]/(counts[0]+3) + sums[1]*sums[1]/(counts[1]+3)); split.Gain > best.Gain {
					best, values = split, [2]float64{sums[0] / (counts[0] + 3), sums[1] / (counts[1] + 3)}
				}
			}
		}
	}
	got := r.Trees[0].Splits[0]
	if got.Column != best.Column || got.Low != 1 || got.Low != best.Low || got.High != best.High || !near(float64(got.Gain), float64(best.Gain), 1e-4) {
		t.Errorf("split %+v, want %+v", got, best)
	}
	if v := r.Trees[0].Values; !near(v[0], values[0], 1e-6) || !near(v[1], values[1], 1e-6) {
		t.Errorf("values %v, want %v", v, values)
	}
}

// Each loss's reference is its textbook formula, in float64 and the target's own units.
var referenceLosses = map[string]func(y float64, s []float64) float64{
	params.RMSE:     func(y float64, s []float64) float64 { return (y - s[0]) * (y - s[0]) },
	params.MAE:      func(y float64, s []float64) float64 { return math.Abs(y - s[0]) },
	params.Quantile: func(y float64, s []float64) float64 { return max(0.9*(y-s[0]), -0.1*(y-s[0])) },
	params.Huber: func(y float64, s []float64) float64 {
		if r := math.Abs(y - s[0]); r > 40 {
			return 40 * (r - 20)
		}
		return (y - s[0]) * (y - s[0]) / 2
	},
	params.Poisson: func(y float64, s []float64) float64 { return 2 * (y*(math.Log(y)-s[0]) - y + math.Exp(s[0])) },
	params.Tweedie: func(y float64, s []float64) float64 {
		return 2 * (-4*math.Sqrt(y) + 2*y*math.Exp(-s[0]/2) + 2*math.Exp(s[0]/2))
	},
	params.Logloss: func(y float64, s []float64) float64 { return math.Log1p(math.Exp(s[0])) - y*s[0] },
	params.MultiClass: func(y float64, s []float64) float64 {
		return math.Log(math.Exp(s[0])+math.Exp(s[1])+math.Exp(s[2])) - s[int(y)]
	},
}

func TestCurvesFallAndMatchTheTrees(t *testing.T) {
	for loss, reference := range referenceLosses {
		for _, boosting := range []string{params.Plain, params.DART} {
			classes := map[string]int{params.Logloss: 2, params.MultiClass: 3}[loss]
			in := synthetic(4, 2000, 500, classes, 30, 30, 30, 30)
			for row, y := range in.Target {
				if in.Weight = append(in.Weight, float64(1+row%3)); classes == 0 {
					in.Target[row] = 100 * math.Exp(y/3)
				}
			}
			changes := map[string]any{"loss_function": loss, "iterations": 40, "depth": 3, "boosting_type": boosting, "leaf_estimation_iterations": 2}
			if name, ok := map[string]string{params.Quantile: "quantile_alpha", params.Huber: "huber_delta"}[loss]; ok {
				changes[name] = map[string]float64{params.Quantile: 0.9, params.Huber: 40}[loss]
			}
			r := fit(t, in, changes)
			var sum, weight float64
			for row := in.TrainRows; row < in.Rows; row++ {
				sum += in.Weight[row] * reference(in.Target[row], predict(r, in.Columns, row))
				weight += in.Weight[row]
			}
			want := sum / weight
			if loss == params.RMSE {
				want = math.Sqrt(want)
			}
			if got := r.ValidLoss[39]; !near(got, want, 1e-4) || got > 0.92*r.ValidLoss[0] {
				t.Errorf("%s, %s: the curve goes from %v to %v, and the trees score %v", loss, boosting, r.ValidLoss[0], got, want)
			}
		}
	}
}

func TestQuantileLeavesAreExact(t *testing.T) {
	in := synthetic(5, 999, 0, 0, 9, 9)
	r := fit(t, in, map[string]any{"loss_function": params.Quantile, "quantile_alpha": 0.75, "iterations": 1, "depth": 2, "learning_rate": 1})
	byLeaf := make([][]float64, len(r.Trees[0].Rows))
	for row, y := range in.Target {
		leaf := r.Trees[0].Leaf(in.Columns, row)
		byLeaf[leaf] = append(byLeaf[leaf], y)
	}
	for leaf, targets := range byLeaf {
		slices.Sort(targets)
		if got, want := r.Bias[0]+r.Trees[0].Values[leaf], targets[(3*len(targets)+3)/4-1]; !near(got, want, 1e-6) {
			t.Errorf("leaf %d predicts %v, want %v", leaf, got, want)
		}
	}
}

func TestLeavesKeepEnoughRows(t *testing.T) {
	in := synthetic(6, 1500, 0, 2, repeated(60, 10)...)
	for _, policy := range policyNames {
		for _, tree := range fit(t, in, map[string]any{"grow_policy": policy, "min_data_in_leaf": 40, "l2_leaf_reg": 0}).Trees {
			counted := make([]int64, len(tree.Rows))
			for row := range in.Rows {
				counted[tree.Leaf(in.Columns, row)]++
			}
			if !slices.Equal(counted, tree.Rows) || slices.Min(counted) < 40 || len(counted) < 8 {
				t.Fatalf("%s: leaves hold %v rows and record %v", policy, counted, tree.Rows)
			}
		}
	}
}

// On the CPU, a symmetric stump counts rows in its histograms and a depthwise one checks afterwards.
func TestBothWaysOfCountingRowsAgree(t *testing.T) {
	in := synthetic(7, 400, 0, 3, 40, 40, 5, 300, 12)
	in.Columns[1].Missing, in.Columns[2].OneHot = true, true
	var results [2]*Result
	for i, policy := range policyNames[:2] {
		results[i] = fit(t, in, map[string]any{"grow_policy": policy, "depth": 1, "iterations": 200, "min_data_in_leaf": 130, "random_strength": 1})
	}
	requireSame(t, "depthwise", results[0], results[1])
}

func TestSparseColumnsEqualDenseOnes(t *testing.T) {
	sparse := synthetic(8, 6000, 100, 3, repeated(200, 400)...)
	dense := sparse
	dense.Columns = slices.Clone(sparse.Columns)
	for c, column := range sparse.Columns {
		dense.Columns[c].Narrow = nil // 16-bit columns are never stored sparsely
		for row := range column.Narrow {
			if (row+c)%11 > 0 && row%50 > 0 { // every fiftieth row is all exceptions
				column.Narrow[row] = uint8(c % 200)
			}
			dense.Columns[c].Wide = append(dense.Columns[c].Wide, uint16(column.Narrow[row]))
		}
	}
	changes := map[string]any{"iterations": 2, "depth": 3}
	requireSame(t, "sparse", fit(t, dense, changes), fit(t, sparse, changes))
}

func TestMonotoneConstraintsHold(t *testing.T) {
	for _, policy := range policyNames {
		in := synthetic(9, 2000, 0, 0, 20, 20, 20)
		in.Columns[0].Monotone, in.Columns[1].Monotone = 1, -1
		r := fit(t, in, map[string]any{"grow_policy": policy, "iterations": 30, "learning_rate": 0.5})
		for c, sign := range []float64{1, -1} {
			rise := 0.0
			for row := range 100 {
				var curve []float64
				for bin := range uint8(20) {
					in.Columns[c].Narrow[row] = bin
					curve = append(curve, sign*predict(r, in.Columns, row)[0])
				}
				if rise += curve[19] - curve[0]; !slices.IsSorted(curve) {
					t.Fatalf("%s: column %d gives %v", policy, c, curve)
				}
			}
			if rise == 0 {
				t.Errorf("%s: column %d is never used", policy, c)
			}
		}
	}
}

func TestPathsStayInOneInteractionGroup(t *testing.T) {
	in := synthetic(10, 2000, 0, 0, 20, 20, 20, 20)
	for c, groups := range []uint64{1, 1 | 2, 2, 4} {
		in.Columns[c].Groups = groups
	}
	for _, policy := range policyNames {
		for _, tree := range fit(t, in, map[string]any{"grow_policy": policy, "iterations": 20}).Trees {
			var walk func(at int32, groups uint64)
			walk = func(at int32, groups uint64) {
				if groups == 0 {
					t.Fatalf("%s: a path crosses groups in %+v", policy, tree.Splits)
				}
				for side := 0; at >= 0 && side < 2; side++ {
					walk(tree.Splits[at].Children[side], groups&in.Columns[tree.Splits[at].Column].Groups)
				}
			}
			walk(0, 7)
		}
	}
}

func TestEarlyStoppingKeepsTheBestRound(t *testing.T) {
	in := synthetic(11, 300, 300, 0, 50, 50, 50)
	options := Options{Params: resolved(t, 0, map[string]any{"iterations": 1000, "learning_rate": 0.3, "early_stopping_rounds": 7})}
	r := train(t, deviceUnderTest(t), in, options)
	if best := slices.Index(r.ValidLoss, slices.Min(r.ValidLoss)) + 1; r.Rounds != best || len(r.Trees) != best || len(r.ValidLoss) != best+7 {
		t.Errorf("kept %d of %d rounds, and the best is %d", r.Rounds, len(r.ValidLoss), best)
	}

	var seen [][]float64
	options.Evaluate = func(raw []float64) float64 {
		seen = append(seen, raw)
		return math.Abs(float64(len(seen) - 3))
	}
	r = train(t, deviceUnderTest(t), in, options)
	if r.Rounds != 3 || len(seen) != 10 || !near(seen[2][5], predict(r, in.Columns, in.TrainRows+5)[0], 1e-5) {
		t.Errorf("kept %d of %d rounds, and the third scored a row %v", r.Rounds, len(seen), seen[2][5])
	}
}

func TestTargetUnitsDoNotMatter(t *testing.T) {
	in := synthetic(12, 1000, 0, 0, 30, 30)
	want := predict(fit(t, in, nil), in.Columns, 0)[0]
	for _, factor := range []float64{0x1p-200, 0x1p200} {
		scaled := in
		scaled.Target = nil
		for _, y := range in.Target {
			scaled.Target = append(scaled.Target, y*factor)
		}
		if got := predict(fit(t, scaled, nil), in.Columns, 0)[0] / factor; got != want {
			t.Errorf("times %g predicts %v, want %v", factor, got, want)
		}
	}
}

func TestCancellingStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{Params: resolved(t, 0, map[string]any{"iterations": 100_000}), Progress: func(int, []float64, []float64) { cancel() }}
	if _, err := Train(ctx, cpu.New(1), synthetic(13, 100, 0, 0, 9), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
