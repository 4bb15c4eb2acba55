package cpu

import "podium/kernels"

func (f *fit) Derive(at kernels.Point) {
	scores := f.Plan.Scores
	if at == kernels.AtTrial {
		scores = f.trial
	}
	f.tally(f.magnitudes, func(m *member, span interval) {
		g, h := f.g[span.first:], f.h[span.first:]
		target := f.Target[span.first:span.end]
		switch f.Loss {
		case kernels.Softmax:
			f.loops.softmax(g, h, f.TrainRows, scores[span.first:], f.Rows, target, f.Outputs, f.HessianFactor)
		case kernels.Logistic:
			f.loops.logistic(g, h, scores[span.first:], target)
		case kernels.Squared:
			f.loops.squared(g, h, scores[span.first:], target)
		default:
			derive(f.Loss, f.LossParameter, g, h, scores[span.first:], target)
		}
		weights := f.Weight[span.first:span.end]
		for k := range f.Outputs {
			g, h := g[k*f.TrainRows:], h[k*f.TrainRows:]
			m.magnitudes[k].G += f.loops.weigh(g, g, weights, f.Limit)
			m.magnitudes[k].H += f.loops.weigh(h, h, weights, f.Limit)
		}
	})
}

// tally runs body over the training rows, and sums the magnitudes that it adds to its member's.
func (f *fit) tally(sums []kernels.Magnitudes, body func(*member, interval)) {
	f.overChunks(2*f.TrainRows*len(sums), f.trainChunks, func(m int, c *chunk) {
		for span := range c.spans {
			body(&f.members[m], span)
		}
	})
	clear(sums)
	for m := range f.members {
		for k, part := range f.members[m].magnitudes[:len(sums)] {
			sums[k].G += part.G
			sums[k].H += part.H
		}
		clear(f.members[m].magnitudes)
	}
}

// derivatives returns the gradients and hessians of one of the tree's outputs.
func (f *fit) derivatives(k int, rows interval) (g, h []float32) {
	start := (f.output + k) * f.TrainRows
	return f.g[start+rows.first : start+rows.end], f.h[start+rows.first : start+rows.end]
}

func (f *fit) Plant(output int) {
	f.takeThreads()
	f.reset(output, f.TreeOutputs)
	magnitudes := f.magnitudes[output:][:f.TreeOutputs]
	if f.Bootstrap != kernels.NoBootstrap {
		magnitudes = f.drawRows(magnitudes)
	}
	f.rules = f.NewRules(magnitudes, f.treeNumber/f.TreesPerRound())
	if f.countsLate() {
		f.rules.MinRows = 1
	}

	f.overChunks(f.Rows*f.TreeOutputs, f.listedChunks(), func(m int, c *chunk) {
		if c.first >= f.TrainRows {
			c.listAll(0)
			return
		}
		for span := range c.spans {
			f.round(&f.members[m], span)
			if f.countsLate() {
				f.noteHessians(&f.members[m], span)
			}
		}
		f.listRows(&f.members[m], c)
	})
	f.leaves[0].rows, f.largestHessian = f.drawnRows(f.leaves[0]), 0
	for i := range f.members {
		m := &f.members[i]
		f.largestHessian, m.largestHessian = max(f.largestHessian, m.largestHessian), 0
	}
}

// drawRows sets the rows' weights in the split search, and returns the magnitudes under them.
func (f *fit) drawRows(before []kernels.Magnitudes) []kernels.Magnitudes {
	stream := kernels.NewStream(f.Seed, f.treeNumber, kernels.ForRows)
	var floor, threshold float32
	if f.Bootstrap == kernels.MVS {
		floor = kernels.MVSFloor(before, f.TrainRows)
		var probes [kernels.MVSProbes]float32
		for i := range probes {
			row := kernels.MVSProbe(stream, i, f.TrainRows)
			f.rowSizes(probes[i:i+1], interval{row, row + 1}, floor)
		}
		threshold = kernels.MVSThreshold(&probes, f.Subsample)
	}

	after := make([]kernels.Magnitudes, len(before))
	f.tally(after, func(m *member, span interval) {
		weights := f.rowWeights[span.first:span.end]
		if f.Bootstrap == kernels.MVS {
			f.rowSizes(weights, span, floor)
		}
		f.loops.rowWeights(weights, &f.Settings, stream, span.first, threshold)
		for k := range after {
			g, h := f.derivatives(k, span)
			m.magnitudes[k].G += f.loops.weigh(m.g, g, weights, f.Limit)
			m.magnitudes[k].H += f.loops.weigh(m.h, h, weights, f.Limit)
		}
	})
	return after
}

func (f *fit) rowSizes(sizes []float32, rows interval, floor float32) {
	clear(sizes)
	for k := range f.TreeOutputs {
		g, _ := f.derivatives(k, rows)
		f.loops.addSizes(sizes, g, floor, f.Limit)
		floor = 0
	}
}

func (f *fit) round(m *member, span interval) {
	stream := kernels.NewStream(f.Seed, f.treeNumber, kernels.ForRounding)
	for k := range f.TreeOutputs {
		g, h := f.derivatives(k, span)
		if f.rowWeights != nil {
			weights := f.rowWeights[span.first:span.end]
			f.loops.weigh(m.g, g, weights, f.Limit)
			f.loops.weigh(m.h, h, weights, f.Limit)
			g, h = m.g[:len(g)], m.h
		}
		cells := f.planeCells(k, span.first)
		if f.cellWidth == 1 {
			f.loops.round(cells, g, h, &f.rules, stream.Fork(k), span.first)
			continue
		}
		f.loops.round(m.cells, g, h, &f.rules, stream.Fork(k), span.first)
		scatter(cells, m.cells[:len(g)], f.cellWidth)
	}
}

// listedChunks returns how many chunks keep lists of their rows.
func (f *fit) listedChunks() int {
	if f.routes() {
		return f.trainChunks
	}
	return len(f.chunks)
}

// listRows puts a training chunk's rows in the root. Those with a weight are the drawn ones.
func (f *fit) listRows(m *member, c *chunk) {
	if f.rowWeights == nil {
		c.listAll(c.size())
		return
	}
	weights := f.rowWeights[c.first:c.end]
	drawn, others := f.loops.listRows(c.rows, weights, c.first, true), 0
	if !f.routes() {
		others = copy(c.rows[drawn:], m.rows[:f.loops.listRows(m.rows, weights, c.first, false)])
	}
	c.drawn[0], c.others[0] = segment{0, int32(drawn)}, segment{int32(drawn), int32(drawn + others)}
}

// listAll puts all of a chunk's rows in the root, and takes some of the first as drawn.
func (c *chunk) listAll(drawn int) {
	rows, first := c.rows, int32(c.first)
	for i := range rows {
		rows[i] = first + int32(i)
	}
	c.drawn[0], c.others[0] = segment{0, int32(drawn)}, segment{int32(drawn), int32(c.size())}
}
