package cpu

import (
	"slices"

	"podium/kernels"
)

// searchLevel adds up each candidate's gains over the leaves, in their order, and after the last
// tile gives every leaf the same best candidate.
func (f *fit) searchLevel(step, tile int, leaves []*node) {
	last := tile == f.Tiles(step)-1
	// Few scans are cut into stretches of bins, so that every thread has some.
	nanoseconds := f.scanTime(len(leaves))
	cuts := max(min(f.team.Size()/len(f.scans), nanoseconds/len(f.scans)/shortestSharedNanoseconds), 1)
	best := make([]kernels.Candidate, len(f.scans)*cuts*panelLanes)
	f.inTurns(nanoseconds, len(f.scans)*cuts, func(_, i int) {
		s := f.scans[i/cuts]
		if s.interval = s.part(i%cuts, cuts); s.size() == 0 {
			return
		}
		sums := f.levelGain[s.low*f.slotBins+s.panel.offset:][:s.panel.bins]
		if tile == 0 {
			clear(sums[s.first:s.end])
		}
		for _, leaf := range leaves {
			f.addGains(sums, s, step, leaf)
		}
		if last {
			f.improve(best[i*panelLanes:], sums, s, f.site(step, f.leaves[0]))
		}
	})
	winner := slices.Max(best)
	for _, leaf := range f.leaves {
		leaf.best = winner
	}
}
