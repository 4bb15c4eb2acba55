//go:build cuda

package cuda

// #include "fit.h"
import "C"

import (
	"errors"

	"podium/kernels"
)

// fit implements kernels.Fit by launching kernels. It sizes each launch for the most work that a
// step can have, since only the device knows how much there is.
type fit struct {
	*kernels.Plan
	*queue
	args C.Fit
	bins []C.Bins // by column
	// slices counts them, and windowBytes is the most shared memory that one takes.
	slices, windowBytes int

	// enqueued and collected count the trees and rounds so far.
	enqueued, collected progress

	recording bool
	round     []recorded
	graph     *graph
}

type recorded struct {
	launch
	args C.Fit
}

type progress struct{ trees, rounds int }

// longestGraph bounds the launches in a graph, which takes memory and time to prepare for each.
const longestGraph = 4096

func (f *fit) Repeat(n int, round func()) {
	if f.round == nil {
		f.record(round)
	}
	for range n {
		if f.graph != nil {
			f.do(func() error { return f.graph.launch(f.stream) })
		} else {
			f.replay()
		}
	}
	f.enqueued = progress{f.enqueued.trees + n*f.TreesPerRound(), f.enqueued.rounds + n}
}

func (f *fit) record(round func()) {
	before := f.enqueued
	f.recording = true
	round()
	f.recording, f.enqueued = false, before
	if len(f.round) <= longestGraph && f.err == nil {
		var err error
		f.graph, err = recordGraph(f.stream, f.replay)
		f.err = errors.Join(f.err, err)
	}
}

func (f *fit) replay() {
	for i := range f.round {
		start(f.queue, &f.round[i].launch, &f.round[i].args)
	}
}

