package cpu

import (
	"slices"

	"podium/kernels"
)

// A plane of row counts doubles the cost of a histogram, and a leaf's best split usually leaves
// plenty of rows on both sides. So a leaf that seeks its own split searches without counts, and then
// checks its candidates from the best down. It ends on the split that counts would have given.

// countsLate reports whether min_data_in_leaf is kept by checking, not by a plane of counts.
// Most splits of sparse columns are lopsided, and would take too much checking.
func (f *fit) countsLate() bool {
	return f.MinRows > 1 && f.Policy != kernels.Symmetric && len(f.habits) == 0
}

// countsAtOnce picks the leaves so small that most of their best candidates would fail.
func (f *fit) countsAtOnce(leaf *node) bool {
	return f.countsLate() && leaf.rows < min(10*f.MinRows, 256)
}

func (f *fit) noteHessians(m *member, span interval) {
	largest, width, cells := m.largestHessian, f.cellWidth, f.cells[span.first*f.cellWidth:span.end*f.cellWidth]
	for i := 0; i < len(cells); i += width {
		largest = max(largest, cells[i].H)
	}
	m.largestHessian = largest
}

// surelyEnoughRows reports whether both sides have more hessian than too few rows could.
func (f *fit) surelyEnoughRows(candidate kernels.Candidate, leaf *node) bool {
	column, low, bin := candidate.Place()
	home := f.homes[column]
	var inside, total [1]kernels.Cell
	readCells(inside[:], total[:], f.histogram(leaf.slot, home.panel)[:home.panel.bins+1], home.lane, low, bin)
	return int64(min(inside[0].H, total[0].H-inside[0].H)) > int64(f.MinRows-1)*int64(f.largestHessian)
}

// bestWithEnoughRows starts from each column's best candidate by gain alone, and reorders them.
func (f *fit) bestWithEnoughRows(m *member, step int, leaf *node) kernels.Candidate {
	slices.Sort(leaf.candidates)
	best := kernels.Candidate(0)
	for _, candidate := range slices.Backward(leaf.candidates) {
		if candidate <= best {
			break
		}
		if f.surelyEnoughRows(candidate, leaf) {
			return candidate
		}
		column, _, _ := candidate.Place()
		best = max(best, f.searchWithCounts(m, column, step, leaf))
	}
	return best
}

// searchWithCounts returns a column's best candidate among those that leave enough rows on both sides.
func (f *fit) searchWithCounts(m *member, column, step int, leaf *node) kernels.Candidate {
	var best [panelLanes]kernels.Candidate
	home := f.homes[column]
	f.scanPanel(m, best[:], step, leafScan{leaf, home.panel}, interval{home.lane, home.lane + 1})
	return best[home.lane]
}

// countRows counts a leaf's rows by bin, in some of a panel's lanes.
func (f *fit) countRows(counts []laneCounts, s leafScan, lanes interval) {
	clear(counts)
	slab, first := s.panel.slab, s.panel.firstLane
	for i := range f.trainChunks {
		if rows := f.chunks[i].drawnRows(s.leaf); slab.wide != nil {
			countBins(counts, slab.wide[first:], slab.stride, lanes, rows)
		} else {
			countBins(counts, slab.narrow[first:], slab.stride, lanes, rows)
		}
	}
}

func countBins[Bin uint8 | uint16](counts []laneCounts, bins []Bin, stride int, lanes interval, rows []int32) {
	for _, row := range rows {
		for i, bin := range bins[int(row)*stride:][lanes.first:lanes.end] {
			counts[bin][(lanes.first+i)&(panelLanes-1)]++
		}
	}
}
