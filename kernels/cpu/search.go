package cpu

import (
	"slices"

	"podium/kernels"
)

// A scan is some of a panel's candidates.
type scan struct {
	panel *panel
	choices
}

// choices are the candidates with one Low, in some lanes, whose High lies in an interval.
type choices struct {
	interval
	low   int
	lanes laneMask
}

// scan returns all of the panel's candidates with one Low.
func (p *panel) scan(low int) scan { return scan{p, choices{interval{0, p.bins}, low, p.tries[low]}} }

// tile returns the leaves that one tile of a step searches.
func (f *fit) tile(step, tile int) []*node {
	if f.Subtracts(step) {
		return f.searched
	}
	return f.searched[min(tile*f.Slots, len(f.searched)):min((tile+1)*f.Slots, len(f.searched))]
}

func (f *fit) Search(step, tile int) {
	leaves := f.tile(step, tile)
	if f.Policy == kernels.Symmetric {
		f.searchLevel(step, tile, leaves)
	} else if len(leaves) > 0 {
		f.searchLeaves(step, leaves)
	}
}

// A leafScan is the search of one panel in one leaf.
type leafScan struct {
	leaf  *node
	panel *panel
}

// planScans gives each leaf room for its columns' candidates, and lists the scans that must wait for Search.
func (f *fit) planScans(step int, leaves []*node) {
	if f.Policy == kernels.Symmetric {
		return
	}
	each := len(f.panels) * panelLanes
	if n := each * len(leaves); n > len(f.candidates) {
		f.candidates = allocate[kernels.Candidate](f, 2*n)
	}
	for i, leaf := range leaves {
		leaf.candidates = f.candidates[i*each:][:each]
	}
	f.step, f.scansLeft = step, f.scansLeft[:0]
	if f.scansFresh = f.Subtracts(step) && f.packs() == 1 && !f.searchesInTurn(); f.scansFresh {
		return
	}
	for _, p := range f.panels {
		for _, leaf := range leaves {
			f.scansLeft = append(f.scansLeft, leafScan{leaf, p})
		}
	}
}

// scanFresh scans the sums that a thread has just completed, while they are in its core's cache.
func (f *fit) scanFresh(m *member, b *build, p *panel) {
	for _, leaf := range [...]*node{b.leaf, b.sibling} {
		if f.scansFresh && leaf != nil {
			f.scanLeaf(m, f.step, leafScan{leaf, p})
		}
	}
}

// scanLater stands in for scanFresh where several threads complete a panel.
func (f *fit) scanLater(b *build, p *panel) {
	for _, leaf := range [...]*node{b.leaf, b.sibling} {
		if f.scansFresh && leaf != nil {
			f.scansLeft = append(f.scansLeft, leafScan{leaf, p})
		}
	}
}

func (f *fit) scanLeaf(m *member, step int, s leafScan) {
	counted := 0
	if f.countsAtOnce(s.leaf) {
		counted = len(s.panel.columns)
	}
	f.scanPanel(m, s.leaf.candidates[s.panel.index*panelLanes:][:panelLanes], step, s, interval{0, counted})
}

// scanPanel finds each lane's best candidate. If it is to count the rows in some lanes, it finds only theirs.
func (f *fit) scanPanel(m *member, best []kernels.Candidate, step int, s leafScan, counted interval) {
	p, sums, counts := s.panel, m.gains[:s.panel.bins], m.counts[:s.panel.bins]
	if clear(best); s.leaf.rows < 2*f.MinRows && f.MinRows > 1 {
		return
	}
	if counted.size() > 0 {
		f.countRows(counts, s, counted)
	}
	for low := range p.tries {
		if p.tries[low] != (laneMask{}) {
			clear(sums)
			f.addGains(sums, p.scan(low), step, s.leaf)
			if counted.size() > 0 {
				f.loops.strike(sums, counts, &p.ordered, int32(low), int32(f.MinRows), int32(s.leaf.rows-f.MinRows))
			}
			f.improve(best, sums, p.scan(low), f.site(step, s.leaf))
		}
	}
}

