package kmeans

import (
	"slices"

	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

// Centres are the means of K clusters.
type Centres struct {
	K, Dims, Columns int
	// Values has the dense dimensions and then the sparse columns of each centre.
	Values []float32
}

// Centre returns one centre's values.
func (c *Centres) Centre(i int) []float32 {
	return c.Values[i*(c.Dims+c.Columns):][:c.Dims+c.Columns]
}

// Squared returns the squared distance from each row of a set, which has the centres' columns, to each centre.
func (c *Centres) Squared(set *points.Set, threads int) []float32 {
	unit, centres := vector.New(threads), points.Empty(c.Dims, c.Columns)
	for i := range c.K {
		addCentre(centres, c.Centre(i))
	}
	out, ruler := make([]float32, set.Rows*c.K), points.NewRuler(unit, centres)
	parallel.For(threads, spansOf(set), func(span int) {
		measure := ruler.Measurer()
		for row := span * SpanRows; row < min((span+1)*SpanRows, set.Rows); row++ {
			copy(out[row*c.K:], measure(set, row))
		}
	})
	return out
}

// addCentre appends a point that has a value for every column.
func addCentre(s *points.Set, centre []float32) {
	p, columns := &s.Sparse, centre[s.Dims:]
	used := len(p.Indices)
	p.Indices, p.Values = slices.Grow(p.Indices, len(columns)), slices.Grow(p.Values, len(columns))
	indices, values := p.Indices[used:used+len(columns)], p.Values[used:used+len(columns)]
	entries := 0
	for column, value := range columns {
		indices[entries], values[entries] = int32(column), value
		entries += one(value != 0)
	}
	s.Add(centre[:s.Dims], indices[:entries], values[:entries])
}

func centresOf(s *points.Set) *Centres {
	c := &Centres{s.Rows, s.Dims, s.Sparse.Columns, make([]float32, s.Rows*(s.Dims+s.Sparse.Columns))}
	for i := range c.K {
		copy(c.Centre(i), s.Row(i))
		indices, values := s.Entries(i)
		for j, index := range indices {
			c.Centre(i)[c.Dims+int(index)] = values[j]
		}
	}
	return c
}
