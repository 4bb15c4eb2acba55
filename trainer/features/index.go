package features

import "math/bits"

// An index numbers keys in order of first appearance. Keys must be hashes: their top bits pick the cell.
type index struct {
	keys  []uint64
	cells []int32 // a key's number plus one, or zero
	shift int
}

func newIndex(keys []uint64) *index {
	x := &index{keys: keys}
	x.rebuild()
	return x
}

func (x *index) rebuild() {
	size := max(10, bits.Len(uint(len(x.keys)))+2)
	x.cells, x.shift = make([]int32, 1<<size), 64-size
	for i, key := range x.keys {
		*x.cell(key) = int32(i + 1)
	}
}

func (x *index) cell(key uint64) *int32 {
	for at := int(key >> (x.shift & 63)); ; at = (at + 1) & (len(x.cells) - 1) {
		if cell := &x.cells[at]; *cell == 0 || x.keys[*cell-1] == key {
			return cell
		}
	}
}

// find returns a key's number, or -1.
func (x *index) find(key uint64) int32 { return *x.cell(key) - 1 }

// number returns the number of each key, giving new keys the next ones.
func (x *index) number(keys []uint64) []int32 {
	codes := make([]int32, len(keys))
	for i, key := range keys {
		cell := x.cell(key)
		if *cell != 0 {
			codes[i] = *cell - 1
			continue
		}
		codes[i] = int32(len(x.keys))
		x.keys = append(x.keys, key)
		*cell = int32(len(x.keys))
		if 3*len(x.keys) > len(x.cells) {
			x.rebuild()
		}
	}
	return codes
}

// lookUp returns the number of each key, and len(x.keys) for a key that the index lacks.
func (x *index) lookUp(keys []uint64) []int32 {
	codes := make([]int32, len(keys))
	for i, key := range keys {
		if codes[i] = x.find(key); codes[i] < 0 {
			codes[i] = int32(len(x.keys))
		}
	}
	return codes
}
