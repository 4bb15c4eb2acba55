package cpu

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"podium/kernels"
)

// Columns that are mostly one bin, such as one-hot and bag-of-words columns, are stored as each
// row's exceptions. The usual bin's sums are what the others leave of the total, so they stay exact.
//
// A sparse slab's lanes hold places in the histogram, not bins, and every row has as many, so the
// dense loop adds them with no branch to mispredict. The histogram's first places are no column's:
// lane 0 holds wholeRow or longRow, which add up the total, and a lane with no exception holds its
// own number plus one. The exceptions that a long row's lanes have no room for are kept apart.

const (
	wholeRow, longRow = 0, 1
	reservedPlaces    = kernels.GroupLanes + 8

	sparseProbes = 1024
	// A column is sparse when at most one row in sparseRatio is an exception.
	sparseRatio = 6
	// Fewer columns than this are faster left dense.
	fewestSparse = 24
	// A slab's places stay in the second-level cache, and its rows' exceptions mostly fit its lanes.
	sparsePlaces   = 1 << 15
	fewestPlaces   = 1 << 12
	meanExceptions = 24
)

// overflow holds the rest of a chunk's long rows: row i's are places[starts[i]:starts[i+1]].
type overflow struct {
	starts []uint32
	places []uint16
}

// A habit is what some evenly spaced rows show of a column.
type habit struct {
	sparse bool
	usual  uint8
	// exceptions lists the probes that have another bin.
	exceptions []uint16
}

func (f *fit) probeColumns() {
	habits, stride := make([]habit, len(f.Columns)), f.TrainRows/sparseProbes+1
	f.inTurns(sparseProbes*len(habits), len(habits), func(_, c int) {
		bins, h := f.Columns[c].Narrow, &habits[c]
		var counts [256]int
		for row := 0; row < f.TrainRows && bins != nil; row += stride {
			counts[bins[row]]++
		}
		most := slices.Max(counts[:])
		h.sparse, h.usual = (f.probes()-most)*sparseRatio <= f.probes(), uint8(slices.Index(counts[:], most))
		for row := 0; row < f.TrainRows && h.sparse; row += stride {
			if bins[row] != h.usual {
				h.exceptions = append(h.exceptions, uint16(row/stride))
			}
		}
	})
	sparse := 0
	for _, h := range habits {
		if h.sparse {
			sparse++
		}
	}
	f.habits, f.sparse = habits, sparse >= fewestSparse
}

func (f *fit) probes() int { return (f.TrainRows-1)/(f.TrainRows/sparseProbes+1) + 1 }

// addSparseSlabs takes columns with the most bins first.
func (f *fit) addSparseSlabs(columns []int32) {
	// Most leaves are small, so their work is in the bins, and only whole slabs can be shared out.
	places := 0
	for _, c := range columns {
		places += f.Columns[c].Bins
	}
	mostPlaces := min(max(places/f.team.Size()*3/2, fewestPlaces), sparsePlaces) + reservedPlaces
	for len(columns) > 0 {
		s := &slab{cells: reservedPlaces, overflows: make([]overflow, f.trainChunks)}
		counts, total := make([]int, f.probes()), 0
		for len(columns) > 0 && total < meanExceptions*len(counts) {
			members := columns[:min(panelLanes, len(columns))]
			laneCells := (f.Columns[members[0]].Bins + widestCell - 1) &^ (widestCell - 1)
			if s.cells+panelLanes*laneCells > mostPlaces {
				break
			}
			f.addPanel(s, members, laneCells)
			for _, c := range members {
				for _, probe := range f.habits[c].exceptions {
					counts[probe]++
					total++
				}
			}
			columns = columns[len(members):]
		}
		slices.Sort(counts)
		s.setLanes(min(1+counts[len(counts)*19/20], kernels.GroupLanes))
		s.wide = allocate[uint16](f, f.TrainRows*s.stride)
		f.slabs = append(f.slabs, s)
	}
}

