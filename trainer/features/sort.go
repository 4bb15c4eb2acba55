package features

import (
	"math"
	"math/bits"
	"slices"
)

const signBit = 1 << 63

// sortKey maps numbers to integers in the same order. Negating, rather than inverting, keeps
// the zero low bits of float32s and small integers, which the radix sort then skips.
func sortKey(value float64) uint64 {
	raw := math.Float64bits(value)
	negative := uint64(int64(raw) >> 63)
	return (raw&^signBit ^ negative) - negative + signBit
}

func fromSortKey(key uint64) float64 {
	if key >= signBit {
		return math.Float64frombits(key - signBit)
	}
	return -math.Float64frombits(signBit - key)
}

// radixSort returns the keys in ascending order, in their own memory or in spare, which is as long.
func radixSort(keys, spare []uint64) []uint64 {
	const digitBits, digitMask = 12, 1<<12 - 1
	if len(keys) < 512 {
		slices.Sort(keys)
		return keys
	}
	var varying uint64
	for _, key := range keys {
		varying |= key ^ keys[0]
	}
	for varying != 0 {
		shift := bits.TrailingZeros64(varying) & 63
		varying &^= digitMask << shift
		var starts [1 << digitBits]int32
		for _, key := range keys {
			starts[key>>shift&digitMask]++
		}
		var total int32
		for digit, count := range &starts {
			starts[digit], total = total, total+count
		}
		for _, key := range keys {
			start := &starts[key>>shift&digitMask]
			spare[*start] = key
			*start++
		}
		keys, spare = spare, keys
	}
	return keys
}
