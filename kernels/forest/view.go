package forest

import (
	"maps"
	"math"
	"slices"

	"podium/kernels"
)

// A condition is what a split asks, apart from its place in a tree.
type condition struct{ column, low, high int32 }

func conditionOf(split *kernels.Split) condition {
	return condition{split.Column, split.Low, split.High}
}

// distinctConditions lists a tree's conditions and tells each split's place in that list.
// It gives up, and returns false, on a tree with more than limit.
func distinctConditions(tree *kernels.Tree, limit int) (distinct []condition, places []int, ok bool) {
	places = make([]int, len(tree.Splits))
	for i := range tree.Splits {
		asked := conditionOf(&tree.Splits[i])
		if places[i] = slices.Index(distinct, asked); places[i] < 0 {
			if len(distinct) == limit {
				return nil, nil, false
			}
			places[i], distinct = len(distinct), append(distinct, asked)
		}
	}
	return distinct, places, true
}

// A view shows a column in one byte a row. A wide column has a view for every 127 conditions on it,
// in which ranks tells how many of their edges each bin has passed.
type view struct {
	column int32
	ranks  []uint8
}

func (v *view) load(into []uint8, input *Input, first int) {
	switch {
	case input.Find != nil:
		input.Find(into, first)
	case v.ranks == nil:
		copy(into, input.Narrow[first:][:len(into)])
	default:
		for row, bin := range input.Wide[first:][:len(into)] {
			into[row] = v.ranks[bin]
		}
	}
}

// planViews returns the views that the trees need, and for each of their conditions the step that tests it.
func planViews(trees []kernels.Tree, bins []int) ([]view, map[condition]step) {
	steps := map[condition]step{}
	byColumn := map[int32][]condition{}
	for _, tree := range trees {
		for i := range tree.Splits {
			asked := conditionOf(&tree.Splits[i])
			if _, seen := steps[asked]; !seen {
				steps[asked], byColumn[asked.column] = step{}, append(byColumn[asked.column], asked)
			}
		}
	}
	var views []view
	for _, column := range slices.Sorted(maps.Keys(byColumn)) {
		if bins[column] <= math.MaxUint8+1 {
			for _, c := range byColumn[column] {
				steps[c] = newStep(len(views), uint8(c.low), uint8(c.high))
			}
			views = append(views, view{column: column})
			continue
		}
		for conditions := range slices.Chunk(byColumn[column], math.MaxUint8/2) {
			ranks := rankBins(conditions, bins[column])
			for _, c := range conditions {
				steps[c] = newStep(len(views), ranks[c.low], ranks[c.high])
			}
			views = append(views, view{column, ranks})
		}
	}
	return views, steps
}

func rankBins(conditions []condition, bins int) []uint8 {
	ranks := make([]uint8, bins+1)
	for _, c := range conditions {
		ranks[c.low], ranks[c.high+1] = 1, 1
	}
	for bin := 1; bin < bins; bin++ {
		ranks[bin] += ranks[bin-1]
	}
	return ranks[:bins]
}

func newStep(view int, low, high uint8) step {
	return step{offset: uint32(view * blockRows), shift: int8(0x80 - low), limit: int8((high - low) ^ 0x80)}
}