func (f *fit) searchLeaves(step int, leaves []*node) {
	f.inTurns(f.scanTime(len(f.scansLeft))/len(f.panels), len(f.scansLeft), func(m, i int) { f.scanLeaf(&f.members[m], step, f.scansLeft[i]) })
	var doubtful []*node
	for _, leaf := range leaves {
		if leaf.best = slices.Max(leaf.candidates); leaf.best != 0 && f.countsLate() && !f.countsAtOnce(leaf) && !f.surelyEnoughRows(leaf.best, leaf) {
			doubtful = append(doubtful, leaf)
		}
	}
	f.inTurns(4000*len(doubtful), len(doubtful), func(m, i int) { doubtful[i].best = f.bestWithEnoughRows(&f.members[m], step, doubtful[i]) })
}

// scanTime returns about how many nanoseconds it takes to search so many leaves.
func (f *fit) scanTime(leaves int) int { return 5 * leaves * f.slotBins * f.planes }

func (f *fit) site(step int, leaf *node) kernels.Site {
	at := kernels.Site{Tree: f.treeNumber, Step: step, Leaf: leaf.number, Level: step}
	if f.Policy != kernels.Symmetric {
		at.Level = leaf.depth
	}
	return at
}

// allows reports whether sampling and interaction constraints let a leaf split on a column.
func (f *fit) allows(column, step int, leaf *node) bool {
	groups := f.Columns[column].Groups
	return (groups == 0 || groups&leaf.groups != 0) &&
		(f.NodeColumns == len(f.Columns) || f.Sampled(column, f.site(step, leaf)))
}

func (f *fit) addGains(sums []gains, s scan, step int, leaf *node) {
	p := s.panel
	if leaf.groups != everyGroup || f.NodeColumns < len(f.Columns) {
		for lane, column := range p.columns {
			s.lanes[lane] &= allBits(f.allows(int(column), step, leaf))
		}
	}
	switch {
	case s.lanes == laneMask{}:
	case p.monotone == [panelLanes]int{}:
		f.loops.addGains(sums, f.histogram(leaf.slot, p), s.choices, &f.rules)
	default:
		addConstrainedGains(sums, f.histogram(leaf.slot, p), s.choices, &f.rules, &p.monotone, leaf.bounds)
	}
}

// improve replaces each lane's candidate if these gains hold a better one.
func (f *fit) improve(best []kernels.Candidate, sums []gains, s scan, at kernels.Site) {
	p, luck := s.panel, panelLuck{}
	if f.rules.Noise > 0 {
		for lane, column := range p.columns {
			own := f.Luck(&f.rules, int(column), at)
			luck.bonus[lane], luck.slope[lane], luck.favourite[lane] = own.Bonus, own.Slope, own.Favourite
		}
	}
	merits, bins := f.loops.bestBins(sums[:s.end], s.first, p.worth, luck)
	for lane, column := range p.columns {
		if merits[lane] > 0 {
			best[lane] = max(best[lane], kernels.NewCandidate(merits[lane], int(column), s.low, int(bins[lane])))
		}
	}
}

func (f *fit) Choose(step, tile int) {
	inside, total := make([]kernels.Cell, f.planes), make([]kernels.Cell, f.planes)
	for _, leaf := range f.tile(step, tile) {
		column, low, bin := leaf.best.Place()
		leaf.gain = 0
		if leaf.best != 0 && f.allows(column, step, leaf) {
			readCells(inside, total, f.histogram(leaf.slot, f.homes[column].panel), f.homes[column].lane, low, bin)
			leaf.gain, leaf.middle = f.rules.Gain(inside, total, f.Columns[column].Monotone, leaf.bounds)
		}
		f.freeIfUnpromising(leaf)
	}
	if tile == 0 {
		f.splitLeaves()
	}
}
