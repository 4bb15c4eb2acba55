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

func newSums(f *fit, k int) *sums {
	return &sums{f, make([]int64, k*len(f.scales)), make([]int, k), make([]bool, k)}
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

// Below this many additions, another thread costs more than it saves.
const sharedAdditions = 1 << 16

func (s *sums) apply(moves []Move) {
	for _, move := range moves {
		s.count(move.To, 1)
		if move.From >= 0 {
			s.count(move.From, -1)
		}
	}
	// Each thread has a run of the clusters, and reads every move.
	k, width := len(s.counts), s.set.Dims+len(s.set.Sparse.Values)/s.set.Rows
	shares := min(s.unit.Threads, k, width/4+1, len(moves)*width/sharedAdditions+1)
	parallel.For(shares, shares, func(share int) {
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

// means returns the clusters' means. One that is empty, or has not changed, keeps its earlier centre.
func (s *sums) means(earlier *points.Set) *points.Set {
	means, values := points.Empty(s.set.Dims, s.set.Sparse.Columns), make([]float32, len(s.scales))
	room := len(earlier.Sparse.Values)*9/8 + s.set.Sparse.Columns
	means.Sparse.Indices, means.Sparse.Values = make([]int32, 0, room), make([]float32, 0, room)
	for i, count := range s.counts {
		if count == 0 || !s.changed[i] {
			means.AddRow(earlier, i)
			continue
		}
		for column, cell := range s.cluster(int32(i)) {
			values[column] = float32(float64(cell) / (float64(count) * s.scales[column]))
		}
		addCentre(means, values)
	}
	clear(s.changed)
	return means
}
