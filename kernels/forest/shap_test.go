package forest

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"podium/kernels"
)

// expectation is the tree's mean value when only the columns in the bit set known are the row's.
func expectation(tree *kernels.Tree, node int, columns []kernels.Column, row int, known uint, lane int) float64 {
	if node >= len(tree.Splits) {
		return tree.Values[(node-len(tree.Splits))*LeafWidth(tree)+lane]
	}
	split, mean := &tree.Splits[node], 0.0
	if known>>split.Column&1 == 1 {
		return expectation(tree, Nodes{tree}.Child(node, conditionOf(split).side(columns, row)), columns, row, known, lane)
	}
	for side := range 2 {
		child := Nodes{tree}.Child(node, side)
		mean += shareOf(Totals(tree, tree.Rows), node, child) * expectation(tree, child, columns, row, known, lane)
	}
	return mean
}

// shapley follows the definition: a column's added worth, averaged over every order of the columns.
func shapley(tree *kernels.Tree, columns []kernels.Column, row, lane int) []float64 {
	count := len(columns)
	worth := make([]float64, 1<<count)
	for known := range worth {
		worth[known] = expectation(tree, 0, columns, row, uint(known), lane)
	}
	values := make([]float64, count)
	for column := range values {
		for known := range worth {
			if size := bits.OnesCount(uint(known)); known>>column&1 == 0 {
				orders := math.Gamma(float64(size+1)) * math.Gamma(float64(count-size)) / math.Gamma(float64(count+1))
				values[column] += orders * (worth[known|1<<column] - worth[known])
			}
		}
	}
	return values
}

func ownAccounts(columns int) [][]int {
	accounts := make([][]int, columns)
	for i := range accounts {
		accounts[i] = []int{i}
	}
	return accounts
}

func TestSHAPEqualsTheDefinition(t *testing.T) {
	const rows = 12
	bins := []int{2, 5, 40, 300, 7}
	shapes := []shape{{}, {depth: 1, share: 1}, {depth: 4, share: 0.8}, {splits: 7}, {splits: 25}}
	for _, o := range outputShapes[:3] {
		random := rand.New(rand.NewPCG(4, uint64(o.outputs)))
		trees, columns := randomTrees(random, shapes, 15, bins, o.outputs, o.width), randomColumns(random, rows, bins)
		want := make([]float64, rows*len(bins)*o.outputs)
		for _, tree := range trees {
			for row := range rows {
				for lane := range o.width {
					for column, value := range shapley(&tree, columns, row, lane) {
						want[(row*len(bins)+column)*o.outputs+tree.Output+lane] += value / 2
					}
				}
			}
		}
		e := NewExplanation(rows, len(bins), o.outputs)
		e.Add(trees, columns, ownAccounts(len(bins)), 0.5, 2)
		for i, got := range e.Values {
			if !(math.Abs(got-want[i]) < 1e-12) {
				t.Fatalf("%+v: value %d is %v, want %v", o, i, got, want[i])
			}
		}
	}
}

func TestSHAPOfDeepTreesSumsToTheScoreOnAnyThreads(t *testing.T) {
	const rows = 40
	random, bins := rand.New(rand.NewPCG(5, 5)), slices.Repeat([]int{50}, 60)
	trees := randomTrees(random, []shape{{depth: 45, share: 0.15}, {splits: 500}}, 4, bins, 1, 1)
	columns := randomColumns(random, rows, bins)
	// Every column is shared between two of three accounts.
	accounts := slices.Repeat([][]int{{0, 1}, {1, 2}}, len(bins)/2)
	one, many := NewExplanation(rows, 3, 1), NewExplanation(rows, 3, 1)
	one.Add(trees, columns, accounts, 1, 1)
	many.Add(trees, columns, accounts, 1, 7)
	if !slices.Equal(one.Values, many.Values) {
		t.Error("the number of threads changes the values")
	}
	for row, score := range plainSum(trees, columns, rows, []float64{0}) {
		if sum := one.Expected[0] + one.Values[3*row] + one.Values[3*row+1] + one.Values[3*row+2]; !(math.Abs(sum-score) < 1e-10) {
			t.Errorf("row %d sums to %v, but scores %v", row, sum, score)
		}
	}
}

func BenchmarkSHAP(b *testing.B) {
	benchmarkShape(b, 4, func(trees []kernels.Tree, columns []kernels.Column, bins []int, rows, width int) func() {
		return func() { NewExplanation(rows, len(bins), width).Add(trees, columns, ownAccounts(len(bins)), 1, 1) }
	})
}
