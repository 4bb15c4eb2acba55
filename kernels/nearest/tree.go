package nearest

import (
	"math"
	"slices"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

const (
	leafRows     = 96
	splitSamples = 15
	// Fewer rows than these are not worth another thread.
	sharedRows = 1 << 13
	// Building a tree costs about as much as scanning for this many queries.
	leastTreeQueries = 128
)

// A tree halves the rows again and again, so that in few dimensions a query meets few of them.
type tree struct {
	unit vector.Unit
	dims int
	root *node
}

// A node is a box with two children, or a leaf with its rows in panels.
type node struct {
	box      vector.Box
	firstRow int32
	children [2]*node
	rows     []int32
	panels   []float32
}

// treePays reports whether there are enough rows for their dimensions, and enough queries, to repay a tree.
func treePays(reference, queries *points.Set) bool {
	return reference.Sparse.Columns == 0 && reference.Dims > 0 && reference.Dims <= len(vector.Corner{}) &&
		queries.Rows >= leastTreeQueries && reference.Rows >= 512<<(reference.Dims/2)
}

// A pile is some rows with their coordinates.
type pile struct {
	rows   []int32
	values []float32
}

func (p pile) cut(first, end, dims int) pile {
	return pile{p.rows[first:end], p.values[first*dims : end*dims]}
}

func newTree(unit vector.Unit, s *points.Set) *tree {
	t := &tree{unit: unit, dims: s.Dims}
	spare := pile{make([]int32, s.Rows), make([]float32, len(s.Dense))}
	t.root = t.grow(pile{s.Sample(s.Rows), slices.Clone(s.Dense)}, spare, unit.Threads)
	return t
}

// grow builds the node of a pile, with a spare of the same size to move rows to.
func (t *tree) grow(p, spare pile, threads int) *node {
	if len(p.rows) <= leafRows {
		return t.leaf(p)
	}
	cuts := [3]int{0, t.split(spare, p), len(p.rows)}
	if len(p.rows) < sharedRows {
		threads = 1
	}
	n := &node{}
	parallel.For(threads, 2, func(side int) {
		// The sides are seldom equal, so each gets more than its half of the threads.
		n.children[side] = t.grow(spare.cut(cuts[side], cuts[side+1], t.dims), p.cut(cuts[side], cuts[side+1], t.dims), threads/2+1)
	})
	low, high := n.children[0], n.children[1]
	n.firstRow = min(low.firstRow, high.firstRow)
	for dim := range t.dims {
		n.box[0][dim], n.box[1][dim] = min(low.box[0][dim], high.box[0][dim]), max(low.box[1][dim], high.box[1][dim])
	}
	return n
}

// split moves the rows below a sample's median, along its widest dimension, ahead of the others, and counts them.
// Equal values are ordered by row, so that neither side is ever empty.
func (t *tree) split(to, from pile) int {
	var sample [splitSamples]int
	stride := len(from.rows) / splitSamples
	for i := range sample {
		sample[i] = i*stride + int(kernels.Hash(uint64(len(from.rows)), uint64(i))%uint64(stride))
	}
	dims, along, widest := t.dims, 0, float32(0)
	for dim := range dims {
		low, high := from.values[sample[0]*dims+dim], from.values[sample[0]*dims+dim]
		for _, i := range &sample {
			low, high = min(low, from.values[i*dims+dim]), max(high, from.values[i*dims+dim])
		}
		if high-low > widest {
			along, widest = dim, high-low
		}
	}
	rank := func(i int) int64 {
		bits := int32(math.Float32bits(from.values[i*dims+along]))
		return int64(bits^bits>>31&math.MaxInt32)<<32 | int64(from.rows[i])
	}
	var ranks [splitSamples]int64
	for i, place := range &sample {
		ranks[i] = rank(place)
	}
	slices.Sort(ranks[:])
	low, high := 0, len(from.rows)-1
	for i, row := range from.rows {
		below := 0
		if rank(i) < ranks[splitSamples/2] {
			below = 1
		}
		place := high + (low-high)&-below
		low, high = low+below, high+below-1
		to.rows[place] = row
		copy(to.values[place*dims:], from.values[i*dims:][:dims])
	}
	return low
}

func (t *tree) leaf(p pile) *node {
	n := &node{firstRow: slices.Min(p.rows), rows: p.rows, panels: make([]float32, vector.Padded(len(p.rows), vector.Lanes)*t.dims)}
	copy(n.box[0][:], p.values[:t.dims])
	n.box[1] = n.box[0]
	for i := range p.rows {
		point := p.values[i*t.dims:][:t.dims]
		vector.PutInPanels(n.panels, i, point)
		for dim, x := range point {
			n.box[0][dim], n.box[1][dim] = min(n.box[0][dim], x), max(n.box[1][dim], x)
		}
	}
	return n
}

// A descent is one query's way through the tree.
type descent struct {
	*tree
	query     vector.Corner
	list      shortlist
	distances [leafRows]float32
}

func (t *tree) find(lists []shortlist, queries *points.Set, first int) {
	d := &descent{tree: t}
	for i, list := range lists {
		copy(d.query[:], queries.Row(first+i))
		d.list = list
		d.visit(t.root)
	}
}

func (d *descent) visit(n *node) {
	if n.rows != nil {
		d.unit.SquaredToPanels(d.distances[:vector.Padded(len(n.rows), vector.Lanes)], d.query[:d.dims], n.panels)
		for i := 0; ; i++ {
			if i += d.unit.FirstAtMost(d.distances[i:len(n.rows)], d.list.limit()); i == len(n.rows) {
				return
			}
			d.list.offer(keyOf(d.distances[i], n.rows[i]))
		}
	}
	near, far := n.children[0], n.children[1]
	nearKey, farKey := d.leastKey(near), d.leastKey(far)
	if farKey < nearKey {
		near, far, nearKey, farKey = far, near, farKey, nearKey
	}
	if nearKey < d.list[0] {
		d.visit(near)
	}
	if farKey < d.list[0] {
		d.visit(far)
	}
}

// leastKey is at most the key of any row in a node.
func (d *descent) leastKey(n *node) Key {
	return keyOf(d.unit.SquaredToBox(&d.query, &n.box), n.firstRow)
}
