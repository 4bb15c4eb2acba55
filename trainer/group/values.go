package group

import (
	"math"
	"sync"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/trainer/table"
)

// values numbers the distinct cells of one column. Its keys are 0 for a missing cell, and otherwise a level's code plus 1,
// a whole number's distance from origin, or a number's bits.
type values struct {
	*index
	column *table.Column
	whole  bool
	origin float64
	// bySpelling finds a level's number.
	bySpelling func() map[string]int32
}

const missingKey = 0

func numberValues(c *table.Column, withMissing bool) (*values, []int32) {
	v, codes := &values{column: c}, memory.Make[int32](c.Len())
	v.bySpelling = sync.OnceValue(v.spell)
	bound := uint64(len(c.Levels) + 1)
	if c.Codes == nil {
		bound = v.measure()
	}
	v.index = newIndex(bound, len(codes))
	for row := range codes {
		var key uint64
		if c.Codes != nil {
			key = uint64(c.Codes[row] + 1)
		} else {
			key = v.keyOf(numberAt(c, row))
		}
		if key == missingKey && !withMissing {
			codes[row] = -1
		} else {
			codes[row] = v.add(key, row)
		}
	}
	return v, codes
}

// measure finds whether a column's numbers are whole, and returns the bound of its keys.
func (v *values) measure() uint64 {
	const largest = 1 << 52 // so that differences are exact
	low, high := float64(largest), float64(-largest)
	for row := range v.column.Len() {
		switch value := numberAt(v.column, row); {
		case math.IsNaN(value):
		case value != math.Trunc(value) || math.Abs(value) >= largest:
			return anyKey
		default:
			low, high = min(low, value), max(high, value)
		}
	}
	v.whole, v.origin = true, low-1
	return uint64(max(0, high-v.origin)) + 1
}

// keyOf gives a key that is never added for a number that a whole column cannot hold.
func (v *values) keyOf(value float64) uint64 {
	switch distance := value - v.origin; {
	case math.IsNaN(value):
		return missingKey
	case !v.whole:
		return bitsOf(value) + 1
	case distance >= 1 && distance <= 1<<53 && value == math.Trunc(value):
		return uint64(int64(distance))
	}
	return anyKey
}

// bitsOf is the same for both zeros.
func bitsOf(value float64) uint64 {
	if value == 0 {
		return 0
	}
	return math.Float64bits(value)
}

// numberAt is Column.Number for a column without levels, small enough to be inlined.
func numberAt(c *table.Column, row int) float64 {
	if c.Float32 != nil {
		return float64(c.Float32[row])
	}
	return c.Float64[row]
}

// pair is the key of an earlier group together with one of these values.
func (v *values) pair(group, code int32) uint64 {
	return uint64(group)*uint64(len(v.firsts)) + uint64(code)
}

// find returns the number of each cell of another column, or -1.
func (v *values) find(other *table.Column, withMissing bool) []int32 {
	if v.column.Codes == nil && other.Codes == nil {
		return each(other.Len(), func(row int) int32 { return v.index.find(v.keyOf(numberAt(other, row))) })
	}
	distinct, codes := numberValues(other, withMissing)
	return Follow(each(len(distinct.firsts), func(i int) int32 { return v.findCell(other, int(distinct.firsts[i])) }), codes)
}

func (v *values) findCell(other *table.Column, row int) int32 {
	if other.Missing(row) {
		return v.index.find(missingKey)
	}
	cell := other.String(row)
	if v.column.Codes == nil && v.column.Kind != table.Date {
		if value := table.ParseNumber(cell); !math.IsNaN(value) {
			return v.index.find(v.keyOf(value))
		}
		return -1
	}
	known := v.bySpelling()
	if number, found := known[cell]; found {
		return number
	}
	if number, found := known[table.Canonical(cell)]; found {
		return number
	}
	return -1
}

// spell lists the cells as they are written, and as table.Canonical spells them where that is free.
func (v *values) spell() map[string]int32 {
	known := make(map[string]int32, len(v.firsts))
	for number, row := range v.firsts {
		cell := v.column.String(int(row))
		known[cell] = int32(number)
		if canonical := table.Canonical(cell); canonical != cell {
			if _, taken := known[canonical]; !taken {
				known[canonical] = int32(number)
			}
		}
	}
	return known
}

func each(n int, compute func(i int) int32) []int32 {
	results := memory.Make[int32](n)
	parallel.Spans(0, n, func(first, end int) {
		for i := first; i < end; i++ {
			results[i] = compute(i)
		}
	})
	return results
}
