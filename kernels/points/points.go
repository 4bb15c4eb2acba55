// Package points defines the points that neighbours, k-means and the spring map work on, and their distance.
//
// There is one distance, the squared Euclidean, over a dense part and a sparse part. Categories are one-hot
// in the sparse part. Between sparse rows of unit length it is twice the cosine distance.
package points

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/kernels/parallel"
	"podium/kernels/vector"
)

// MaxValue keeps every squared distance finite.
const MaxValue = 1e15

// A Set is some points. Either part may be absent.
type Set struct {
	Rows, Dims int
	// Dense has Dims values for each row, row after row.
	Dense  []float32
	Sparse Sparse
}

// Sparse holds row i's entries at Starts[i] up to Starts[i+1], by ascending index. With no Columns it is absent.
type Sparse struct {
	Columns int
	Starts  []int32
	Indices []int32
	Values  []float32
}

// Row returns a row's dense part.
func (s *Set) Row(i int) []float32 { return s.Dense[i*s.Dims:][:s.Dims] }

// Entries returns a row's sparse part.
func (s *Set) Entries(i int) (indices []int32, values []float32) {
	if s.Sparse.Columns == 0 {
		return nil, nil
	}
	first, end := s.Sparse.Starts[i], s.Sparse.Starts[i+1]
	return s.Sparse.Indices[first:end], s.Sparse.Values[first:end]
}

// Empty returns a set with these columns and no rows.
func Empty(dims, columns int) *Set {
	return &Set{Dims: dims, Sparse: Sparse{Columns: columns, Starts: []int32{0}}}
}

// Clear removes the rows of a set that Empty made, and keeps their room.
func (s *Set) Clear() {
	p := &s.Sparse
	s.Rows, s.Dense, p.Starts, p.Indices, p.Values = 0, s.Dense[:0], p.Starts[:1], p.Indices[:0], p.Values[:0]
}

// Add appends a row.
func (s *Set) Add(dense []float32, indices []int32, values []float32) {
	s.Rows++
	s.Dense = append(s.Dense, dense...)
	if p := &s.Sparse; p.Columns > 0 {
		p.Indices, p.Values = append(p.Indices, indices...), append(p.Values, values...)
		p.Starts = append(p.Starts, int32(len(p.Indices)))
	}
}

// AddRow appends a row of another set with the same columns.
func (s *Set) AddRow(from *Set, row int) {
	indices, values := from.Entries(row)
	s.Add(from.Row(row), indices, values)
}

// Take returns a copy of some rows.
func (s *Set) Take(rows []int32) *Set {
	taken := Empty(s.Dims, s.Sparse.Columns)
	taken.Dense = make([]float32, 0, len(rows)*s.Dims)
	for _, row := range rows {
		taken.AddRow(s, int(row))
	}
	return taken
}

// Sample returns up to n rows, evenly spaced.
func (s *Set) Sample(n int) []int32 {
	rows := make([]int32, min(n, s.Rows))
	for i := range rows {
		rows[i] = int32(i * s.Rows / len(rows))
	}
	return rows
}

// Check returns an error unless the set is as its type describes, with no value missing or beyond MaxValue.
func (s *Set) Check() error {
	_, err := s.Magnitudes(vector.New(1))
	return err
}

// Magnitudes is Check that also returns the largest magnitude in each column, dense and then sparse.
func (s *Set) Magnitudes(unit vector.Unit) ([]float32, error) {
	if err := s.checkShape(); err != nil {
		return nil, err
	}
	// Several rows at a time fill the vectors, however short a row is.
	const rowsAtOnce = 8 * vector.Lanes
	stride, shares := rowsAtOnce*s.Dims, min(unit.Threads, len(s.Dense)>>20+1)
	partial := make([]float32, shares*stride)
	parallel.For(unit.Threads, shares, func(share int) {
		for values := range slices.Chunk(s.Dense[share*s.Rows/shares*s.Dims:(share+1)*s.Rows/shares*s.Dims], max(stride, 1)) {
			unit.Largest(partial[share*stride:], values)
		}
	})
	largest := make([]float32, s.Dims+s.Sparse.Columns)
	for row := range slices.Chunk(partial, max(s.Dims, 1)) {
		unit.Largest(largest, row)
	}
	for i, index := range s.Sparse.Indices {
		largest[s.Dims+int(index)] = max(largest[s.Dims+int(index)], s.Sparse.Values[i], -s.Sparse.Values[i])
	}
	for column, value := range largest {
		if !(value <= MaxValue) {
			return nil, fmt.Errorf("coordinate %d of some point is missing, infinite or beyond ±%g", column+1, MaxValue)
		}
	}
	return largest, nil
}

func (s *Set) checkShape() error {
	p := &s.Sparse
	switch {
	case s.Rows < 0 || s.Rows > math.MaxInt32 || s.Dims < 0 || len(s.Dense) != s.Rows*s.Dims:
		return fmt.Errorf("%d values are not %d points of %d dimensions", len(s.Dense), s.Rows, s.Dims)
	case p.Columns == 0 && len(p.Indices) == 0:
		return nil
	case p.Columns <= 0 || len(p.Starts) != s.Rows+1 || p.Starts[0] != 0 || !slices.IsSorted(p.Starts) ||
		int(p.Starts[s.Rows]) != len(p.Indices) || len(p.Values) != len(p.Indices):
		return errors.New("the sparse rows' starts do not match their entries")
	}
	for row := range s.Rows {
		indices, _ := s.Entries(row)
		last := int32(-1)
		for _, index := range indices {
			if index <= last || int(index) >= p.Columns {
				return fmt.Errorf("the indices of sparse row %d do not ascend within %d columns", row, p.Columns)
			}
			last = index
		}
	}
	return nil
}