// eachSparseColumn visits a slab's columns, each with the place of its first bin.
func (f *fit) eachSparseColumn(s *slab, visit func(column *kernels.Column, usual uint8, start int)) {
	for _, p := range s.panels {
		for lane, c := range p.columns {
			visit(&f.Columns[c], f.habits[c].usual, p.start+lane*p.laneCells)
		}
	}
}

// listExceptions fills in a sparse slab's lanes for a chunk, and returns what they have no room for.
func (f *fit) listExceptions(s *slab, chunk rowRange) overflow {
	type exception struct {
		row   int32
		place uint16
	}
	var rest []exception
	starts, empty := make([]uint32, chunk.size()+2), make([]uint16, s.lanes)
	for lane := 1; lane < s.lanes; lane++ {
		empty[lane] = uint16(lane + 1)
	}
	for span := range chunk.spans {
		for row := span.first; row < span.end; row++ {
			copy(s.wide[row*s.stride:], empty)
		}
		var filled [spanRows]int32
		f.eachSparseColumn(s, func(column *kernels.Column, usual uint8, start int) {
			bins := column.Narrow[span.first:span.end]
			for i := nextOther(bins, 0, usual); i < len(bins); i = nextOther(bins, i+1, usual) {
				lanes, place := s.wide[(span.first+i)*s.stride:], uint16(start+int(bins[i]))
				if filled[i]++; int(filled[i]) < s.lanes {
					lanes[filled[i]] = place
					continue
				}
				row := span.first + i - chunk.first
				lanes[0], rest = longRow, append(rest, exception{int32(row), place})
				starts[row+2]++
			}
		})
	}
	if len(rest) == 0 {
		return overflow{}
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	places := make([]uint16, len(rest))
	for _, e := range rest {
		places[starts[e.row+1]] = e.place
		starts[e.row+1]++
	}
	return overflow{starts, places}
}

// nextOther returns the first index from i on whose bin is not the usual one, reading eight at a time.
func nextOther(bins []uint8, i int, usual uint8) int {
	for ; i+8 <= len(bins); i += 8 {
		if other := binary.LittleEndian.Uint64(bins[i:]) ^ uint64(usual)*0x0101010101010101; other != 0 {
			return i + bits.TrailingZeros64(other)/8
		}
	}
	for i < len(bins) && bins[i] == usual {
		i++
	}
	return i
}

// addOverflows adds the exceptions that addRows has not.
func (f *fit) addOverflows(histogram []kernels.Cell, s *slab, cells []kernels.Cell, rows []int32) {
	width, chunkRows, lanes, stride := f.cellWidth, f.chunks[0].size(), s.wide, s.stride
	for _, row := range rows {
		if lanes[int(row)*stride] != longRow {
			continue
		}
		o, at := &s.overflows[int(row)/chunkRows], int(row)%chunkRows
		for plane, cell := range cells[int(row)*width:][:width] {
			for _, place := range o.places[o.starts[at]:o.starts[at+1]] {
				histogram[int(place)*width+plane].Add(cell)
			}
		}
	}
}

// fillUsualBins gives each column's usual bin what its others leave of the total.
func (f *fit) fillUsualBins(histogram []kernels.Cell, s *slab) {
	width := f.cellWidth
	totals := histogram[wholeRow*width:][:width]
	for plane := range totals {
		totals[plane].Add(histogram[longRow*width+plane])
	}
	for _, p := range s.panels {
		for lane, c := range p.columns {
			own := histogram[(p.start+lane*p.laneCells)*width:][:p.laneCells*width]
			others, usual := f.loops.sumCells(own), own[int(f.habits[c].usual)*width:]
			copy(usual, totals)
			for i, other := range others {
				usual[i&(width-1)].Add(kernels.Cell{G: -other.G, H: -other.H})
			}
		}
	}
	clear(histogram[:reservedPlaces*width])
}
