package kernels

// A Split sends the rows whose bin lies in [Low, High] to its first child, and the others to its second.
//
// An ordered column has Low 0, or Low 1 when its missing values go with the high bins.
// A one-hot column has Low equal to High.
type Split struct {
	Column    int32
	Low, High int32
	// Children are indices of later splits, or ^leaf when negative.
	Children [2]int32
	Gain     float32
}

// Holds reports whether a bin is inside the split, and so goes to its first child.
func (s *Split) Holds(bin int) bool { return uint32(int32(bin)-s.Low) <= uint32(s.High-s.Low) }

// A Tree has one leaf more than it has splits. The first split is the root.
type Tree struct {
	Splits []Split
	// Output is the first output that the leaves add to.
	Output int
	// Values holds each leaf's values in turn, learning rate included.
	Values []float64
	// Rows and Hessians are each leaf's training rows and their summed hessian.
	Rows     []int64
	Hessians []float64
}

// Leaf returns the leaf that a row falls in.
func (t *Tree) Leaf(columns []Column, row int) int {
	if len(t.Splits) == 0 {
		return 0
	}
	at := int32(0)
	for at >= 0 {
		split := &t.Splits[at]
		side := 1
		if split.Holds(columns[split.Column].Bin(row)) {
			side = 0
		}
		at = split.Children[side]
	}
	return int(^at)
}
