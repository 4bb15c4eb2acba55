package cpu

import "podium/kernels"

const everyGroup = ^uint64(0)

// growth is the tree being grown. Split i keeps its leaf's number for the inside, and makes leaf i+1.
type growth struct {
	output int
	rules  kernels.Rules
	// nodes never grows past its capacity, so pointers into it hold. Children come after their parent.
	nodes  []node
	leaves []*node // by number
	slots  slots
	splits []kernels.Split
	values []float64 // by leaf, then output
	// dividing lists the nodes whose rows this step divides.
	dividing []*node
	// searched and builds list the next step's work.
	searched []*node
	builds   []build
	// largestHessian is that of any row, in the first plane. Only countsLate needs it.
	largestHessian int32
	// levels holds a symmetric tree's split for each step that made one.
	levels []kernels.Split
	// leafRows counts each leaf's training rows, once leafOf describes this tree.
	leafRows []int64

	jobs       []job
	runs       []run
	merges     []merge
	candidates []kernels.Candidate
	scansLeft  []leafScan
	// step is the one being searched, and scansFresh says that a thread scans the sums that it completes.
	step       int
	scansFresh bool
}

// A node is a set of rows: a leaf, a leaf that has been split, or a child that a leaf would have.
type node struct {
	id, depth, slot int
	rows            int // drawn for the search
	level           int // of a symmetric tree, whose split made it
	groups          uint64
	bounds          kernels.Bounds

	// candidates holds each column's best while the node is searched.
	candidates   []kernels.Candidate
	best         kernels.Candidate
	gain, middle float32
	// children holds the inside and the outside of best, once the node is divided.
	children []node

	// A leaf has a number, and is the child on a side of the split parent, which is negative at the root.
	number, parent, side int
	hessian              float64
	quantile             kernels.QuantileSearch
}

func (g *growth) reset(output, outputs int) {
	g.output, g.splits, g.levels, g.leafRows = output, nil, g.levels[:0], nil
	g.values, g.slots = make([]float64, outputs), slots{free: g.slots.free[:0]}
	g.nodes = append(g.nodes[:0], node{parent: -1, groups: everyGroup, bounds: kernels.Unbounded})
	g.leaves = append(g.leaves[:0], &g.nodes[0])
	g.searched = append(g.searched[:0], &g.nodes[0])
}

// splitLeaves splits the leaves that the policy picks, lowest number first.
func (f *fit) splitLeaves() {
	f.dividing, f.searched = f.dividing[:0], f.searched[:0]
	if f.Policy == kernels.Lossguide {
		f.splitBestLeaf()
		return
	}
	for _, leaf := range f.leaves {
		if leaf.gain > 0 && len(f.leaves) < f.MaxLeaves {
			f.divide(leaf)
			f.split(leaf)
			f.searchChildren(leaf)
		}
	}
	if f.Policy == kernels.Symmetric {
		f.searched = append(f.searched[:0], f.leaves...)
		if len(f.dividing) > 0 {
			f.levels = append(f.levels, f.splitOf(f.dividing[0].best))
		}
	}
}

func (f *fit) splitOf(candidate kernels.Candidate) kernels.Split {
	column, low, bin := candidate.Place()
	if f.Columns[column].OneHot {
		low = bin
	}
	return kernels.Split{Column: int32(column), Low: int32(low), High: int32(bin)}
}

// divide gives a node its children, whose rows the step's Partition finds.
func (f *fit) divide(n *node) {
	column, id := &f.Columns[f.splitOf(n.best).Column], len(f.nodes)
	inside := node{id: id, depth: n.depth + 1, level: len(f.levels), slot: n.slot, groups: n.groups, bounds: n.bounds}
	if column.Groups != 0 {
		inside.groups &= column.Groups
	}
	outside := inside
	outside.id, outside.side = id+1, 1
	if column.Monotone > 0 {
		inside.bounds.High, outside.bounds.Low = n.middle, n.middle
	} else if column.Monotone < 0 {
		inside.bounds.Low, outside.bounds.High = n.middle, n.middle
	}
	f.nodes = append(f.nodes, inside, outside)
	n.children, f.dividing = f.nodes[id:id+2], append(f.dividing, n)
}

// split makes a divided leaf's children leaves of the tree.
func (f *fit) split(leaf *node) {
	split, index := f.splitOf(leaf.best), len(f.splits)
	split.Children, split.Gain = [2]int32{^int32(leaf.number), ^int32(index + 1)}, f.rules.TrueGain(leaf.gain)
	f.splits = append(f.splits, split)
	if leaf.parent >= 0 {
		f.splits[leaf.parent].Children[leaf.side] = int32(index)
	}
	inside, outside := &leaf.children[0], &leaf.children[1]
	inside.number, inside.parent, outside.number, outside.parent = leaf.number, index, index+1, index
	f.leaves = append(f.leaves, outside)
	f.leaves[leaf.number] = inside
	f.values = append(f.values, make([]float64, f.TreeOutputs)...)
}

func (f *fit) searchChildren(n *node) {
	if n.depth+1 < f.MaxDepth {
		f.searched = append(f.searched, &n.children[0], &n.children[1])
	}
}

func (f *fit) Partition(step int) {
	f.builds = f.builds[:0]
	if len(f.dividing) == 0 || f.routes() && step == f.Steps-1 {
		return
	}
	rows := 0
	for _, n := range f.dividing {
		rows += n.rows
	}
	f.overChunks(rows, f.listedChunks(), func(m int, c *chunk) {
		for _, n := range f.dividing {
			split, inside := f.splitOf(n.best), n.children[0].id
			for _, segments := range [...][]segment{c.drawn, c.others} {
				s := segments[n.id]
				middle := s.first
				if s.size() > 0 {
					middle += int32(f.loops.partition(c.rows[s.first:s.end], f.members[m].rows, &f.Columns[split.Column], split))
				}
				segments[inside], segments[inside+1] = segment{s.first, middle}, segment{middle, s.end}
			}
		}
	})
	f.listBuilds()
}

// listBuilds lists the next step's histograms. The smaller child takes a new slot.
func (f *fit) listBuilds() {
	for _, n := range f.dividing {
		larger, smaller := &n.children[0], &n.children[1]
		smaller.rows = f.drawnRows(smaller)
		if larger.rows = n.rows - smaller.rows; larger.rows < smaller.rows {
			larger, smaller = smaller, larger
		}
		if smaller.depth >= f.MaxDepth {
			continue
		}
		if smaller.slot = f.slots.take(); n.slot != noSlot {
			f.builds = append(f.builds, build{leaf: smaller, sibling: larger})
			continue
		}
		larger.slot = f.slots.take()
		f.builds = append(f.builds, build{leaf: smaller}, build{leaf: larger})
	}
}

func (f *fit) drawnRows(leaf *node) int {
	rows := 0
	for i := range f.trainChunks {
		rows += f.chunks[i].drawn[leaf.id].size()
	}
	return rows
}
