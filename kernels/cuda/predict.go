//go:build cuda

package cuda

// #include "fit.h"
import "C"

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"unsafe"

	"podium/kernels"
	"podium/kernels/forest"
	"podium/kernels/memory"
	"podium/kernels/parallel"
)

// keptColumns fill the 48 KiB of shared memory that any block may have.
const keptColumns = 48 << 10 / (2 * C.ROW_THREADS)

// A block's bins stay in the host's cache on their way to the GPU, and still fill a good part of it.
const (
	blockBytes    = 1 << 20
	shortestBlock = 8192
)

// PredictFrom implements forest.Device. Each thread takes blocks of rows through a stream of its own,
// so that binning, copying and walking the trees overlap.
func (d *Device) PredictFrom(trees []kernels.Tree, inputs []forest.Input, rows int, bias []float64, threads int) ([]float64, error) {
	q := newQueue(d, &boostingPTX)
	args := uploadForest(q, trees, len(bias), threads)
	args.bias, args.column_count, args.kept_columns = clone(q, bias), C.int(len(inputs)), C.int(min(len(inputs), keptColumns))
	if err := q.wait(); err != nil {
		return nil, errors.Join(err, q.close())
	}

	blockRows := max(blockBytes/max(len(inputs), 1)&^(C.ROW_THREADS-1), shortestBlock)
	scores, streams := memory.Make[float64](rows*len(bias)), min(parallel.Threads(threads), ceilDiv(rows, blockRows))
	failures := make([]error, streams)
	parallel.For(streams, streams, func(stream int) {
		b := newBlock(newQueue(d, &boostingPTX), args, inputs, min(blockRows, rows+rows%2))
		for first := stream * blockRows; first < rows && failures[stream] == nil; first += streams * blockRows {
			failures[stream] = b.predict(first, scores[first*len(bias):min(first+blockRows, rows)*len(bias)])
		}
		failures[stream] = errors.Join(failures[stream], b.close())
	})
	return scores, errors.Join(cmp.Or(failures...), q.close())
}

// A block has room for some rows' bins, on the host and on the device, column after column.
type block struct {
	*queue
	args    C.Forest
	inputs  []forest.Input
	starts  []int
	bins    []uint8
	storage C.uint64_t
}

// newBlock takes an even number of rows, which keeps 16-bit columns aligned.
func newBlock(q *queue, args C.Forest, inputs []forest.Input, rows int) *block {
	b, size := &block{queue: q, args: args, inputs: inputs}, 0
	for i := range inputs {
		b.starts, size = append(b.starts, size), size+rows<<flag(inputs[i].Wide != nil)
	}
	b.bins, b.storage = memory.Make[uint8](size), zeros[uint8](q, size)
	columns := make([]C.Bins, len(inputs))
	for i := range inputs {
		columns[i] = b.storage + C.Bins(b.starts[i]) | C.Bins(flag(inputs[i].Wide != nil))
	}
	b.args.columns, b.args.scores = clone(q, columns), zeros[float64](q, rows*int(args.outputs))
	return b
}

func (b *block) predict(first int, scores []float64) error {
	outputs := int(b.args.outputs)
	rows := len(scores) / outputs
	for i := range b.inputs {
		switch input, to := &b.inputs[i], b.bins[b.starts[i]:]; {
		case input.Find != nil:
			input.Find(to[:rows], first)
		case input.Wide != nil:
			copy(unsafe.Slice((*uint16)(unsafe.Pointer(&to[0])), rows), input.Wide[first:])
		default:
			copy(to[:rows], input.Narrow[first:])
		}
	}
	write(b.queue, b.storage, b.bins)
	b.args.rows = C.int(rows)
	grid := [3]int{ceilDiv(rows, C.ROW_THREADS), outputs}
	if b.args.leaf_width > 1 {
		grid[1] = ceilDiv(outputs, C.PREDICTED_OUTPUTS)
	}
	start(b.queue, &launch{kernel: "predict", grid: grid, threads: C.ROW_THREADS, sharedBytes: 2 * C.ROW_THREADS * int(b.args.kept_columns)}, &b.args)
	b.do(b.stream.Synchronize) // a read that has to wait holds a lock in the driver
	read(b.queue, scores, b.args.scores)
	return b.wait()
}

// uploadForest lays trees end to end. Lists are padded with a tree whose values of -0 leave every float as it is.
func uploadForest(q *queue, trees []kernels.Tree, outputs, threads int) C.Forest {
	width := 1
	if len(trees) > 0 {
		width = forest.LeafWidth(&trees[0])
	}
	lists, starts := make([][]C.Tree, outputs/width), make([]struct{ node, value int }, len(trees)+1)
	starts[0].value = width
	longest := 0
	for i, tree := range trees {
		listed := C.Tree{first_value: C.uint(starts[i].value), root: -1}
		if len(tree.Splits) > 0 {
			listed.root = C.int(starts[i].node)
		}
		lists[tree.Output] = append(lists[tree.Output], listed)
		longest = max(longest, ceilDiv(len(lists[tree.Output]), C.TREES_AHEAD)*C.TREES_AHEAD)
		starts[i+1].node, starts[i+1].value = starts[i].node+len(tree.Splits), starts[i].value+len(tree.Values)
	}
	listed := slices.Repeat([]C.Tree{{root: -1}}, len(lists)*longest)
	for output, list := range lists {
		copy(listed[output*longest:], list)
	}

	nodes, values := memory.Make[C.Node](starts[len(trees)].node), memory.Make[float64](starts[len(trees)].value)
	copy(values, slices.Repeat([]float64{math.Copysign(0, -1)}, width))
	parallel.For(threads, len(trees), func(i int) {
		copy(values[starts[i].value:], trees[i].Values)
		for j, s := range trees[i].Splits {
			node := C.Node{column: C.int(s.Column), low: C.uint16_t(s.Low), span: C.uint16_t(s.High - s.Low)}
			for side, child := range s.Children {
				if node.children[side] = C.int(child); child >= 0 {
					node.children[side] += C.int(starts[i].node)
				}
			}
			nodes[starts[i].node+j] = node
		}
	})
	return C.Forest{
		trees: clone(q, listed), nodes: clone(q, nodes), values: clone(q, values),
		tree_count: C.int(longest), outputs: C.int(outputs), leaf_width: C.int(width),
	}
}
