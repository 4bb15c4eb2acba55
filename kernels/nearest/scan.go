package nearest

import (
	"math"

	"podium/kernels/points"
	"podium/kernels/vector"
)

// A block of reference rows fits the second cache, and its bounds the first.
const (
	blockBytes    = 128 << 10
	mostBlockRows = 1024
	// Taking up a sparse column again costs about as much as a few hundred rows do.
	mostSparseBlockRows = 8192
)

// A scan screens every reference row, and works out the distances that might make a shortlist.
type scan struct {
	unit               vector.Unit
	reference, queries *points.Set
	screen             *points.Screen
	panels, coarse     points.Coarse
	index              *points.Index
	blockRows          int
}

func newScan(unit vector.Unit, reference, queries *points.Set) *scan {
	screen := points.NewScreen(unit, reference)
	s := &scan{unit, reference, queries, screen, screen.Panels(reference), screen.Rows(queries), points.NewIndex(unit, reference), mostBlockRows}
	if s.index != nil {
		s.blockRows = mostSparseBlockRows
	}
	s.blockRows = vector.Padded(min(s.blockRows, blockBytes/(4*screen.Words)+1, reference.Rows), vector.PanelPoints)
	return s
}

func (s *scan) find(lists []shortlist, first int) {
	var walks []points.Walk
	if s.index != nil {
		walks = make([]points.Walk, len(lists))
		for i := range walks {
			walks[i].Start(s.index, s.queries, first+i)
		}
	}
	bounds, sparse := make([]float32, vector.RowsAtOnce*s.blockRows), make([]float32, s.blockRows)
	group, stretches := make([]int32, 0, vector.RowsAtOnce), make([]vector.Least, len(lists[0]))
	for block := 0; block < s.reference.Rows; block += s.blockRows {
		width := vector.Padded(min(s.blockRows, s.reference.Rows-block), vector.PanelPoints)
		panels := s.panels.Words[block*s.screen.Words:][:width*s.screen.Words]
		for i, list := range lists {
			if i%vector.RowsAtOnce == 0 {
				group = group[:0]
				for j := i; j < min(i+vector.RowsAtOnce, len(lists)); j++ {
					group = append(group, int32(first+j))
				}
				s.screen.Bounds(bounds, s.coarse, group, panels)
			}
			query, own := s.queries.Row(first+i), bounds[i%vector.RowsAtOnce*width:][:width]
			if walks != nil {
				walks[i].Next(sparse[:width], own)
			}
			offer := func(at int) {
				list.offer(keyOf(s.unit.Squared(query, s.reference.Row(block+at))+sparse[at], int32(block+at)))
			}
			if block == 0 {
				s.prime(stretches, own, offer)
			}
			// Nothing displaces an earlier row at 0.
			if block == 0 || list.limit() > 0 {
				s.rescore(list, own, offer)
			}
		}
	}
}

// prime fills a shortlist with the likeliest row of each of some stretches, so that fewer rows pass through it.
func (s *scan) prime(stretches []vector.Least, bounds []float32, offer func(at int)) {
	// The last panel may be padding.
	width := (len(bounds) - vector.PanelPoints) / len(stretches) / vector.Lanes * vector.Lanes
	if width == 0 {
		return
	}
	s.unit.LeastTwo(stretches, bounds, width)
	for i, least := range stretches {
		offer(i*width + int(least.Place))
		bounds[i*width+int(least.Place)] = float32(math.Inf(1))
	}
}

// rescore offers the rows that their bounds do not rule out.
func (s *scan) rescore(list shortlist, bounds []float32, offer func(at int)) {
	for at := 0; ; at++ {
		if at += s.unit.FirstAtMost(bounds[at:], list.limit()); at == len(bounds) {
			return
		}
		offer(at)
	}
}
