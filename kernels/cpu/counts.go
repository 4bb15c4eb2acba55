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
func (f *fit) countsLate() bool { return f.MinRows > 1 && f.Policy != kernels.Symmetric && !f.sparse }

func (f *fit) noteHessians(m *member, span rowRange) {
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
	if leaf.rows < 2*f.MinRows {
		return 0
	}
	slices.Sort(leaf.candidates)
	best := kernels.Candidate(0)
	for _, candidate := range slices.Backward(leaf.candidates) {
		if candidate <= best {
			break
		}
		if f.leavesEnoughRows(m, candidate, leaf) {
			return candidate
		}
		column, _, _ := candidate.Place()
		best = max(best, f.searchWithCounts(m, column, step, leaf))
	}
	return best
}

// leavesEnoughRows counts only until both sides have enough, which is soon unless the split is lopsided.
func (f *fit) leavesEnoughRows(m *member, candidate kernels.Candidate, leaf *node) bool {
	if f.surelyEnoughRows(candidate, leaf) {
		return true
	}
	const batch = 128
	split, inside, seen := f.splitOf(candidate), 0, 0
	for i := range f.trainChunks {
		for rows := range slices.Chunk(f.chunks[i].drawnRows(leaf), batch) {
			inside += f.loops.partition(m.rows[:copy(m.rows, rows)], m.rows[batch:], &f.Columns[split.Column], split)
			if seen += len(rows); min(inside, seen-inside) >= f.MinRows {
				return true
			}
		}
	}
	return false
}

// searchWithCounts returns a column's best candidate among those that leave enough rows on both sides.
func (f *fit) searchWithCounts(m *member, c, step int, leaf *node) kernels.Candidate {
	column, home := &f.Columns[c], f.homes[c]
	m.counts = append(m.counts[:0], make([]int, column.Bins)...)
	counts := m.counts
	for i := range f.trainChunks {
		for _, row := range f.chunks[i].drawnRows(leaf) {
			counts[column.Bin(int(row))]++
		}
	}
	rows, histogram := leaf.rows, f.histogram(leaf.slot, home.panel)
	luck := f.Luck(&f.rules, c, f.site(step, leaf))
	inside, total := make([]kernels.Cell, f.planes), make([]kernels.Cell, f.planes)

	best := kernels.Candidate(0)
	for low := range 2 {
		count := 0
		for bin := low; bin < len(counts) && f.Tries(column, low); bin++ {
			if count += counts[bin]; column.OneHot {
				count = counts[bin]
			}
			// An empty bin repeats the candidate before it, which wins the tie unless luck differs.
			if counts[bin] == 0 && luck.Slope == 0 || min(count, rows-count) < f.MinRows {
				continue
			}
			readCells(inside, total, histogram, home.lane, low, bin)
			if gain, _ := f.rules.Gain(inside, total, column.Monotone, leaf.bounds); gain > 0 {
				best = max(best, kernels.NewCandidate(luck.Merit(gain, 1-column.Penalty, bin), c, low, bin))
			}
		}
	}
	return best
}
