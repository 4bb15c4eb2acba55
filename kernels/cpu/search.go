package cpu

import (
	"slices"

	"podium/kernels"
)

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
	best := f.candidateSpace(len(leaves) * len(f.panels) * panelLanes)
	f.inTurns(f.scanTime(leaves), len(leaves)*len(f.panels), func(m, task int) {
		leaf, p := leaves[task%len(leaves)], f.panels[task/len(leaves)]
		i := task%len(leaves)*len(f.panels) + task/len(leaves)
		for low := range p.tries {
			if p.tries[low] != (laneMask{}) {
				sums := f.members[m].gains[:p.bins]
				clear(sums)
				f.addGains(sums, p, low, step, leaf)
				f.improve(best[i*panelLanes:], sums, p, low, f.site(step, leaf))
			}
		}
	})
	byLeaf := func(i int) []kernels.Candidate { return best[i*len(f.panels)*panelLanes:][:len(f.panels)*panelLanes] }
	if f.countsLate() {
		f.inTurns(2000*len(leaves), len(leaves), func(m, i int) {
			f.leaves[leaves[i]].best = f.bestWithEnoughRows(&f.members[m], byLeaf(i), step, leaves[i])
		})
		return
	}
	for i, leaf := range leaves {
		f.leaves[leaf].best = slices.Max(byLeaf(i))
	}
}

// searchLevel adds up each candidate's gains over the leaves, in their order, and after the last
// tile gives every leaf the same best candidate.
func (f *fit) searchLevel(step, tile int, leaves []int) {
	last := tile == f.Tiles(step)-1
	best := f.candidateSpace(len(f.scans) * panelLanes)
	f.inTurns(f.scanTime(leaves), len(f.scans), func(_, i int) {
		p, low := f.scans[i].panel, f.scans[i].low
		sums := f.levelGain[low*f.slotBins+p.offset:][:p.bins]
		if tile == 0 {
			clear(sums)
		}
		for _, leaf := range leaves {
			f.addGains(sums, p, low, step, leaf)
		}
		if last {
			f.improve(best[i*panelLanes:], sums, p, low, f.site(step, 0))
		}
	})
	winner := slices.Max(best)
	for i := range f.leaves {
		f.leaves[i].best = winner
	}
}

// scanTime returns about how many nanoseconds it takes to search some leaves.
func (f *fit) scanTime(leaves []int) int { return 5 * len(leaves) * f.slotBins * f.planes }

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

// improve replaces each lane's candidate if these gains hold a better one.
func (f *fit) improve(best []kernels.Candidate, sums []gains, p *panel, low int, at kernels.Site) {
	var luck panelLuck
	if f.rules.Noise > 0 {
		for lane, column := range p.columns {
			own := f.Luck(&f.rules, int(column), at)
			luck.bonus[lane], luck.slope[lane], luck.favourite[lane] = own.Bonus, own.Slope, own.Favourite
		}
	}
	merits, bins := f.loops.bestBins(sums, p.worth, luck)
	for lane, column := range p.columns {
		if merits[lane] > 0 {
			best[lane] = max(best[lane], kernels.NewCandidate(merits[lane], int(column), low, int(bins[lane])))
		}
	}
}

func (f *fit) Choose(step, tile int) {
	inside, total := make([]kernels.Cell, f.planes), make([]kernels.Cell, f.planes)
	for _, leaf := range f.tile(step, tile) {
		l := &f.leaves[leaf]
		column, low, bin := l.best.Place()
		l.gain = 0
		if l.best == 0 || !f.allows(column, step, leaf) {
			continue
		}
		readCells(inside, total, f.histogram(l.slot, f.homes[column].panel), f.homes[column].lane, low, bin)
		l.gain, l.middle = f.rules.Gain(inside, total, f.Columns[column].Monotone, l.bounds)
	}
	if tile == 0 {
		f.splitLeaves()
	}
}
