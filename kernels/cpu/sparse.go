package cpu

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"podium/kernels"
)

// Columns that are mostly one bin, such as one-hot and bag-of-words columns, are stored as each
// row's exceptions. The usual bin's sums are what the others leave of the total, so they stay exact.
// An exception is a place in the histogram, whose first place holds that total.

const (
	sparseProbes = 1024
	// A column is sparse when at most one row in sparseRatio is an exception.
	sparseRatio = 6
	// Fewer columns than this are faster left dense.
	fewestSparse = 24
	// A slab's places stay in the second-level cache, and its rows' exceptions mostly fit a cache line.
	sparsePlaces   = 1 << 15
	fewestPlaces   = 1 << 12
	meanExceptions = 20

	// A row lists its places in groups, so that the assembly's loop over them is easy to predict. The last group is
	// padded with idle places, of which there are enough that rows seldom wait for each other's.
	groupPlaces = 4
	idlePlaces  = 64
	// marked is added to a row's last place. A row that has no room for its places starts with it instead,
	// and has in its third and fourth the number of its first group among the slab's longRows.
	marked = sparsePlaces
)

// A habit is a sparse column's usual bin, and the number of its exceptions.
type habit struct {
	usual      uint8
	exceptions int
}

// findHabits fills in the habits of the sparse columns, if there are enough of them.
func (f *fit) findHabits() {
	habits := make([]*habit, len(f.Columns))
	f.inTurns(sparseProbes*len(habits), len(habits), func(_, c int) { habits[c] = f.habitOf(f.Columns[c].Narrow) })
	for c, h := range habits {
		if h != nil {
			f.habits[int32(c)] = h
		}
	}
	if len(f.habits) < fewestSparse {
		clear(f.habits)
	}
}

// habitOf counts a column's exceptions if some evenly spaced rows show few. It returns nil for a dense column.
func (f *fit) habitOf(bins []uint8) *habit {
	var counts [256]int
	probes := 0
	for row := 0; row < f.TrainRows && bins != nil; row += f.TrainRows/sparseProbes + 1 {
		counts[bins[row]]++
		probes++
	}
	most := slices.Max(counts[:])
	if bins == nil || (probes-most)*sparseRatio > probes {
		return nil
	}
	h := &habit{usual: uint8(slices.Index(counts[:], most))}
	if h.exceptions = f.TrainRows - bytes.Count(bins[:f.TrainRows], []byte{h.usual}); h.exceptions > f.TrainRows/4 {
		return nil // the probes fell on a pattern
	}
	return h
}

// addSparseSlabs takes columns with the most bins first.
func (f *fit) addSparseSlabs(columns []int32) {
	// Most leaves are small, so their work is in the bins, and only whole slabs can be shared out.
	places := 0
	for _, c := range columns {
		places += f.Columns[c].Bins
	}
	mostPlaces := min(max(2*places/f.team.Size(), fewestPlaces), sparsePlaces)
	for len(columns) > 0 {
		s, exceptions := &slab{sparse: true, cells: widestCell + idlePlaces}, 0
		for members := range slices.Chunk(columns, panelLanes) {
			// An odd number of vectors apart, the lanes fall in different cache sets.
			laneCells := (f.Columns[members[0]].Bins+widestCell-1)&^(widestCell-1) | widestCell
			if s.cells+panelLanes*laneCells > mostPlaces || exceptions/f.TrainRows >= meanExceptions {
				break
			}
			f.addPanel(s, members, laneCells)
			for _, c := range members {
				exceptions += f.habits[c].exceptions
			}
			columns = columns[len(members):]
		}
		s.lanes = exceptions/f.TrainRows + groupPlaces
		s.stride = min(1<<bits.Len(uint(3*exceptions/2/f.TrainRows+3)), slabLanes/2)
		s.wide = allocate[uint16](f, f.TrainRows*s.stride)
		f.slabs = append(f.slabs, s)
	}
}

// listExceptions fills in some rows of a sparse slab.
func (f *fit) listExceptions(s *slab, span interval) {
	type exception struct{ row, place uint16 }
	var counts [spanRows]int
	found := make([]exception, 0, s.lanes*span.size())
	for _, p := range s.panels {
		for lane, c := range p.columns {
			bins, usual := f.Columns[c].Narrow[span.first:span.end], uint8(p.usual[lane])
			for i := nextOther(bins, 0, usual); i < len(bins); i = nextOther(bins, i+1, usual) {
				found = append(found, exception{uint16(i), uint16(p.start + lane*p.laneCells + int(bins[i]))})
				counts[i]++
			}
		}
	}
	var lists [spanRows][]uint16
	for i := range span.size() {
		n := (max(counts[i], 1) + groupPlaces - 1) &^ (groupPlaces - 1)
		if n > s.stride {
			lists[i] = make([]uint16, n)
		} else {
			lists[i] = s.wide[(span.first+i)*s.stride:][:n]
		}
		for k := range groupPlaces {
			lists[i][n-1-k] = uint16(widestCell + (i*groupPlaces+k)%idlePlaces)
		}
	}
	for _, e := range found {
		counts[e.row]--
		lists[e.row][counts[e.row]] = e.place
	}
	for i, list := range lists[:span.size()] {
		if list[len(list)-1] += marked; len(list) > s.stride {
			s.addLongRow(span.first+i, list)
		}
	}
}

func (s *slab) addLongRow(row int, places []uint16) {
	s.growing.Lock()
	defer s.growing.Unlock()
	group := len(s.longRows) / groupPlaces
	copy(s.wide[row*s.stride:], []uint16{marked, 0, uint16(group), uint16(group >> 16)})
	s.longRows = append(s.longRows, places...)
}

// places returns a list that starts with a row's places.
func (s *slab) places(row int) []uint16 {
	own := s.wide[row*s.stride:]
	if own[0] == marked {
		return s.longRows[(int(own[2])+int(own[3])<<16)*groupPlaces:]
	}
	return own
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

// fillUsualBins gives each column's usual bin what its others leave of the total.
func (f *fit) fillUsualBins(histogram []kernels.Cell, s *slab) {
	total := histogram[:f.cellWidth]
	for _, p := range s.panels {
		f.loops.fillUsual(histogram[p.start*f.cellWidth:], p, total)
	}
	clear(histogram[:(widestCell+idlePlaces)*f.cellWidth])
}
