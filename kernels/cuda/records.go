//go:build cuda

package cuda

// #include "fit.h"
import "C"

import (
	"slices"
	"unsafe"

	"podium/kernels"
)

// A record is a tree as the kernels keep it: see Record in src/block.cuh.
type record struct {
	leaves   *uint64
	splits   []C.Split
	values   []float64
	rows     []int64
	hessians []float64
}

const splitWords = C.sizeof_Split / 8

// recordWords is even, since splits are read 16 bytes at a time.
func (f *fit) recordWords() int { return (f.MaxLeaves*(splitWords+f.TreeOutputs+2) + 2) &^ 1 }

// ringTrees returns the number of records that are used in turn.
func (f *fit) ringTrees() int { return f.Block * f.TreesPerRound() }

func (f *fit) viewRecord(words []uint64) record {
	values := f.MaxLeaves * splitWords
	rows := values + f.MaxLeaves*f.TreeOutputs
	return record{
		leaves:   &words[rows+2*f.MaxLeaves],
		splits:   view[C.Split](words, f.MaxLeaves),
		values:   view[float64](words[values:], f.MaxLeaves*f.TreeOutputs),
		rows:     view[int64](words[rows:], f.MaxLeaves),
		hessians: view[float64](words[rows+f.MaxLeaves:], f.MaxLeaves),
	}
}

func view[T any](words []uint64, n int) []T { return unsafe.Slice((*T)(unsafe.Pointer(&words[0])), n) }

// readRing returns the entries from first to end of a ring of size entries, each of width values.
func readRing[T any](q *queue, ring C.uint64_t, size, width, first, end int) []T {
	values := make([]T, (end-first)*width)
	wrap := min(end-first, size-first%size) * width
	read(q, values[:wrap], ring+C.uint64_t(first%size*width)*C.uint64_t(unsafe.Sizeof(*new(T))))
	read(q, values[wrap:], ring)
	return values
}

func (f *fit) Collect() ([]kernels.Tree, []kernels.Losses, error) {
	// A read that has to wait holds a lock in the driver, and with it the other fits.
	if err := f.wait(); err != nil {
		return nil, nil, err
	}
	words := readRing[uint64](f.queue, f.args.records, f.ringTrees(), f.recordWords(), f.collected.trees, f.enqueued.trees)
	losses := readRing[kernels.Losses](f.queue, f.args.losses, f.Block, 1, f.collected.rounds, f.enqueued.rounds)
	if err := f.wait(); err != nil {
		return nil, nil, err
	}
	var trees []kernels.Tree
	for words := range slices.Chunk(words, f.recordWords()) {
		trees = append(trees, f.tree(f.viewRecord(words), (f.collected.trees+len(trees))%f.TreesPerRound()))
	}
	f.collected = f.enqueued
	return trees, losses, nil
}

func (f *fit) tree(r record, output int) kernels.Tree {
	leaves := int(*r.leaves)
	tree := kernels.Tree{
		Output: output, Values: make([]float64, leaves*f.TreeOutputs),
		Rows: slices.Clone(r.rows[:leaves]), Hessians: slices.Clone(r.hessians[:leaves]),
	}
	for i := range tree.Values {
		tree.Values[i] = r.values[i] * f.LearningRate
	}
	for _, s := range r.splits[:leaves-1] {
		tree.Splits = append(tree.Splits, kernels.Split{
			Column: int32(s.column), Low: int32(s.low), High: int32(s.high),
			Children: [2]int32{int32(s.children[0]), int32(s.children[1])}, Gain: float32(s.gain),
		})
	}
	return tree
}

// writeSpare puts what it takes to apply a tree in the record after the ring.
func (f *fit) writeSpare(tree *kernels.Tree) {
	words := make([]uint64, f.recordWords())
	r := f.viewRecord(words)
	*r.leaves = uint64(len(tree.Splits) + 1)
	copy(r.values, tree.Values)
	for i, s := range tree.Splits {
		r.splits[i] = C.Split{
			bins: f.bins[s.Column], low: C.int(s.Low), high: C.int(s.High),
			children: [2]C.int{C.int(s.Children[0]), C.int(s.Children[1])},
		}
	}
	write(f.queue, f.args.records+C.uint64_t(f.ringTrees())*C.uint64_t(f.args.record_bytes), words)
}
