//go:build cuda

package cuda

// #include "fit.h"
import "C"

import (
	"errors"

	"podium/kernels"
	"podium/kernels/memory"
)

// Predict implements kernels.Predictor.
func (d *Device) Predict(trees []kernels.Tree, columns []kernels.Column, rows int, bias []float64) ([]float64, error) {
	if rows == 0 {
		return nil, nil
	}
	q := newQueue(d)
	bins := uploadColumns(q, columns, rows)
	var listed []C.Tree
	var splits []C.Split
	var values []float64
	for i := range trees {
		tree := &trees[i]
		listed = append(listed, C.Tree{
			first_split: C.int64_t(len(splits)), first_value: C.int64_t(len(values)), root: -flag(len(tree.Splits) == 0),
			output: C.int(tree.Output), outputs: C.int(len(tree.Values) / (len(tree.Splits) + 1)),
		})
		splits, values = appendSplits(splits, tree, bins), append(values, tree.Values...)
	}
	scores := memory.Make[float64](rows * len(bias))
	args := C.Forest{
		trees: clone(q, listed), splits: clone(q, splits), values: clone(q, values), bias: clone(q, bias),
		scores: zeros[float64](q, len(scores)), rows: C.int(rows), tree_count: C.int(len(trees)), outputs: C.int(len(bias)),
	}
	grid := [3]int{ceilDiv(rows, C.ROW_THREADS), ceilDiv(len(bias), C.PREDICTED_OUTPUTS)}
	start(q, &launch{kernel: "predict", grid: grid, threads: C.ROW_THREADS}, &args)
	read(q, scores, args.scores)
	return scores, errors.Join(q.wait(), q.close())
}
