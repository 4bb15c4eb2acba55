package cpu

import (
	"cmp"
	"slices"

	"podium/kernels"
)

// A leaf-wise tree splits one leaf a step, which is too little work to share among threads. So a step
// that has to divide rows also divides the nodes that later steps will probably split, and those steps
// find their work done. A wrong guess costs time, and never changes the tree.

// lookahead is what a fit keeps for those guesses.
type lookahead struct {
	// spare is the most nodes that may be divided and not yet split.
	spare int
	// weakest holds, by output, the least gain that earned a split in the last tree.
	weakest  []float32
	promises []promise
}

// A promise is the least gain on the way from a leaf down to a node: what the node's turn depends on.
type promise struct {
	*node
	least float32
}

func (f *fit) planLookahead(slotBytes int) {
	f.weakest = make([]float32, f.Outputs)
	if f.Policy == kernels.Lossguide && f.team.Size() > 1 && f.Steps > 0 && f.Subtracts(f.Steps-1) {
		f.spare = max(min(f.MaxLeaves/2, int(f.HistogramBytes)/slotBytes-f.Slots), 0)
	}
}

func (f *fit) splitBestLeaf() {
	best := f.leaves[0]
	for _, leaf := range f.leaves {
		if leaf.gain > best.gain {
			best = leaf
		}
	}
	if best.gain <= 0 {
		f.weakest[f.output] = 0
		return
	}
	if best.children == nil {
		f.divide(best)
	}
	f.split(best)
	if len(f.leaves) == f.MaxLeaves {
		f.weakest[f.output] = slices.MinFunc(f.splits, func(a, b kernels.Split) int { return cmp.Compare(a.Gain, b.Gain) }).Gain
		return
	}
	if len(f.dividing) > 0 && f.spare > 0 && f.team.Size() > 1 {
		f.divideAhead()
	}

	if f.searchesInTurn() {
		f.searchChildren(best)
		return
	}
	for _, n := range f.dividing {
		f.searchChildren(n)
	}
}

// searchesInTurn reports whether a node that was divided ahead must wait for its split before its children
// are searched, since noise and a node's columns are drawn by step and leaf number.
func (f *fit) searchesInTurn() bool {
	return f.spare > 0 && (f.rules.Noise > 0 || f.NodeColumns < f.LevelColumns)
}

func (f *fit) divideAhead() {
	likely := f.promises[:0]
	var consider func(n *node, least float32)
	consider = func(n *node, least float32) {
		if least = min(least, n.gain); least > 0 && f.rules.TrueGain(least) > f.weakest[f.output] {
			likely = append(likely, promise{n, least})
			for side := range n.children {
				consider(&n.children[side], least)
			}
		}
	}
	for _, leaf := range f.leaves {
		consider(leaf, leaf.gain)
	}

	// Most of the splits that are left will go to nodes that do not exist yet.
	if room := (f.MaxLeaves - len(f.leaves)) / 3; len(likely) > room {
		slices.SortFunc(likely, func(a, b promise) int { return cmp.Compare(b.least, a.least) })
		likely = likely[:room]
	}
	for _, p := range likely {
		if p.children == nil && len(f.nodes)/2-len(f.splits) < f.spare {
			f.divide(p.node)
		}
	}
	f.promises = likely
}
