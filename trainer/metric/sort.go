package metric

import (
	"iter"
	"math"
	"math/bits"
)

// ranked is a row, with its prediction as an integer that sorts in the same order.
type ranked struct {
	key uint64
	row int
}

// tiedRows yields the rows that share a prediction in one column, from the lowest prediction up.
func tiedRows(p Predictions, column int) iter.Seq[[]ranked] {
	return func(yield func([]ranked) bool) {
		rows := make([]ranked, p.Rows())
		for row := range rows {
			key := math.Float64bits(p.Values[row*p.Width+column] + 0) // adding 0 turns -0 into 0
			rows[row] = ranked{key ^ (uint64(int64(key)>>63) | 1<<63), row}
		}
		radixSort(rows, make([]ranked, len(rows)))
		for start, end := 0, 0; start < len(rows); start = end {
			for end < len(rows) && rows[end].key == rows[start].key {
				end++
			}
			if !yield(rows[start:end]) {
				return
			}
		}
	}
}

const (
	radixBits     = 11
	insertionRows = 24
)

// radixSort is a stable sort on the leading digit first. Each level spreads its own range of keys over
// the buckets, so that two or three levels sort a million probabilities, where fixed digits take six passes.
func radixSort(rows, spare []ranked) {
	if len(rows) <= insertionRows {
		insertionSort(rows)
		return
	}
	low, high := rows[0].key, rows[0].key
	for _, r := range rows {
		low, high = min(low, r.key), max(high, r.key)
	}
	if low == high {
		return
	}
	digitBits := min(radixBits, bits.Len(uint(len(rows))))
	shift := uint(max(0, bits.Len64(high-low)-digitBits)) & 63
	var buckets [1 << radixBits]int32
	next := buckets[:1<<digitBits]
	for _, r := range rows {
		next[(r.key-low)>>shift]++
	}
	var start int32
	for digit, count := range next {
		next[digit], start = start, start+count
	}
	for _, r := range rows {
		digit := (r.key - low) >> shift
		spare[next[digit]] = r
		next[digit]++
	}
	copy(rows, spare)
	start = 0
	for _, end := range next {
		if end-start > insertionRows {
			radixSort(rows[start:end], spare[start:end])
		}
		start = end
	}
	insertionSort(rows) // finishes all the small buckets in one pass
}

func insertionSort(rows []ranked) {
	for i := 1; i < len(rows); i++ {
		r, j := rows[i], i
		for ; j > 0 && rows[j-1].key > r.key; j-- {
			rows[j] = rows[j-1]
		}
		rows[j] = r
	}
}
