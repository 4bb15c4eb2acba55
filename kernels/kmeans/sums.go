package kmeans

import (
	"math"
	"math/bits"

	"podium/kernels/parallel"
	"podium/kernels/points"
)

// sums holds each cluster's sum of rows in integers, so that rows may come and go in any order.
type sums struct {
	*fit
	cells  []int64
	counts []int
	// changed marks the clusters whose means are out of date.
	changed []bool
	// The centres are kept in full, each as a point, and all together in two sets that take turns.
	centres *Centres
	each    []*points.Set
	turns   [2]*points.Set
	scratch [][]float32
}

// scalesFor returns powers of two under which no column's sum can overflow.
func scalesFor(magnitudes []float32, rows int) []float64 {
	scales := make([]float64, len(magnitudes))
	for column, largest := range magnitudes {
		_, exponent := math.Frexp(float64(largest))
		scales[column] = math.Ldexp(1, 62-bits.Len(uint(rows))-exponent)
	}
	return scales
}

func newSums(f *fit, centres *points.Set) *sums {
	k := centres.Rows
	s := &sums{fit: f, cells: make([]int64, k*len(f.scales)), counts: make([]int, k), changed: make([]bool, k), centres: centresOf(centres)}
	s.turns = [2]*points.Set{centres.Take(nil), centres.Take(nil)}
	for i := range int32(k) {
		s.each = append(s.each, centres.Take([]int32{i}))
	}
	for range f.team.Size() {
		s.scratch = append(s.scratch, make([]float32, len(f.scales)))
	}
	return s
}

func (s *sums) cluster(i int32) []int64 { return s.cells[int(i)*len(s.scales):][:len(s.scales)] }

// add puts a row in a cluster, or with sign -1 takes it out.
func (s *sums) add(cluster, row int32, sign int64) {
	cells, dense := s.cluster(cluster), s.set.Row(int(row))
	for dim, x := range dense {
		cells[dim] += sign * int64(float64(x)*s.scales[dim])
	}
	indices, values := s.set.Entries(int(row))
	for i, index := range indices {
		column := len(dense) + int(index)
		cells[column] += sign * int64(float64(values[i])*s.scales[column])
	}
}

// share runs n tasks that touch some cells in all. For a few, another thread costs more than it saves.
func (s *sums) share(cells, n int, body func(member, i int)) {
	const sharedCells = 1 << 12
	if cells < sharedCells {
		parallel.Alone(n, body)
	} else {
		s.team.For(n, body)
	}
}

func (s *sums) apply(moves []Move) {
	for _, move := range moves {
		s.count(move.To, 1)
		if move.From >= 0 {
			s.count(move.From, -1)
		}
	}
	// Each thread has a run of the clusters, and reads every move.
	k, width := len(s.counts), s.set.Dims+len(s.set.Sparse.Values)/s.set.Rows
	shares := min(s.team.Size(), k, width/4+1)
	s.share(len(moves)*width, shares, func(_, share int) {
		first, end := int32(share*k/shares), int32((share+1)*k/shares)
		for _, move := range moves {
			if first <= move.To && move.To < end {
				s.add(move.To, move.Row, 1)
			}
			if first <= move.From && move.From < end {
				s.add(move.From, move.Row, -1)
			}
		}
	})
}

func (s *sums) count(cluster int32, rows int) {
	s.counts[cluster] += rows
	s.changed[cluster] = true
}

// recentre moves each changed centre to its cluster's mean, if it has rows, and returns the sum of the squared moves.
func (s *sums) recentre() float64 {
	shifts := make([]float32, len(s.counts))
	s.share(len(s.cells), len(s.counts), func(member, i int) {
		if count := float64(s.counts[i]); count > 0 && s.changed[i] {
			mean := s.scratch[member]
			for column, cell := range s.cluster(int32(i)) {
				mean[column] = float32(float64(cell) / (count * s.scales[column]))
			}
			shifts[i] = s.place(i, mean)
		}
	})
	clear(s.changed)
	return sum(shifts)
}

// place moves a centre, and returns the squared length of the move.
func (s *sums) place(i int, centre []float32) float32 {
	shift := s.unit.Squared(s.centres.Centre(i), centre)
	copy(s.centres.Centre(i), centre)
	s.each[i].Clear()
	addCentre(s.each[i], centre)
	return shift
}

// points returns the centres for a device, which may keep them until it has been given the next.
func (s *sums) points() *points.Set {
	s.turns[0], s.turns[1] = s.turns[1], s.turns[0]
	s.turns[0].Clear()
	for _, centre := range s.each {
		s.turns[0].AddRow(centre, 0)
	}
	return s.turns[0]
}
