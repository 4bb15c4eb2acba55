package neighbors

import (
	"fmt"
	"math"

	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/trainer/table"
)

// farthest keeps an outlier's squared distance finite in 32 bits.
const farthest = 1e14

// A term is one coordinate of the sparse part of a point.
type term struct {
	index int32
	value float32
}

// Beside its levels, a category or text has a coordinate for what is unknown and one for what is missing.
// Without them such a row would lie at the origin, near to every other.
const reservedTerms = 2

// shape returns the number of dense and of sparse coordinates.
func (s *Space) shape() (dense, sparse int) {
	for _, in := range s.Inputs {
		if dense += in.dims(); !in.isNumber() {
			sparse += len(in.Levels) + reservedTerms
		}
	}
	return dense, sparse
}

// holds checks that points from a file are of this space.
func (s *Space) holds(dims, columns int) error {
	if dense, sparse := s.shape(); dense != dims || sparse != columns {
		return fmt.Errorf("points of %d and %d coordinates do not fit columns that make %d and %d", dims, columns, dense, sparse)
	}
	return s.Validate()
}

// Points places some rows of a table, or all of them when rows is nil.
func (s *Space) Points(t *table.Table, rows []int32, threads int) (*points.Set, error) {
	columns, err := s.columns(t)
	if err != nil {
		return nil, err
	}
	rows = rowsOr(rows, t)
	set := &points.Set{Rows: len(rows)}
	set.Dims, set.Sparse.Columns = s.shape()
	set.Dense = make([]float32, set.Rows*set.Dims)
	// Few enough rows that their points stay in cache while each column fills in its part.
	const block = 512
	parallel.For(threads, (len(rows)+block-1)/block, func(b int) {
		dense := set.Dense[b*block*set.Dims:]
		for i := range s.Inputs {
			if in := &s.Inputs[i]; in.isNumber() {
				in.placeNumbers(dense, set.Dims, columns[i], rows[b*block:min((b+1)*block, len(rows))])
				dense = dense[in.dims():]
			}
		}
	})
	if set.Sparse.Columns > 0 {
		err = s.placeTerms(&set.Sparse, columns, rows, threads)
	}
	return set, err
}

// Numbers returns a point's numeric columns in their own units. Those that never vary are left out.
func (s *Space) Numbers(point []float32) map[string]float64 {
	numbers := map[string]float64{}
	for _, in := range s.Inputs {
		if in.Kind == table.Numeric && in.Scale != 0 {
			numbers[in.Name] = in.Centre + float64(point[0])/in.Scale/in.Weight
		}
		point = point[in.dims():]
	}
	return numbers
}

// dims is the number of the input's dense coordinates.
func (in *Input) dims() int {
	switch {
	case !in.isNumber():
		return 0
	case in.MarksMissing:
		return 2
	}
	return 1
}

// placeNumbers writes a column into points that are stride apart.
func (in *Input) placeNumbers(dense []float32, stride int, column *table.Column, rows []int32) {
	for i, row := range rows {
		value := column.Number(int(row))
		if !usable(value) {
			if dense[i*stride] = float32(in.Fill * in.Weight); in.MarksMissing {
				dense[i*stride+1] = float32(in.Weight)
			}
			continue
		}
		if value = (value - in.Centre) * in.Scale * in.Weight; math.Abs(value) > farthest {
			value = math.Copysign(farthest, value)
		}
		dense[i*stride] = float32(value)
	}
}

func (s *Space) placeTerms(sparse *points.Sparse, columns []*table.Column, rows []int32, threads int) error {
	type coded struct {
		codes  []int32
		offset int32
		// terms holds the coordinates of a missing cell, and then those of each of the column's levels.
		terms [][]term
	}
	var parts []coded
	offset, total := 0, 0
	for i := range s.Inputs {
		if in := &s.Inputs[i]; !in.isNumber() {
			column := columns[i].Categories()
			part := coded{column.Codes, int32(offset), in.termsOf(column, rows, threads)}
			for _, row := range rows {
				total += len(part.terms[part.codes[row]+1])
			}
			parts, offset = append(parts, part), offset+len(in.Levels)+reservedTerms
		}
	}
	if max(total, offset) > math.MaxInt32 {
		return fmt.Errorf("the rows hold %d categories and words in all, and distances can take at most %d", total, math.MaxInt32)
	}
	sparse.Starts, sparse.Indices, sparse.Values = make([]int32, 1, len(rows)+1), make([]int32, 0, total), make([]float32, 0, total)
	for _, row := range rows {
		for _, part := range parts {
			for _, t := range part.terms[part.codes[row]+1] {
				sparse.Indices, sparse.Values = append(sparse.Indices, part.offset+t.index), append(sparse.Values, t.value)
			}
		}
		sparse.Starts = append(sparse.Starts, int32(len(sparse.Indices)))
	}
	return nil
}

// termsOf returns the coordinates of a missing cell, and then those of each level that the rows use.
func (in *Input) termsOf(column *table.Column, rows []int32, threads int) [][]term {
	places := make(map[string]int32, len(in.Levels))
	for place, level := range in.Levels {
		places[level] = int32(place)
	}
	weight, counts := float32(in.Weight), CountLevels(column, rows)
	unknown, terms := []term{{int32(len(in.Levels)), weight}}, make([][]term, len(column.Levels)+1)
	terms[0] = []term{{int32(len(in.Levels)) + 1, weight}}
	inBatches(threads, len(counts), func(_, code int) {
		if counts[code] == 0 {
			return
		}
		var own []term
		if in.Kind == table.Text {
			own = in.weighWords(column.Levels[code], places)
		} else if place, known := places[column.Levels[code]]; known {
			own = []term{{place, weight}}
		}
		if terms[code+1] = own; len(own) == 0 {
			terms[code+1] = unknown
		}
	})
	return terms
}

// inBatches calls body for each i below n. The calls of one batch come one after another, and there is a batch a thread.
func inBatches(threads, n int, body func(batch, i int)) {
	batches := parallel.Threads(threads)
	parallel.For(threads, batches, func(batch int) {
		for i := batch * n / batches; i < (batch+1)*n/batches; i++ {
			body(batch, i)
		}
	})
}