func (f *fit) run(l launch) {
	if f.recording {
		f.round = append(f.round, recorded{l, f.args})
	} else {
		start(f.queue, &l, &f.args)
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// overRows launches a kernel whose threads stride over some rows, for each of ys.
func (f *fit) overRows(kernel string, rows, ys int) {
	blocks := min(ceilDiv(rows, C.ROW_THREADS), max(C.ROW_BLOCKS*f.device.info.Multiprocessors/ys, 1))
	f.run(launch{kernel: kernel, grid: [3]int{blocks, ys}, threads: C.ROW_THREADS})
}

// rowsPerRun is how many rows a thread takes in a kernel that lists rows.
const rowsPerRun = C.PARTITION_ROWS / C.ROW_THREADS

func (f *fit) Derive(at kernels.Point) {
	f.args.at_trial = flag(at == kernels.AtTrial)
	if f.Loss == kernels.Softmax {
		f.overRows("sum_softmax", f.TrainRows, 1)
	}
	f.overRows("derive", f.TrainRows, f.Outputs)
}

func (f *fit) Plant(output int) {
	f.args.output, f.args.first_step = C.int(output), 1
	if f.Bootstrap == kernels.MVS {
		f.run(launch{kernel: "fit_threshold", grid: [3]int{1}, threads: C.MVS_PROBES})
	}
	if f.Bootstrap != kernels.NoBootstrap {
		f.overRows("draw_rows", ceilDiv(f.TrainRows, rowsPerRun), 1)
		f.overRows("tally_drawn", f.TrainRows, f.TreeOutputs)
	}
	f.overRows("round_rows", f.TrainRows, f.TreeOutputs)
}

// builds returns the most histograms that one tile of a step sums from rows.
func (f *fit) builds(step int) int {
	if f.Subtracts(step) {
		return ceilDiv(f.Searched(step), 2)
	}
	return min(f.Searched(step), f.Slots)
}

func (f *fit) mostBins() int { return f.Columns[f.Groups[0][0]].Bins }

func (f *fit) setTile(step, tile int) {
	f.args.step, f.args.tile, f.args.tiles = C.int(step), C.int(tile), C.int(f.Tiles(step))
}

func (f *fit) Histograms(step, tile int) {
	f.setTile(step, tile)
	// One wave of blocks flushes the fewest windows; where it would leave a gap, several even it out.
	wave, across := f.device.info.Multiprocessors, f.slices*f.Planes
	stretches := wave / across
	if 8*stretches*across < 7*wave {
		stretches = ceilDiv(6*wave, across)
	}
	f.run(launch{
		kernel: "sum_histograms", grid: [3]int{stretches, f.slices, f.Planes}, threads: C.HISTOGRAM_THREADS,
		sharedBytes: f.windowBytes,
	})
	// With few histograms, their lanes are spread over blocks as well, to fill the GPU.
	shares := 1
	for shares < C.LANES/4 && 2*shares*f.builds(step)*len(f.Groups)*f.Planes <= wave {
		shares *= 2
	}
	f.args.block_lanes = C.int(C.LANES / shares)
	f.run(launch{kernel: "cumulate", grid: [3]int{shares * f.builds(step), len(f.Groups), f.Planes}, threads: C.CUMULATE_THREADS})
}

func (f *fit) Search(step, tile int) {
	f.setTile(step, tile)
	leaves, pieces := min(f.Searched(step), f.Slots), int(f.args.piece_count)
	if f.Policy != kernels.Symmetric {
		blocks := ceilDiv(f.mostBins(), C.WARP_BINS*C.ROW_THREADS/C.LANES)
		blocks = min(blocks, max(3*f.device.info.Multiprocessors/(leaves*len(f.Groups)), 1))
		f.run(launch{kernel: "search_leaves", grid: [3]int{leaves, len(f.Groups), blocks}, threads: C.ROW_THREADS})
		return
	}
	// With few bins, leaves are spread over warps as well, to fill the GPU.
	split := 1
	for split < min(leaves, C.PIECE_BINS) && pieces*split < 2*f.device.info.Multiprocessors {
		split *= 2
	}
	f.args.block_bins = C.int(C.PIECE_BINS / split)
	f.run(launch{kernel: "search_level", grid: [3]int{pieces * split}, threads: C.LEVEL_THREADS})
}

func (f *fit) Choose(step, tile int) {
	f.setTile(step, tile)
	f.run(launch{kernel: "choose", grid: [3]int{1}, threads: C.ROW_THREADS})
}

func (f *fit) Partition(step int) {
	if step == f.Steps-1 {
		f.sortRows()
		return
	}
	f.args.subtracts = flag(f.Subtracts(step + 1))
	f.overRows("partition", ceilDiv(f.TrainRows, rowsPerRun)+f.Searched(step)*C.ROW_THREADS, 1)
}

func (f *fit) sortRows() { f.overRows("sort_rows", ceilDiv(f.Rows, C.ROWS_AHEAD), 1) }

func (f *fit) NewtonStep(damping float32) {
	f.args.factor = C.double(damping)
	blocks := min(ceilDiv(f.TrainRows, C.NEWTON_THREADS), max(f.device.info.Multiprocessors/f.TreeOutputs, 1))
	f.run(launch{kernel: "newton_step", grid: [3]int{blocks, f.TreeOutputs}, threads: C.NEWTON_THREADS})
	f.args.first_step = 0
}

func (f *fit) QuantileStep(digit int) {
	f.args.digit = C.int(digit)
	f.overRows("fill_buckets", f.TrainRows, 1)
	f.run(launch{kernel: "narrow_quantiles", grid: [3]int{f.MaxLeaves}, threads: 256})
}

func (f *fit) Try() {
	if f.args.trial == 0 {
		f.args.trial = zeros[float32](f.queue, f.Outputs*f.Rows)
	}
	if f.TreeOutputs < f.Outputs {
		f.overRows("copy_scores", f.TrainRows, f.Outputs)
	}
	f.addValues(kernels.AtTrial, 1)
}

func (f *fit) Commit() {
	f.addValues(kernels.AtScores, f.LearningRate)
	f.enqueued.trees++
}

func (f *fit) AddTree(tree *kernels.Tree, factor float64) {
	f.writeSpare(tree)
	f.args.spare_record, f.args.output = 1, C.int(tree.Output)
	f.sortRows()
	f.addValues(kernels.AtScores, factor)
	f.args.spare_record = 0
}

func (f *fit) addValues(to kernels.Point, factor float64) {
	f.args.at_trial, f.args.factor = flag(to == kernels.AtTrial), C.double(factor)
	f.overRows("add_values", f.Rows, f.TreeOutputs)
}

func (f *fit) Measure() {
	f.overRows("measure", max(f.MeasuredTrainRows(), f.Rows-f.TrainRows), 2)
	f.enqueued.rounds++
}

func (f *fit) Scores(firstRow int) ([]float32, error) {
	rows := f.Rows - firstRow
	scores := make([]float32, f.Outputs*rows)
	for k := range f.Outputs {
		read(f.queue, scores[k*rows:][:rows], f.args.scores+C.uint64_t(4*(k*f.Rows+firstRow)))
	}
	return scores, f.wait()
}

func (f *fit) Bytes() int64 { return f.bytes }

func (f *fit) Close() error {
	var err error
	if f.graph != nil {
		err = f.graph.destroy()
	}
	return errors.Join(err, f.close())
}
