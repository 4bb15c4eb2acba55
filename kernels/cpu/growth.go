package cpu

import "podium/kernels"

const everyGroup = ^uint64(0)

// growth is the tree being grown. Split i keeps its leaf's number for the inside, and makes leaf i+1.
type growth struct {
	output int
	rules  kernels.Rules
	leaves []leaf
	splits []kernels.Split
	values []float64 // by leaf, then output
	// divided lists the leaves that the last step split, in the order of their splits.
	divided []int
	// searched and builds list the next step's work.
	searched []int
	builds   []build
	// sorted says that leafOf describes this tree.
	sorted bool

	tasks      []histogramTask
	partials   []binSums
	merges     []merge
	candidates []kernels.Candidate
}

type leaf struct {
	depth, slot int
	rows        int // drawn for the search
	// parent is the split whose child on side is this leaf, or negative at the root.
	parent, side int
	groups       uint64
	bounds       kernels.Bounds

	best         kernels.Candidate
	gain, middle float32

	hessian  float64
	quantile kernels.QuantileSearch
}

func (g *growth) reset(output, outputs int) {
	g.output, g.splits, g.sorted = output, nil, false
	g.values = make([]float64, outputs)
	g.leaves = append(g.leaves[:0], leaf{parent: -1, groups: everyGroup, bounds: kernels.Unbounded})
	g.searched = append(g.searched[:0], 0)
}

// splitLeaves splits the leaves that the policy picks, lowest number first.
func (f *fit) splitLeaves() {
	f.divided = f.divided[:0]
	for i := range f.leaves {
		switch {
		case f.leaves[i].gain <= 0 || len(f.leaves)+len(f.divided) == f.MaxLeaves && f.Policy != kernels.Lossguide:
		case f.Policy != kernels.Lossguide || len(f.divided) == 0:
			f.divided = append(f.divided, i)
		case f.leaves[i].gain > f.leaves[f.divided[0]].gain:
			f.divided[0] = i
		}
	}
	for _, i := range f.divided {
		f.split(i)
	}
	f.values = append(f.values, make([]float64, len(f.divided)*f.TreeOutputs)...)
}

func (f *fit) splitOf(candidate kernels.Candidate) kernels.Split {
	column, low, bin := candidate.Place()
	if f.Columns[column].OneHot {
		low = bin
	}
	return kernels.Split{Column: int32(column), Low: int32(low), High: int32(bin)}
}

func (f *fit) split(i int) {
	old, index := f.leaves[i], len(f.splits)
	split := f.splitOf(old.best)
	split.Children, split.Gain = [2]int32{^int32(i), ^int32(index + 1)}, f.rules.TrueGain(old.gain)
	f.splits = append(f.splits, split)
	column := &f.Columns[split.Column]
	if old.parent >= 0 {
		f.splits[old.parent].Children[old.side] = int32(index)
	}

	inside := leaf{depth: old.depth + 1, slot: old.slot, rows: old.rows, parent: index, groups: old.groups, bounds: old.bounds}
	if column.Groups != 0 {
		inside.groups &= column.Groups
	}
	outside := inside
	outside.side = 1
	if column.Monotone > 0 {
		inside.bounds.High, outside.bounds.Low = old.middle, old.middle
	} else if column.Monotone < 0 {
		inside.bounds.Low, outside.bounds.High = old.middle, old.middle
	}
	f.leaves[i] = inside
	f.leaves = append(f.leaves, outside)
}

func (f *fit) Partition(int) {
	firstNew := len(f.leaves) - len(f.divided)
	rows := 0
	for _, leaf := range f.divided {
		rows += f.leaves[leaf].rows
	}
	f.overChunks(rows, len(f.chunks), func(m int, c *chunk) {
		for j, leaf := range f.divided {
			split := &f.splits[firstNew+j-1]
			for _, segments := range [...][]segment{c.drawn, c.others} {
				s := segments[leaf]
				middle := s.first
				if s.size() > 0 {
					middle += int32(f.loops.partition(c.rows[s.first:s.end], f.members[m].rows, &f.Columns[split.Column], split))
				}
				segments[leaf].end, segments[firstNew+j] = middle, segment{middle, s.end}
			}
		}
	})
	f.listWork(firstNew)
}

// listWork lists the next step's histograms and searches. The smaller child takes a new slot.
func (f *fit) listWork(firstNew int) {
	f.builds, f.searched = f.builds[:0], f.searched[:0]
	for j, larger := range f.divided {
		smaller := firstNew + j
		f.leaves[smaller].rows = f.drawnRows(smaller)
		f.leaves[larger].rows -= f.leaves[smaller].rows
		if f.leaves[smaller].depth == f.MaxDepth {
			continue
		}
		f.searched = append(f.searched, larger, smaller)
		if f.leaves[larger].rows < f.leaves[smaller].rows {
			larger, smaller = smaller, larger
		}
		f.leaves[smaller].slot = firstNew + j
		f.builds = append(f.builds, build{smaller, firstNew + j, f.leaves[larger].slot})
	}
	if f.Policy == kernels.Symmetric {
		f.searched = f.searched[:0]
		for i := range f.leaves {
			f.searched = append(f.searched, i)
		}
	}
}
