package forest

import "podium/kernels"

// Nodes numbers a tree's splits and then its leaves, so that a parent comes before its children.
type Nodes struct{ *kernels.Tree }

// Child returns the node on one side of a split.
func (n Nodes) Child(split, side int) int {
	child := int(n.Splits[split].Children[side])
	if child < 0 {
		return len(n.Splits) + ^child
	}
	return child
}

// Totals returns, for every node, the sum of a quantity over the leaves below it.
func Totals[T int64 | float64](tree *kernels.Tree, ofLeaves []T) []T {
	n := Nodes{tree}
	totals := append(make([]T, len(tree.Splits), len(tree.Splits)+len(ofLeaves)), ofLeaves...)
	for split := len(tree.Splits) - 1; split >= 0; split-- {
		totals[split] = totals[n.Child(split, 0)] + totals[n.Child(split, 1)]
	}
	return totals
}

// shareOf is the share of a node's rows that go to a child. Children of an empty node count alike.
func shareOf(rows []int64, parent, child int) float64 {
	if rows[parent] == 0 {
		return 0.5
	}
	return float64(rows[child]) / float64(rows[parent])
}

func meanValues(tree *kernels.Tree) []float64 {
	n, rows := Nodes{tree}, Totals(tree, tree.Rows)
	reach := make([]float64, len(rows))
	reach[0] = 1
	for split := range tree.Splits {
		for side := range 2 {
			child := n.Child(split, side)
			reach[child] = reach[split] * shareOf(rows, split, child)
		}
	}
	means := make([]float64, LeafWidth(tree))
	for i, value := range tree.Values {
		means[i%len(means)] += reach[len(tree.Splits)+i/len(means)] * value
	}
	return means
}
