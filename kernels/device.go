// Package kernels defines what a device must do to boost, and the exact arithmetic of each step.
//
// The plain Go here is the definition. The assembly in cpu and the CUDA in cuda equal it bit for bit:
// sums are integers, randomness is a hash, and floating point runs unfused in a fixed order.
package kernels

import "errors"

// ErrBroken marks a failure after which a device is of no more use in this process.
var ErrBroken = errors.New("failed")

// Info describes a device.
type Info struct {
	// ID is "cpu" or "gpu:N", and Kind is "cpu" or "gpu".
	ID          string `json:"id"`
	Kind        string `json:"kind"`
	Name        string `json:"name"`
	Driver      string `json:"driver"`
	Threads     int    `json:"threads"`
	MemoryBytes int64  `json:"memory_bytes"`
	// Cores and Vectors describe a CPU: its physical cores, and the vector instructions that it has.
	Cores   int    `json:"cores,omitempty"`
	Vectors string `json:"vectors,omitempty"`
	// These describe a GPU. Driver is the newest CUDA that its driver supports.
	Capability      string `json:"capability,omitempty"`
	Multiprocessors int    `json:"multiprocessors,omitempty"`
	DriverVersion   string `json:"driver_version,omitempty"`
	// Problem, when set, says why the device cannot be used and what to do.
	Problem string `json:"problem,omitempty"`
}

// A Device is a CPU or a GPU. It may run several fits at once.
type Device interface {
	Info() Info
	// Load lays a problem out in the device's memory.
	Load(plan *Plan) (Fit, error)
	// Prepare makes room for an exercise. Any error surfaces in the trial's Wait.
	Prepare(exercise *Exercise) Trial
	Close() error
}

// A Fit holds one problem's scores and the tree being grown. One goroutine drives it.
//
// Methods may only enqueue their work, and their errors surface in the next Collect or Scores.
// No method needs a result of the one before it, so a GPU never waits for the host.
type Fit interface {
	// Repeat runs round n times, n being at most Plan.Block. Every call must pass a round that
	// makes the same calls, since a device may record them once and replay them.
	Repeat(n int, round func())

	// Derive computes each training row's gradients and hessians, at the scores or at the last Try.
	Derive(at Point)
	// Plant starts a tree whose values begin at an output: it draws the rows and rounds their derivatives.
	Plant(output int)
	// Histograms sums derivatives by bin, for one tile of the leaves that a step searches.
	Histograms(step, tile int)
	// Search scores the candidate splits of those leaves.
	Search(step, tile int)
	// Choose works out what the best candidate gains in each of those leaves, once every tile has
	// been searched. Tile 0 comes last, and settles which leaves are split.
	Choose(step, tile int)
	// Partition divides those leaves' rows. After the last step, every row knows its leaf.
	Partition(step int)

	// NewtonStep moves the leaves' values by one damped Newton step.
	NewtonStep(damping float32)
	// QuantileStep finds one more byte of each leaf's residual quantile; the last one sets the values.
	QuantileStep(digit int)
	// Try adds the leaves' whole values to a copy of the scores.
	Try()
	// Commit adds the leaves' values times the learning rate to the scores, and keeps the tree.
	Commit()
	// AddTree adds a multiple of an earlier tree to the scores.
	AddTree(tree *Tree, factor float64)
	// Measure ends a round, and keeps its losses.
	Measure()

	// Collect waits, and returns the trees and losses that were kept since the last call.
	Collect() ([]Tree, []Losses, error)
	// Scores waits, and returns the scores of the rows from one on, output by output.
	Scores(firstRow int) ([]float32, error)
	// Bytes returns the device memory that the fit holds.
	Bytes() int64
	Close() error
}

// A Point names the scores at which derivatives are taken.
type Point int

// The points.
const (
	AtScores Point = iota
	AtTrial
)
