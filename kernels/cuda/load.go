//go:build cuda

package cuda

// #include "fit.h"
import "C"

import (
	"errors"

	"podium/kernels"
)

// Load implements kernels.Device.
func (d *Device) Load(plan *kernels.Plan) (kernels.Fit, error) {
	f := &fit{Plan: plan, queue: newQueue(d, &boostingPTX), args: settings(plan)}
	f.enqueued = progress{plan.FirstRound * plan.TreesPerRound(), plan.FirstRound}
	f.collected = f.enqueued
	f.loadColumns()
	f.loadRows()
	f.allocateTrees()
	if len(plan.Groups) > 0 {
		f.overRows("interleave", plan.TrainRows, len(plan.Groups))
	}
	if err := f.wait(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func settings(p *kernels.Plan) C.Fit {
	return C.Fit{
		l1: C.double(p.L1), l2: C.double(p.L2), min_gain: C.double(p.MinGain), min_hessian: C.double(p.MinHessian),
		max_step: C.double(p.MaxStep), random_strength: C.double(p.RandomStrength),
		learning_rate: C.float(p.LearningRate), loss_parameter: C.float(p.LossParameter), hessian_factor: C.float(p.HessianFactor),
		subsample: C.float(p.Subsample), temperature: C.float(p.Temperature),
		limit: C.float(p.Limit), loss_limit: C.float(p.LossLimit), seed: C.uint(p.Seed),

		rows: C.int(p.Rows), train_rows: C.int(p.TrainRows),
		measure_stride: C.int(p.MeasureStride()), measured_rows: C.int(p.MeasuredTrainRows()),
		outputs: C.int(p.Outputs), tree_outputs: C.int(p.TreeOutputs), planes: C.int(p.Planes),
		column_count: C.int(len(p.Columns)), tree_columns: C.int(p.TreeColumns),
		level_columns: C.int(p.LevelColumns), node_columns: C.int(p.NodeColumns),
		loss: C.int(p.Loss), policy: C.int(p.Policy), bootstrap: C.int(p.Bootstrap),
		max_depth: C.int(p.MaxDepth), max_leaves: C.int(p.MaxLeaves), min_rows: C.int(p.MinRows),
		slots: C.int(p.Slots), block: C.int(p.Block),
	}
}

func flag(set bool) C.int {
	if set {
		return 1
	}
	return 0
}

// uploadColumns copies columns to the device, and returns where they are.
func uploadColumns(q *queue, columns []kernels.Column, rows int) []C.Bins {
	bins, size := make([]C.Bins, len(columns)), 0
	for i := range columns {
		bins[i] = C.Bins(size)
		size += (rows<<flag(columns[i].Wide != nil) + 255) &^ 255
	}
	storage := zeros[uint8](q, size)
	for i := range columns {
		bins[i] += storage
		write(q, bins[i], columns[i].Narrow)
		write(q, bins[i], columns[i].Wide)
		bins[i] |= C.Bins(flag(columns[i].Wide != nil))
	}
	return bins
}

func (f *fit) loadColumns() {
	q, a := f.queue, &f.args
	f.bins = uploadColumns(q, f.Columns, f.Rows)
	homes := make([]int32, len(f.Columns))
	var columns []C.Column
	var groups []C.Group
	var slices []C.Slice
	var pieces []C.Piece
	for i, members := range f.Groups {
		first := &f.Columns[members[0]]
		group := C.Group{wide: flag(first.Wide != nil), bins: C.int(first.Bins), line: a.lines}
		group.rows = zeros[uint8](q, f.TrainRows*C.LANES<<group.wide)
		groups, slices = append(groups, group), append(slices, f.slice(group, len(members))...)
		a.lines += group.bins + 1
		for bin := C.int(0); bin < group.bins; bin += C.PIECE_BINS {
			pieces = append(pieces, C.Piece{group: C.int(i), first_bin: bin, bins: group.bins, line: group.line})
		}

		for _, index := range members {
			column := &f.Columns[index]
			homes[index] = int32(len(columns))
			columns = append(columns, C.Column{
				bins: f.bins[index], groups: C.u64(column.Groups), index: C.int(index), bin_count: C.int(column.Bins),
				monotone: C.int(column.Monotone), one_hot: flag(column.OneHot),
				tries: flag(f.Tries(column, 0)) | flag(f.Tries(column, 1))<<1, worth: C.float(1 - column.Penalty),
			})
		}
		for range C.LANES - len(members) {
			columns = append(columns, C.Column{index: -1})
		}
	}
	a.columns, a.homes, a.groups = clone(q, columns), clone(q, homes), clone(q, groups)
	a.slices, f.slices = clone(q, slices), len(slices)
	a.pieces, a.piece_count = clone(q, pieces), C.int(len(pieces))
}

// slice cuts a wide group into as few slices as shared memory allows, and no wider than its columns need.
func (f *fit) slice(group C.Group, columns int) (slices []C.Slice) {
	lanes, laneBytes := C.LANES, 8*int(group.bins)
	for group.wide != 0 && lanes > 4 && (lanes*laneBytes > f.device.sharedBytes || lanes/2 >= columns) {
		lanes /= 2
	}
	fits := lanes*laneBytes <= f.device.sharedBytes
	if fits {
		f.windowBytes = max(f.windowBytes, lanes*laneBytes)
	}
	for first := 0; first < columns; first += lanes {
		slices = append(slices, C.Slice{
			group: group, first_lane: C.int(first), lanes: C.int(lanes), used: C.int(min(lanes, columns-first)), fits: flag(fits),
		})
	}
	return slices
}

func (f *fit) loadRows() {
	q, a := f.queue, &f.args
	a.target, a.weight, a.scores = clone(q, f.Target), clone(q, f.Weight), clone(q, f.Plan.Scores)
	a.g, a.h = zeros[float32](q, f.Outputs*f.TrainRows), zeros[float32](q, f.Outputs*f.TrainRows)
	a.cells = zeros[C.Cell](q, f.TreeOutputs*f.TrainRows)
	a.lists, a.leaf_of = zeros[int32](q, 2*f.TrainRows), zeros[uint16](q, f.Rows)
	if f.Loss == kernels.Softmax {
		a.softmax_sums = zeros[float32](q, 2*f.TrainRows)
	}
	if f.Bootstrap != kernels.NoBootstrap {
		a.row_weights = zeros[float32](q, f.TrainRows)
	}
	a.tally, a.magnitudes, a.drawn_magnitudes = zeros[C.Sums](q, f.Outputs), zeros[C.Sums](q, f.Outputs), zeros[C.Sums](q, f.Outputs)
}

func (f *fit) allocateTrees() {
	q, a := f.queue, &f.args
	builds := 0
	for step := range f.Steps {
		builds = max(builds, f.builds(step))
	}
	planeCells := int(a.lines) * C.LANES
	a.fresh, a.pool = zeros[C.Cell](q, builds*f.Planes*planeCells), zeros[C.Cell](q, f.Slots*f.Planes*planeCells)
	a.level_gains = zeros[float32](q, 2*planeCells)

	a.state = clone(q, []C.State{{round: C.int(f.FirstRound)}})
	a.leaves, a.searched = zeros[C.Leaf](q, f.MaxLeaves), zeros[int32](q, f.MaxLeaves)
	a.builds, a.partitions = zeros[C.Job](q, f.MaxLeaves), zeros[C.Job](q, f.MaxLeaves)
	a.leaf_sums, a.leaf_rows = zeros[C.Sums](q, f.MaxLeaves*f.TreeOutputs), zeros[uint32](q, f.MaxLeaves)
	a.output_hessians = zeros[float64](q, f.MaxLeaves*f.TreeOutputs)
	if f.Loss == kernels.Quantile {
		a.buckets = zeros[uint64](q, 256*f.MaxLeaves)
	}
	a.record_bytes = C.int64_t(8 * f.recordWords())
	a.records, a.losses = zeros[uint64](q, (f.ringTrees()+1)*f.recordWords()), zeros[kernels.Losses](q, f.Block)
}
