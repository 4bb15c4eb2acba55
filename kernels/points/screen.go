package points

import (
	"math"
	"slices"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/kernels/vector"
)

const (
	// coarseLength is the length that every point is scaled to, so no coordinate or dot product overflows.
	coarseLength = 32000
	// leastNorm covers what underflow loses.
	leastNorm     = 1e-30
	originSamples = 31
	rowsPerTask   = 4096
)

// A Screen bounds the dense part of squared distances by 16-bit arithmetic, so that few need working out.
//
// Take x and y from the screen's origin. Rounding moves each by at most ε = √dims / (2·coarseLength) of its
// length, so |x|² + |y|² − 2x·y is off by at most (2ε + ε²)(|x|² + |y|²). Floating point, here and in
// Squared, adds under (dims + 64)·2⁻²⁴ to that factor. Each point's base is |x|² less its share of the error.
type Screen struct {
	unit   vector.Unit
	origin []float32
	slack  float32
	// Words is the size of a coarse point.
	Words int
}

// NewScreen returns a screen for any points, which is tightest for those near a set's middle.
func NewScreen(unit vector.Unit, s *Set) *Screen {
	rows := s.Sample(originSamples)
	origin, column := make([]float32, s.Dims), make([]float32, len(rows))
	for dim := range origin {
		for i, row := range rows {
			column[i] = s.Row(int(row))[dim]
		}
		slices.Sort(column)
		origin[dim] = column[len(column)/2]
	}
	epsilon := math.Sqrt(float64(s.Dims)) / (2 * coarseLength)
	slack := 2*epsilon + epsilon*epsilon + float64(s.Dims+64)/(1<<24)
	return &Screen{unit, origin, float32(slack), vector.HeaderWords + max(s.Dims+1, 2)/2}
}

// Coarse is some points as a screen sees them.
type Coarse struct {
	Words []uint32
	// Doubts of two points, added to their bound, are at least their distance.
	Doubts []float32
}

// Rows returns a set's coarse points one after another.
func (s *Screen) Rows(set *Set) Coarse {
	c := Coarse{memory.Make[uint32](set.Rows * s.Words), make([]float32, set.Rows)}
	s.round(set, c.Doubts, 2, func(row int, point []uint32) { copy(c.Words[row*s.Words:], point) })
	return c
}

// Panels returns a set's coarse points in panels, padded with points that are infinitely far.
func (s *Screen) Panels(set *Set) Coarse {
	const width = vector.PanelPoints
	padded := vector.Padded(set.Rows, width)
	c := Coarse{memory.Make[uint32](padded * s.Words), make([]float32, set.Rows)}
	put := func(row int, point []uint32) {
		panel := c.Words[row/width*width*s.Words+row%width:]
		for i, word := range point {
			panel[i*width] = word
		}
	}
	s.round(set, c.Doubts, 1, put)
	for row := set.Rows; row < padded; row++ {
		put(row, []uint32{0, math.Float32bits(float32(math.Inf(1)))})
	}
	return c
}

// round hands each coarse point to put. The scales of rows carry the factor 2 of the dot product.
func (s *Screen) round(set *Set, doubts []float32, factor float32, put func(row int, point []uint32)) {
	parallel.For(s.unit.Threads, (set.Rows+rowsPerTask-1)/rowsPerTask, func(task int) {
		point := make([]uint32, s.Words+vector.Lanes)
		for row := task * rowsPerTask; row < min((task+1)*rowsPerTask, set.Rows); row++ {
			norm := s.unit.Squared(set.Row(row), s.origin)
			scale := float32(math.Sqrt(float64(norm+leastNorm))) * (1.0 / coarseLength)
			share := s.slack*norm + leastNorm
			point[0], point[1], doubts[row] = math.Float32bits(factor*scale), math.Float32bits(norm-share), 2*share
			s.unit.Round(point[vector.HeaderWords:], set.Row(row), s.origin, 1/scale)
			put(row, point[:s.Words])
		}
	})
}

// Bounds writes, row after row, lower bounds on the distances from some rows to the points of whole panels.
// Both out and the capacity of rows need room for a multiple of vector.RowsAtOnce rows.
func (s *Screen) Bounds(out []float32, from Coarse, rows []int32, panels []uint32) {
	for len(rows)%vector.RowsAtOnce != 0 {
		rows = append(rows, rows[0])
	}
	s.unit.Bounds(out[:len(rows)*len(panels)/s.Words], from.Words, s.Words, rows, panels)
}
