package cpu

import (
	"bytes"
	"encoding/binary"
	"math"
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
	// A slab's places stay in the second-level cache.
	sparsePlaces = 1 << 15
	fewestPlaces = 1 << 12

	// A row has a multiple of placesAtOnce places, so that the assembly's loop over them is easy to predict.
	// It is padded with idle places, of which there are enough that rows seldom wait for each other's.
	placesAtOnce = 4
	idlePlaces   = 64
	// lastPlace marks the end of a row.
	lastPlace = sparsePlaces
)

// exceptions are a sparse slab's. Row i's are the places from starts[i] on.
type exceptions struct {
	starts []uint32
	places []uint16
}

// A habit is a sparse column's usual bin, and the number of its exceptions before each chunk and in all.
type habit struct {
	usual  uint8
	before []int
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
	h := &habit{uint8(slices.Index(counts[:], most)), make([]int, f.trainChunks+1)}
	for i, c := range f.chunks[:f.trainChunks] {
		h.before[i+1] = h.before[i] + c.size() - bytes.Count(bins[c.first:c.end], []byte{h.usual})
	}
	if h.before[f.trainChunks] > f.TrainRows/4 { // the probes fell on a pattern
		return nil
	}
	return h
}

// exceptionsBefore counts the exceptions of a slab's columns up to a chunk.
func (f *fit) exceptionsBefore(s *slab, chunk int) (n int) {
	for _, p := range s.panels {
		for _, c := range p.columns {
			n += f.habits[c].before[chunk]
		}
	}
	return n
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
		s := &slab{cells: widestCell + idlePlaces}
		// A panel has at most two exceptions a row, and a start must fit its type.
		mostPanels := int(math.MaxUint32/int64(f.TrainRows+1)-placesAtOnce) / 2
		for members := range slices.Chunk(columns, panelLanes) {
			// An odd number of vectors apart, the lanes fall in different cache sets.
			laneCells := (f.Columns[members[0]].Bins+widestCell-1)&^(widestCell-1) | widestCell
			if s.cells+panelLanes*laneCells > mostPlaces || len(s.panels) == mostPanels {
				break
			}
			f.addPanel(s, members, laneCells)
			columns = columns[len(members):]
		}
		room := f.exceptionsBefore(s, f.trainChunks) + placesAtOnce*f.TrainRows
		s.starts, s.places, s.lanes = allocate[uint32](f, f.TrainRows), allocate[uint16](f, room), room/f.TrainRows
		f.slabs = append(f.slabs, s)
	}
}

// listExceptions fills in a sparse slab for a chunk.
func (f *fit) listExceptions(s *slab, chunk int) {
	type exception struct{ row, place uint16 }
	var found []exception
	listed := f.exceptionsBefore(s, chunk) + placesAtOnce*f.chunks[chunk].first
	for span := range f.chunks[chunk].spans {
		var counts [spanRows]int
		found = found[:0]
		for _, p := range s.panels {
			for lane, c := range p.columns {
				bins, usual := f.Columns[c].Narrow[span.first:span.end], uint8(p.usual[lane])
				for i := nextOther(bins, 0, usual); i < len(bins); i = nextOther(bins, i+1, usual) {
					found = append(found, exception{uint16(i), uint16(p.start + lane*p.laneCells + int(bins[i]))})
					counts[i]++
				}
			}
		}
		starts := s.starts[span.first:span.end]
		for i := range starts {
			starts[i], listed = uint32(listed), listed+(max(counts[i], 1)+placesAtOnce-1)&^(placesAtOnce-1)
			for at := listed - placesAtOnce; at < listed; at++ {
				s.places[at] = uint16(widestCell + at&(idlePlaces-1))
			}
			s.places[listed-1] |= lastPlace
		}
		for _, e := range found {
			counts[e.row]--
			place := &s.places[int(starts[e.row])+counts[e.row]]
			*place = *place&lastPlace | e.place
		}
	}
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
