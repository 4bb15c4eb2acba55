// Package forest predicts and explains with trees over binned columns.
//
// Rows go through in blocks, one byte a cell and column after column. Each tree first gives every row
// a slot in its table of values, and the values are then added tree by tree, so a score has the bits of
// the plain sum over kernels.Tree.Leaf.
package forest

import (
	"sync"

	"podium/kernels"
	"podium/kernels/memory"
	"podium/kernels/parallel"
)

// A Forest is a list of trees compiled for prediction. It is safe for concurrent use.
type Forest struct {
	kernels *kernelSet
	outputs int
	// lanes is the number of outputs in one plane of scores: 1, or vectorLanes for vector leaves.
	lanes  int
	views  []view
	groups []group
	values []float64
	spare  sync.Pool
}

// A group is up to groupTrees trees that add to the same planes of scores, from firstPlane on.
type group struct {
	routes     []route
	firstPlane int
	// starts holds, for each plane, where each tree's table starts in the forest's values.
	starts [][groupTrees]int
}

// A workspace is what one thread needs for one block.
type workspace struct {
	slots  [groupTrees]slots
	block  []uint8
	scores []float64
}

// Predict returns bias plus the trees' values for each row, row after row.
func (f *Forest) Predict(columns []kernels.Column, rows int, bias []float64, threads int) []float64 {
	inputs := make([]Input, len(columns))
	for i := range columns {
		inputs[i].Column = columns[i]
	}
	return f.PredictFrom(inputs, rows, bias, threads)
}

// An Input has a column's bins, or for a narrow one, a function that finds them for the rows from first on.
// Bins that are found a block at a time never leave the cache.
type Input struct {
	kernels.Column
	Find func(bins []uint8, first int)
}

// A Device walks trees in its own way, and gives the bits that a Forest does.
type Device interface {
	PredictFrom(trees []kernels.Tree, inputs []Input, rows int, bias []float64, threads int) ([]float64, error)
}

// PredictFrom is Predict for columns that may not be binned yet.
func (f *Forest) PredictFrom(inputs []Input, rows int, bias []float64, threads int) []float64 {
	scores := memory.Make[float64](rows * f.outputs)
	parallel.For(threads, (rows+blockRows-1)/blockRows, func(block int) {
		first := block * blockRows
		last := min(first+blockRows, rows)
		w := f.spare.Get().(*workspace)
		defer f.spare.Put(w)
		for i, v := range f.views {
			v.load(w.block[i*blockRows:][:last-first], &inputs[v.column], first)
		}
		f.predictBlock(w, bias, scores[first*f.outputs:last*f.outputs])
	})
	return scores
}

func (f *Forest) newWorkspace() any {
	planes := (f.outputs + f.lanes - 1) / f.lanes
	return &workspace{block: make([]uint8, len(f.views)*blockRows), scores: make([]float64, planes*f.lanes*blockRows)}
}

// predictBlock runs whole blocks. Rows past the end of out see stale bins, which still lead to some leaf.
func (f *Forest) predictBlock(w *workspace, bias, out []float64) {
	planeSize := f.lanes * blockRows
	scoresOf := func(output int) []float64 { return w.scores[output/f.lanes*planeSize+output%f.lanes:] }
	for output, start := range bias {
		scores := scoresOf(output)
		for row := range blockRows {
			scores[row*f.lanes] = start
		}
	}
	add := f.kernels.addScalars
	if f.lanes > 1 {
		add = f.kernels.addVectors
	}
	for _, g := range f.groups {
		for i := range g.routes {
			g.routes[i].follow(f.kernels, w.block, &w.slots[i])
		}
		clear(w.slots[len(g.routes):])
		for plane := range g.starts {
			add(w.scores[(g.firstPlane+plane)*planeSize:], f.values, &g.starts[plane], &w.slots)
		}
	}
	for output := range bias {
		scores := scoresOf(output)
		for row := range len(out) / f.outputs {
			out[row*f.outputs+output] = scores[row*f.lanes]
		}
	}
}
