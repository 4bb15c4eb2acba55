package forest

import "podium/kernels"

// A route finds the slots of a block's rows in one tree, in one of two ways.
//
// A tree with few distinct conditions, as every symmetric tree is, has a slot for each pattern of
// their answers, and its steps are those conditions. Any other tree has a slot for each leaf, and its steps
// are its first splits; if those are not all, rows walk the nodes from where the steps leave them.
type route struct {
	steps     []step
	byPattern bool

	nodes []node
	// entries holds the node, or ^leaf, that each slot of the steps stands for.
	entries *[256]int32
}

type node struct {
	step
	children [2]int32
}

const (
	maxPatternBits = 16
	// maxSlotsPerLeaf keeps a sparse tree's table of patterns from crowding the cache.
	maxSlotsPerLeaf = 8
)

// planRoute returns a tree's route and the leaf in each of its slots.
func planRoute(set *kernelSet, tree *kernels.Tree, steps map[condition]step) (route, []int32) {
	conditions, places, few := distinctConditions(tree, maxPatternBits)
	if !few || 1<<len(conditions) > maxSlotsPerLeaf*(len(tree.Splits)+1) {
		return routeBySplits(set, tree, steps)
	}
	r := route{byPattern: true}
	for _, c := range conditions {
		r.steps = append(r.steps, steps[c])
	}
	leaves := make([]int32, 1<<len(conditions))
	if len(tree.Splits) == 0 {
		return r, leaves
	}
	for pattern := range leaves {
		at := int32(0)
		for at >= 0 {
			at = tree.Splits[at].Children[pattern>>(len(conditions)-1-places[at])&1]
		}
		leaves[pattern] = ^at
	}
	return r, leaves
}

func routeBySplits(set *kernelSet, tree *kernels.Tree, steps map[condition]step) (route, []int32) {
	top := len(tree.Splits)
	if top > set.allSplits {
		top = set.topSplits
	}
	// A split's first child keeps its slot, and the second takes a new one.
	var r route
	entries := make([]int32, top+1)
	slotOf := make([]uint8, len(tree.Splits))
	for i := range top {
		s := steps[conditionOf(&tree.Splits[i])]
		s.from, s.to = slotOf[i], uint8(i+1)
		r.steps = append(r.steps, s)
		for side, slot := range [2]uint8{s.from, s.to} {
			child := tree.Splits[i].Children[side]
			if entries[slot] = child; child >= 0 {
				slotOf[child] = slot
			}
		}
	}
	leaves := make([]int32, len(tree.Splits)+1)
	if top == len(tree.Splits) {
		for slot, child := range entries {
			leaves[slot] = ^child
		}
		return r, leaves
	}
	r.entries = new([256]int32)
	copy(r.entries[:], entries)
	for i := range tree.Splits {
		r.nodes = append(r.nodes, node{steps[conditionOf(&tree.Splits[i])], tree.Splits[i].Children})
	}
	for leaf := range leaves {
		leaves[leaf] = int32(leaf)
	}
	return r, leaves
}

func (r *route) follow(set *kernelSet, block []uint8, out *slots) {
	switch {
	case !r.byPattern:
		set.followSplits(block, r.steps, out)
		if r.nodes != nil {
			r.walk(block, out)
		}
	case len(r.steps) <= 8:
		set.packBits(block, r.steps, out, false)
	default:
		set.packBits(block, r.steps[:len(r.steps)-8], out, false)
		set.packBits(block, r.steps[len(r.steps)-8:], out, true)
	}
}

// walk moves all unfinished rows down one level at a time, without branches, so that their loads overlap.
func (r *route) walk(block []uint8, out *slots) {
	var lists [2][blockRows]walker
	current, next := &lists[0], &lists[1]
	count := 0
	for row, slot := range out {
		count = arrive(walker{r.entries[uint8(slot)], uint8(row)}, current, count, out)
	}
	for ; count > 0; current, next = next, current {
		count = descend(r.nodes, block, current[:count], next, out)
	}
}

// A walker is a row at a node, or at ^leaf.
type walker struct {
	at  int32
	row uint8
}

// descend stays a function of its own so that its state stays in registers.
//
//go:noinline
func descend(nodes []node, block []uint8, walkers []walker, next *[blockRows]walker, out *slots) (count int) {
	for _, w := range walkers {
		n := &nodes[w.at]
		w.at = n.children[outside(&n.step, block[int(n.offset)+int(w.row)])&1]
		count = arrive(w, next, count, out)
	}
	return count
}

// arrive notes the walker's leaf, and lists it after count others. Only the one that applies lasts.
func arrive(w walker, unfinished *[blockRows]walker, count int, out *slots) int {
	out[w.row], unfinished[uint8(count)] = uint16(^w.at), w
	return count + int(uint32(^w.at)>>31)
}
