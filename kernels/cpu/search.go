package cpu

import "podium/kernels"

// tile returns the leaves that one tile of a step searches.
func (f *fit) tile(step, tile int) []int {
	if f.Subtracts(step) {
		return f.searched
	}
	return f.searched[min(tile*f.Slots, len(f.searched)):min((tile+1)*f.Slots, len(f.searched))]
}

func (f *fit) Search(step, tile int) {
	leaves := f.tile(step, tile)
	if f.Policy == kernels.Symmetric {
		f.searchLevel(step, tile, leaves)
		return
	}
	best := f.candidateSpace(len(leaves) * len(f.panels))
	f.forPanels(len(best), func(m, i int) {
		leaf, p := leaves[i/len(f.panels)], &f.panels[i%len(f.panels)]
		for low := range p.tries {
			if p.tries[low] != (laneMask{}) {
				sums := f.members[m].gains[:p.bins]
				clear(sums)
				f.addGains(sums, p, low, step, leaf)
				best[i] = max(best[i], f.bestCandidate(sums, p, low, f.site(step, leaf)))
			}
		}
	})
	for i, candidate := range best {
		l := &f.leaves[leaves[i/len(f.panels)]]
		l.best = max(l.best, candidate)
	}
}

// searchLevel adds up each candidate's gains over the leaves, in their order, and after the last
// tile gives every leaf the same best candidate.
func (f *fit) searchLevel(step, tile int, leaves []int) {
	last := tile == f.Tiles(step)-1
	best := f.candidateSpace(2 * len(f.panels))
	f.forPanels(len(best), func(_, i int) {
		p, low := &f.panels[i%len(f.panels)], i/len(f.panels)
		if p.tries[low] == (laneMask{}) {
			return
		}
		sums := f.levelGain[low*f.slotBins+p.offset:][:p.bins]
		if tile == 0 {
			clear(sums)
		}
		for _, leaf := range leaves {
			f.addGains(sums, p, low, step, leaf)
		}
		if last {
			best[i] = f.bestCandidate(sums, p, low, f.site(step, 0))
		}
	})
	winner := kernels.Candidate(0)
	for _, candidate := range best {
		winner = max(winner, candidate)
	}
	for i := range f.leaves {
		f.leaves[i].best = winner
	}
}

// forPanels runs n short tasks, several to a turn when there are many.
func (f *fit) forPanels(n int, body func(member, i int)) {
	turns := min(n, 8*f.team.Size())
	f.team.For(turns, func(member, turn int) {
		for i := turn * n / turns; i < (turn+1)*n/turns; i++ {
			body(member, i)
		}
	})
}

func (f *fit) candidateSpace(n int) []kernels.Candidate {
	f.candidates = append(f.candidates[:0], make([]kernels.Candidate, n)...)
	return f.candidates
}

func (f *fit) site(step, leaf int) kernels.Site {
	at := kernels.Site{Tree: f.treeNumber, Step: step, Leaf: leaf, Level: step}
	if f.Policy != kernels.Symmetric {
		at.Level = f.leaves[leaf].depth
	}
	return at
}

// allows reports whether sampling and interaction constraints let a leaf split on a column.
func (f *fit) allows(column, step, leaf int) bool {
	groups := f.Columns[column].Groups
	return (groups == 0 || groups&f.leaves[leaf].groups != 0) &&
		(f.NodeColumns == len(f.Columns) || f.Sampled(column, f.site(step, leaf)))
}

func (f *fit) addGains(sums []gains, p *panel, low, step, leaf int) {
	l, allowed := &f.leaves[leaf], p.tries[low]
	if l.groups != everyGroup || f.NodeColumns < len(f.Columns) {
		for lane, column := range p.columns {
			allowed[lane] &= allBits(f.allows(int(column), step, leaf))
		}
	}
	switch {
	case allowed == laneMask{}:
	case p.monotone == [panelLanes]int{}:
		f.loops.addGains(sums, f.histogram(l.slot, p), low, allowed, &f.rules)
	default:
		addConstrainedGains(sums, f.histogram(l.slot, p), low, allowed, &f.rules, &p.monotone, l.bounds)
	}
}

func (f *fit) bestCandidate(sums []gains, p *panel, low int, at kernels.Site) kernels.Candidate {
	var bonus gains
	if f.rules.Noise > 0 {
		for lane, column := range p.columns {
			bonus[lane] = f.rules.Bonus(f.Seed, int(column), at)
		}
	}
	merits, bins := f.loops.bestBins(sums, p.worth, bonus)
	best := kernels.Candidate(0)
	for lane, column := range p.columns {
		if merits[lane] > 0 {
			best = max(best, kernels.NewCandidate(merits[lane], int(column), low, int(bins[lane])))
		}
	}
	return best
}

func (f *fit) Choose(step, tile int) {
	inside, total := make([]kernels.Cell, f.Planes), make([]kernels.Cell, f.Planes)
	for _, leaf := range f.tile(step, tile) {
		l := &f.leaves[leaf]
		column, low, bin := l.best.Place()
		l.gain = 0
		if l.best == 0 || !f.allows(column, step, leaf) {
			continue
		}
		p := &f.panels[f.homes[column].panel]
		readCells(inside, total, f.histogram(l.slot, p), f.homes[column].lane, low, bin)
		l.gain, l.middle = f.rules.Gain(inside, total, f.Columns[column].Monotone, l.bounds)
	}
	if tile == 0 {
		f.splitLeaves()
	}
}
