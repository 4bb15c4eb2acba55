package points

import "podium/kernels/vector"

// A Ruler works out Squared from any row to all those of a set.
type Ruler struct {
	unit   vector.Unit
	rows   int
	panels []float32
	index  *Index
}

// NewRuler lays a set out for measuring.
func NewRuler(unit vector.Unit, s *Set) *Ruler {
	r := &Ruler{unit, s.Rows, make([]float32, vector.Padded(s.Rows, vector.Lanes)*s.Dims), NewIndex(unit, s)}
	for row := range s.Rows {
		vector.PutInPanels(r.panels, row, s.Row(row))
	}
	return r
}

// Measurer returns a function for one goroutine, whose result is good until its next call.
func (r *Ruler) Measurer() func(from *Set, row int) []float32 {
	padded := vector.Padded(r.rows, vector.Lanes)
	totals, parts := make([]float32, padded), make([]float32, padded)
	var walk Walk
	return func(from *Set, row int) []float32 {
		r.unit.SquaredToPanels(totals, from.Row(row), r.panels)
		if r.index != nil {
			walk.Start(r.index, from, row)
			walk.Next(parts, totals)
		}
		return totals[:r.rows]
	}
}
