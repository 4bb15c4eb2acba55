//go:build cuda

package cuda

// #include "fit.h"
import "C"

import (
	"errors"
	"slices"

	"podium/kernels"
	"podium/kernels/memory"
)

// keptColumns fill the 48 KiB of shared memory that any block may have.
const keptColumns = 48 << 10 / (2 * C.ROW_THREADS)

// Predict implements kernels.Predictor.
func (d *Device) Predict(trees []kernels.Tree, columns []kernels.Column, rows int, bias []float64) ([]float64, error) {
	if rows == 0 {
		return nil, nil
	}
	listed, nodes, values := flatten(trees)
	kept := min(len(columns), keptColumns)
	scores := memory.Make[float64](rows * len(bias))

	q := newQueue(d, &boostingPTX)
	args := C.Forest{
		trees: clone(q, listed), nodes: clone(q, nodes), values: clone(q, values), bias: clone(q, bias),
		columns: clone(q, uploadColumns(q, columns, rows)), scores: zeros[float64](q, len(scores)),
		rows: C.int(rows), tree_count: C.int(len(listed)), outputs: C.int(len(bias)), kept_columns: C.int(kept),
	}
	grid := [3]int{ceilDiv(rows, C.ROW_THREADS), ceilDiv(len(bias), C.PREDICTED_OUTPUTS)}
	start(q, &launch{kernel: "predict", grid: grid, threads: C.ROW_THREADS, sharedBytes: 2 * C.ROW_THREADS * kept}, &args)
	read(q, scores, args.scores)
	return scores, errors.Join(q.wait(), q.close())
}

// flatten lays trees end to end, and pads them with trees that add to no output.
func flatten(trees []kernels.Tree) (listed []C.Tree, nodes []C.Node, values []float64) {
	nodeCount, valueCount := 0, 0
	for i := range trees {
		nodeCount, valueCount = nodeCount+len(trees[i].Splits), valueCount+len(trees[i].Values)
	}
	listed = slices.Repeat([]C.Tree{{root: -1}}, ceilDiv(len(trees), C.TREES_AHEAD)*C.TREES_AHEAD)
	nodes, values = make([]C.Node, 0, nodeCount), make([]float64, 0, valueCount)
	for i, tree := range trees {
		first := int32(len(nodes))
		listed[i].first_value, listed[i].output = C.uint(len(values)), C.int(tree.Output)
		listed[i].outputs = C.int(len(tree.Values) / (len(tree.Splits) + 1))
		for _, s := range tree.Splits {
			node := C.Node{column: C.int(s.Column), low: C.uint16_t(s.Low), span: C.uint16_t(s.High - s.Low)}
			for side, child := range s.Children {
				if node.children[side] = C.int(child); child >= 0 {
					node.children[side] += C.int(first)
				}
			}
			nodes, listed[i].root = append(nodes, node), C.int(first)
		}
		values = append(values, tree.Values...)
	}
	return listed, nodes, values
}
