package binning

import (
	"math"
	"slices"
	"unsafe"

	"podium/kernels"
)

// The generator repeats these.
const (
	// nodeBytes of starts are compared with a value at once.
	nodeBytes = 64
	// together values are searched at once.
	together = 8
)

// prepareFast returns a function that does search's work for as many of the first values as it can, and says how many.
func prepareFast[B bin, F float](starts []F) func(bins []B, values []F) int {
	nodes, levels := newTree(starts)
	kernel := searches[unsafe.Sizeof(F(0))/8][unsafe.Sizeof(B(0))/2]
	return func(bins []B, values []F) int {
		count := len(values) / together * together
		if !kernels.SIMD() || count == 0 {
			return 0
		}
		kernel(bytesOf(bins), bytesOf(values), bytesOf(nodes), count, levels, len(nodes)/keysPerNode[F]())
		return count
	}
}

// searches holds the kernels by the width of a value, and then of a bin.
var searches = [2][2]func(bins, values, nodes *byte, count, levels, nodeCount int){
	{search8From32AVX2, search16From32AVX2},
	{search8From64AVX2, search16From64AVX2},
}

func bytesOf[T any](slice []T) *byte { return (*byte)(unsafe.Pointer(&slice[0])) }

func keysPerNode[F float]() int { return nodeBytes / int(unsafe.Sizeof(F(0))) }

// newTree lays starts out as a full search tree, level after level, padded with NaN, which no value reaches.
// A value that reaches c of node n's keys goes on to node n·(keys+1) + 1 + c; below the last level, that
// number less the count of nodes is the value's bin.
func newTree[F float](starts []F) (nodes []F, levels int) {
	fan := keysPerNode[F]() + 1
	span := fan
	for levels = 1; span <= len(starts); levels++ {
		span *= fan
	}
	nodes = slices.Repeat([]F{F(math.NaN())}, span-1)
	for level, width := nodes, 1; span > 1; level, width = level[width*(fan-1):], width*fan {
		span /= fan
		// A level has every span-th start, but for every fan-th of those, which a level above has.
		for first, node := span-1, level; first < len(starts); first, node = first+span*fan, node[fan-1:] {
			for key := 0; key < fan-1 && first+key*span < len(starts); key++ {
				node[key] = starts[first+key*span]
			}
		}
	}
	return nodes, levels
}
