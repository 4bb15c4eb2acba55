package cpu

import (
	"slices"

	"podium/kernels"
)

// Columns that are mostly one bin, such as one-hot and bag-of-words columns, are stored as each
// row's exceptions. The usual bin's sums are what the others leave of the total, so they stay exact.

const (
	sparseProbes = 1024
	// A column is sparse when at most one row in sparseRatio is an exception.
	sparseRatio = 6
	// Visiting a row's exceptions at all costs as much as fewestSparse dense columns do.
	fewestSparse = 24
	// A slab's bins are few enough to stay near the first-level cache, and to share out among threads.
	sparseBins  = 1 << 14
	sparseBatch = 64
)

// exceptions hold a slab's rows for one chunk.
type exceptions struct {
	// bins lists places in the member's histogram: row i's are bins[starts[i]:starts[i+1]].
	starts []uint32
	bins   []uint16
}

// usualBins returns the commonest bin of each column that is worth storing sparsely, and -1 for the others.
func (f *fit) usualBins() []int {
	usual := slices.Repeat([]int{-1}, len(f.Columns))
	f.inTurns(sparseProbes*len(usual), len(usual), func(_, c int) {
		column, stride := &f.Columns[c], f.TrainRows/sparseProbes+1
		var counts [256]int
		for row := 0; row < f.TrainRows && column.Narrow != nil; row += stride {
			counts[column.Narrow[row]]++
		}
		if most, probes := slices.Max(counts[:]), (f.TrainRows-1)/stride+1; (probes-most)*sparseRatio <= probes {
			usual[c] = slices.Index(counts[:], most)
		}
	})
	sparse := 0
	for _, bin := range usual {
		sparse += min(bin+1, 1)
	}
	if sparse < fewestSparse {
		return slices.Repeat([]int{-1}, len(usual))
	}
	return usual
}

// addSparseSlabs takes columns with the most bins first.
func (f *fit) addSparseSlabs(columns []int32) {
	s := &slab{}
	for members := range slices.Chunk(columns, panelLanes) {
		laneCells := f.Columns[members[0]].Bins
		if s.exceptions == nil || s.cells+panelLanes*laneCells > sparseBins {
			s = &slab{exceptions: make([]exceptions, f.trainChunks)}
			f.slabs = append(f.slabs, s)
		}
		f.addPanel(s, members, laneCells)
	}
}

// eachSparseColumn visits a slab's columns, each with the place of its first bin.
func (f *fit) eachSparseColumn(s *slab, visit func(column *kernels.Column, usual, start int)) {
	for _, p := range s.panels {
		for lane, c := range p.columns {
			visit(&f.Columns[c], f.usual[c], p.start+lane*p.laneCells)
		}
	}
}

func (f *fit) listExceptions(s *slab, rows rowRange) exceptions {
	type exception struct {
		row int32
		bin uint16
	}
	var found []exception
	starts := make([]uint32, rows.size()+2)
	f.eachSparseColumn(s, func(column *kernels.Column, usual, start int) {
		for i, bin := range column.Narrow[rows.first:rows.end] {
			if bin != uint8(usual) {
				found = append(found, exception{int32(i), uint16(start + int(bin))})
				starts[i+2]++
			}
		}
	})
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	bins := make([]uint16, len(found)+1) // one more, for a last row without any to point at
	for _, e := range found {
		bins[starts[e.row+1]] = e.bin
		starts[e.row+1]++
	}
	return exceptions{starts, bins}
}

// addRows adds up to sparseBatch rows of the chunk that starts at first, and returns their total. It gathers
// them before it adds any: those loops have no branch to mispredict, so their cache misses overlap.
func (e *exceptions) addRows(histogram, cells []kernels.Cell, width int, rows []int32, first int) (total kernels.Cell) {
	var batch [sparseBatch]struct {
		cell       kernels.Cell
		start, end uint32
		firstBin   uint16
	}
	for i, row := range rows {
		at := int(row) - first
		batch[i].cell, batch[i].start, batch[i].end = cells[int(row)*width], e.starts[at], e.starts[at+1]
	}
	for i := range rows {
		batch[i].firstBin = e.bins[batch[i].start]
	}
	for i := range rows {
		r := &batch[i]
		cell := r.cell
		if total.Add(cell); r.start < r.end {
			histogram[int(r.firstBin)*width].Add(cell)
			for _, bin := range e.bins[r.start+1 : r.end] {
				histogram[int(bin)*width].Add(cell)
			}
		}
	}
	return total
}

// sumExceptions is sumRows for a sparse slab.
func (f *fit) sumExceptions(m *member, t *histogramTask) {
	width := f.cellWidth
	first, planes := f.packPlanes(t.pack)
	for plane := range planes {
		cells, histogram := f.planeCells(first+plane, 0), m.histogram[plane:]
		var total kernels.Cell
		for i := t.firstChunk; i < t.endChunk; i++ {
			c, e := &f.chunks[i], &t.slab.exceptions[i]
			for rows := range slices.Chunk(c.drawnRows(t.leaf), sparseBatch) {
				total.Add(e.addRows(histogram, cells, width, rows, c.first))
			}
		}
		f.eachSparseColumn(t.slab, func(column *kernels.Column, usual, start int) {
			var others kernels.Cell
			for bin := start; bin < start+column.Bins; bin++ {
				others.Add(histogram[bin*width])
			}
			histogram[(start+usual)*width] = kernels.Cell{G: total.G - others.G, H: total.H - others.H}
		})
	}
}
