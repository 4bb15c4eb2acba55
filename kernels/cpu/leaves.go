package cpu

import "podium/kernels"

// parts returns into how many parts the training rows are cut, if each needs some bytes for every leaf.
func (f *fit) parts(leafBytes int) int {
	const mostBytes = 64 << 20
	return min(f.team.Size(), f.trainChunks, mostBytes/(leafBytes*len(f.leaves))+1)
}

func (f *fit) NewtonStep(damping float32) {
	f.findLeaves()
	scales := func(k int) (g, h float32) {
		m := f.magnitudes[f.output+k]
		return kernels.Scale(m.G, f.TrainRows, kernels.LeafBits), kernels.Scale(m.H, f.TrainRows, kernels.LeafBits)
	}
	parts, stride := f.parts(16*f.TreeOutputs), len(f.leaves)+4
	sums := make([]kernels.LeafSums, f.TreeOutputs*parts*stride)
	f.share(f.TrainRows*f.TreeOutputs, f.TreeOutputs*parts, func(_, task int) {
		rows := interval{0, f.TrainRows}.part(task/f.TreeOutputs, parts)
		g, h := f.derivatives(task%f.TreeOutputs, rows)
		gScale, hScale := scales(task % f.TreeOutputs)
		sumLeaves(sums[task*stride:], f.leafOf[rows.first:rows.end], g, h, gScale, hScale)
	})

	for i, l := range f.leaves {
		l.hessian = 0
		for k := range f.TreeOutputs {
			var sum kernels.LeafSums
			for task := k; task < parts*f.TreeOutputs; task += f.TreeOutputs {
				sum.G += sums[task*stride+i].G
				sum.H += sums[task*stride+i].H
			}
			gScale, hScale := scales(k)
			g, h := float64(sum.G)/float64(gScale), float64(sum.H)/float64(hScale)
			value := &f.values[i*f.TreeOutputs+k]
			*value = f.NewtonValue(*value, g, h, damping, l.bounds)
			l.hessian += h
		}
	}
}

func (f *fit) QuantileStep(digit int) {
	parts := f.parts(8 * 256)
	buckets := make([][256]uint64, parts*len(f.leaves))
	f.team.For(parts, func(_, part int) {
		own, rows := buckets[part*len(f.leaves):], interval{0, f.TrainRows}.part(part, parts)
		for row := rows.first; row < rows.end; row++ {
			leaf := f.leafOf[row]
			if bucket, ok := f.leaves[leaf].quantile.Bucket(f.Target[row]-f.Plan.Scores[row], digit); ok {
				own[leaf][bucket] += kernels.Units(f.Weight[row])
			}
		}
	})
	for i, l := range f.leaves {
		for part := 1; part < parts; part++ {
			for bucket, weight := range &buckets[part*len(f.leaves)+i] {
				buckets[i][bucket] += weight
			}
		}
		l.quantile.Narrow(&buckets[i], digit, f.LossParameter, f.treeNumber)
		if digit == kernels.QuantileDigits-1 {
			f.values[i] = f.QuantileValue(l.quantile, l.bounds)
		}
	}
}

func (f *fit) Try() {
	if f.trial == nil {
		f.trial = allocate[float32](f, len(f.Plan.Scores))
	}
	if f.TreeOutputs < f.Outputs {
		copy(f.trial, f.Plan.Scores)
	}
	f.addValues(f.trial, f.trainChunks, f.output, f.values, 1)
}

func (f *fit) Commit() {
	tree := kernels.Tree{
		Splits: f.splits, Output: f.output, Values: f.values,
		Rows: f.leafRows, Hessians: make([]float64, len(f.leaves)),
	}
	for i := range tree.Values {
		tree.Values[i] *= f.LearningRate
	}
	for i, l := range f.leaves {
		tree.Hessians[i] = l.hessian
	}
	f.addValues(f.Plan.Scores, len(f.chunks), f.output, tree.Values, 1)
	f.trees = append(f.trees, tree)
	f.treeNumber++
}

func (f *fit) AddTree(tree *kernels.Tree, factor float64) {
	f.overChunks(20*f.Rows, len(f.chunks), func(_ int, c *chunk) {
		for row := c.first; row < c.end; row++ {
			f.leafOf[row] = uint16(tree.Leaf(f.Columns, row))
		}
	})
	f.addValues(f.Plan.Scores, len(f.chunks), tree.Output, tree.Values, factor)
}

// addValues sets, for the rows of the first chunks, the scores plus a multiple of their leaves' values.
func (f *fit) addValues(to []float32, chunks, output int, values []float64, factor float64) {
	leaves := len(values) / f.TreeOutputs
	steps := make([]float32, len(values))
	for i, value := range values {
		steps[i%f.TreeOutputs*leaves+i/f.TreeOutputs] = float32(value * factor)
	}
	f.overChunks(f.Rows*f.TreeOutputs, chunks, func(_ int, c *chunk) {
		for k := range f.TreeOutputs {
			first := (output+k)*f.Rows + c.first
			addSteps(to[first:], f.Plan.Scores[first:], f.leafOf[c.first:c.end], steps[k*leaves:])
		}
	})
}

func sumLeaves(sums []kernels.LeafSums, leafOf []uint16, g, h []float32, gScale, hScale float32) {
	g, h = g[:len(leafOf)], h[:len(leafOf)]
	for i, leaf := range leafOf {
		sum := &sums[leaf]
		sum.G += int64(g[i] * gScale)
		sum.H += int64(h[i] * hScale)
	}
}

func addSteps(to, from []float32, leafOf []uint16, steps []float32) {
	to, from = to[:len(leafOf)], from[:len(leafOf)]
	for i, leaf := range leafOf {
		to[i] = from[i] + steps[leaf]
	}
}
