package forest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"podium/kernels"
)

func randomColumns(random *rand.Rand, rows int, bins []int) []kernels.Column {
	columns := make([]kernels.Column, len(bins))
	for i, count := range bins {
		columns[i].Bins = count
		for range rows {
			if count <= 256 {
				columns[i].Narrow = append(columns[i].Narrow, uint8(random.IntN(count)))
			} else {
				columns[i].Wide = append(columns[i].Wide, uint16(random.IntN(count)))
			}
		}
	}
	return columns
}

func randomSplit(random *rand.Rand, bins []int) kernels.Split {
	column := random.IntN(len(bins))
	high := int32(random.IntN(bins[column]))
	return kernels.Split{Column: int32(column), Low: []int32{0, 0, min(1, high), high}[random.IntN(4)], High: high}
}

// A shape describes random trees.
type shape struct {
	// depth levels share one condition each, applied to the given share of leaves.
	depth int
	share float64
	// Without depth, splits random leaves are split in turn.
	splits int
}

func (s shape) tree(random *rand.Rand, bins []int, width int) kernels.Tree {
	var tree kernels.Tree
	type place struct{ split, side int }
	parents := []place{{-1, 0}}
	grow := func(leaf int, split kernels.Split) {
		at := len(tree.Splits)
		if parent := parents[leaf]; parent.split >= 0 {
			tree.Splits[parent.split].Children[parent.side] = int32(at)
		}
		split.Children = [2]int32{^int32(leaf), ^int32(len(parents))}
		tree.Splits, parents = append(tree.Splits, split), append(parents, place{at, 1})
		parents[leaf] = place{at, 0}
	}
	for range s.depth {
		split := randomSplit(random, bins)
		for leaf := range parents {
			if random.Float64() < s.share {
				grow(leaf, split)
			}
		}
	}
	for range s.splits {
		grow(random.IntN(len(parents)), randomSplit(random, bins))
	}
	for range parents {
		tree.Rows = append(tree.Rows, random.Int64N(20))
		for range width {
			tree.Values = append(tree.Values, random.NormFloat64())
		}
	}
	return tree
}

func randomTrees(random *rand.Rand, shapes []shape, count int, bins []int, outputs, width int) []kernels.Tree {
	trees := make([]kernels.Tree, count)
	for i := range trees {
		trees[i] = shapes[i%len(shapes)].tree(random, bins, width)
		trees[i].Output = random.IntN(outputs - width + 1)
	}
	return trees
}

func plainSum(trees []kernels.Tree, columns []kernels.Column, rows int, bias []float64) []float64 {
	scores := slices.Repeat(bias, rows)
	for _, tree := range trees {
		width := LeafWidth(&tree)
		for row := range rows {
			for lane, value := range tree.Values[tree.Leaf(columns, row)*width:][:width] {
				scores[row*len(bias)+tree.Output+lane] += value
			}
		}
	}
	return scores
}

var outputShapes = []struct{ outputs, width int }{{1, 1}, {3, 1}, {2, 2}, {4, 4}, {7, 7}}

func TestEveryKernelSetGivesThePlainSum(t *testing.T) {
	shapes := []shape{
		{}, {depth: 1, share: 1}, {depth: 6, share: 1}, {depth: 8, share: 0.8}, {depth: 9, share: 1}, {depth: 12, share: 0.9},
		{depth: 16, share: 0.3}, {splits: 30}, {splits: 255}, {splits: 256}, {splits: 900},
	}
	bins := []int{1, 2, 17, 255, 256, 257, 1025, kernels.MaxBins}
	// The plain loops, given as many splits as the fastest, are twins on exactly the same input.
	twin := plainKernels
	twin.allSplits, twin.topSplits = fastestKernels().allSplits, fastestKernels().topSplits
	for _, o := range outputShapes {
		random := rand.New(rand.NewPCG(1, uint64(o.outputs)))
		trees := randomTrees(random, shapes, 27, bins, o.outputs, o.width)
		bias := []float64{0.1, -2, 3, 4, 5, 6, 7}[:o.outputs]
		for name, set := range map[string]*kernelSet{"fastest": fastestKernels(), "twin": &twin, "plain": &plainKernels} {
			f := compile(set, trees, bins, o.outputs)
			for _, rows := range []int{0, 1, blockRows, 3*blockRows - 1, 5} {
				columns := randomColumns(random, rows, bins)
				if got := f.Predict(columns, rows, bias, 1+rows%4); !slices.Equal(got, plainSum(trees, columns, rows, bias)) {
					t.Errorf("%s kernels, %+v, %d rows: scores differ from the plain sum", name, o, rows)
				}
			}
		}
	}
}

func TestLargestTrees(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	bins := []int{200, 256, 100, 31}
	trees := randomTrees(random, []shape{{depth: 16, share: 1}, {splits: 1<<16 - 1}}, 2, bins, 1, 1)
	columns := randomColumns(random, 500, bins)
	if got := Compile(trees, bins, 1).Predict(columns, 500, []float64{0}, 2); !slices.Equal(got, plainSum(trees, columns, 500, []float64{0})) {
		t.Error("scores differ from the plain sum")
	}
}

func TestNoTreesGiveTheBias(t *testing.T) {
	if got := Compile(nil, nil, 2).Predict(nil, 2, []float64{1, 2}, 1); !slices.Equal(got, []float64{1, 2, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

var benchmarkShapes = []struct {
	shape
	width int
}{{shape{depth: 6, share: 1}, 1}, {shape{depth: 6, share: 1}, 7}, {shape{depth: 10, share: 1}, 1}, {shape{splits: 62}, 1}, {shape{splits: 1000}, 1}}

// benchmarkShape reports the time that run takes for one tree and row.
func benchmarkShape(b *testing.B, count int, prepare func(trees []kernels.Tree, columns []kernels.Column, bins []int, rows, width int) (run func())) {
	const rows = 4096
	for _, s := range benchmarkShapes {
		b.Run(fmt.Sprintf("depth=%d/splits=%d/width=%d", s.depth, s.splits, s.width), func(b *testing.B) {
			random, bins := rand.New(rand.NewPCG(3, 3)), slices.Repeat([]int{255}, 28)
			run := prepare(randomTrees(random, []shape{s.shape}, count, bins, s.width, s.width), randomColumns(random, rows, bins), bins, rows, s.width)
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows*count), "ns/tree-row")
		})
	}
}

func BenchmarkPredict(b *testing.B) {
	benchmarkShape(b, 200, func(trees []kernels.Tree, columns []kernels.Column, bins []int, rows, width int) func() {
		f := Compile(trees, bins, width)
		return func() { f.Predict(columns, rows, make([]float64, width), 1) }
	})
}
