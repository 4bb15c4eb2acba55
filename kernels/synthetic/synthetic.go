// Package synthetic makes seeded inputs for checking neighbours, k-means, item sets and the spring map.
// They are the same on every machine.
package synthetic

import (
	"fmt"

	"podium/kernels"
	"podium/kernels/points"
)

// A Kind is a way to draw dense values.
type Kind string

// The kinds. All but the first two strain a screen's error bound or the order of ties.
const (
	Cloud    Kind = "one cloud"
	Blobs    Kind = "blobs"
	Grid     Kind = "a small grid"
	Sorted   Kind = "sorted rows"
	Distant  Kind = "tight blobs far apart"
	Outliers Kind = "outliers"
	Tiny     Kind = "tiny values"
	Huge     Kind = "huge values"
)

// Kinds lists them all.
var Kinds = []Kind{Cloud, Blobs, Grid, Sorted, Distant, Outliers, Tiny, Huge}

// A Shape describes some points.
type Shape struct {
	Kind                Kind
	Rows, Dims, Columns int
}

func (s Shape) String() string {
	return fmt.Sprintf("%s, %d rows of %d dense and %d sparse columns", s.Kind, s.Rows, s.Dims, s.Columns)
}

const blobs = 7

// Points draws the shape's rows. Blobs stay where they are whatever the seed.
func (s Shape) Points(seed int) *points.Set {
	set, dense := points.Empty(s.Dims, s.Columns), make([]float32, s.Dims)
	for row := range s.Rows {
		stream := kernels.Stream(kernels.Hash(uint64(seed), uint64(row)))
		for dim := range dense {
			dense[dim] = s.value(stream, row, dim)
		}
		var indices []int32
		var values []float32
		for _, column := range Basket(stream.Fork(0), s.Columns) {
			value := float32(1)
			if s.Kind != Grid {
				value = stream.Fork(1).Uniform(int(column))
			}
			indices, values = append(indices, column), append(values, value)
		}
		set.Add(dense, indices, values)
	}
	return set
}

func (s Shape) value(stream kernels.Stream, row, dim int) float32 {
	noise := stream.Normal(dim) + float32(stream.Uniform(dim)/128)
	centre := kernels.Stream(kernels.Hash(uint64(stream % blobs))).Normal(dim)
	switch s.Kind {
	case Blobs:
		return float32(3*centre) + noise
	case Grid:
		return float32(stream.Draw(dim) % 3)
	case Sorted:
		return float32(float32(s.Rows-row)/8) + noise
	case Distant:
		return float32(1e5*centre) + noise
	case Outliers:
		if stream.Draw(dim)%101 == 0 {
			return noise * 1e9
		}
	case Tiny:
		return noise * 1e-21
	case Huge:
		return noise * 1e14
	}
	return noise
}

// Basket draws ascending numbers below n, the low ones often and the high ones seldom. It may draw none.
func Basket(stream kernels.Stream, n int) []int32 {
	var items []int32
	for i, item := 0, -1; ; i++ {
		if item += 1 + int(stream.Draw(i)%uint32(3+item/2)); item >= n {
			return items
		}
		items = append(items, int32(item))
	}
}
