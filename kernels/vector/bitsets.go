package vector

import "math/bits"

// BitsetWords divides the length of every bitset.
const BitsetWords = 8

func and(to, a, b []uint64) {
	for i := range to {
		to[i] = a[i] & b[i]
	}
}

// countBoth counts the bits that are set in both a and b.
func countBoth(a, b []uint64) int {
	count := 0
	for i, word := range a {
		count += bits.OnesCount64(word & b[i])
	}
	return count
}
