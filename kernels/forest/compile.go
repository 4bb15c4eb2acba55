package forest

import (
	"math"
	"slices"

	"podium/kernels"
)

// Compile prepares well-formed trees for columns with the given numbers of bins.
// Either every leaf has one value, or every leaf has one for each of outputs.
func Compile(trees []kernels.Tree, bins []int, outputs int) *Forest {
	return compile(fastestKernels(), trees, bins, outputs)
}

func compile(set *kernelSet, trees []kernels.Tree, bins []int, outputs int) *Forest {
	f := &Forest{kernels: set, outputs: outputs, lanes: 1}
	f.spare.New = f.newWorkspace
	if len(trees) > 0 && LeafWidth(&trees[0]) > 1 {
		f.lanes = vectorLanes
	}
	// Groups that are not full add these, which leave every float as it is.
	f.values = slices.Repeat([]float64{math.Copysign(0, -1)}, vectorLanes)

	var steps map[condition]step
	f.views, steps = planViews(trees, bins)
	byOutput := make([][]*kernels.Tree, outputs)
	for i := range trees {
		byOutput[trees[i].Output] = append(byOutput[trees[i].Output], &trees[i])
	}
	for output, trees := range byOutput {
		for together := range slices.Chunk(trees, groupTrees) {
			f.addGroup(together, output, steps)
		}
	}
	return f
}

// LeafWidth is the number of values in each leaf of a tree.
func LeafWidth(tree *kernels.Tree) int { return len(tree.Values) / (len(tree.Splits) + 1) }

func (f *Forest) addGroup(trees []*kernels.Tree, output int, steps map[condition]step) {
	width := LeafWidth(trees[0])
	g := group{firstPlane: output, starts: make([][groupTrees]int, (width+f.lanes-1)/f.lanes)}
	for i, tree := range trees {
		route, leaves := planRoute(f.kernels, tree, steps)
		g.routes = append(g.routes, route)
		for plane := range g.starts {
			g.starts[plane][i] = len(f.values)
			for _, leaf := range leaves {
				values := tree.Values[int(leaf)*width:][:width]
				for lane := range f.lanes {
					f.values = append(f.values, values[min(plane*f.lanes+lane, width-1)])
				}
			}
		}
	}
	f.groups = append(f.groups, g)
}
