package neighbors

import (
	"slices"

	"podium/kernels"
)

// Shuffled returns the rows in an order that looks random and is always the same.
func Shuffled(rows []int32) []int32 {
	shuffled := slices.Clone(rows)
	for i := len(shuffled) - 1; i > 0; i-- {
		j := kernels.Hash(uint64(i)) % uint64(i+1)
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	}
	return shuffled
}

// Sample returns at most so many of the rows, in their order: one from each of that many equal stretches.
func Sample(rows []int32, most int) []int32 {
	if len(rows) <= most {
		return rows
	}
	sample := make([]int32, most)
	for i := range sample {
		start, end := i*len(rows)/most, (i+1)*len(rows)/most
		sample[i] = rows[start+int(kernels.Hash(uint64(i))%uint64(end-start))]
	}
	return sample
}
