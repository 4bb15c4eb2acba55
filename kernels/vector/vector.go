// Package vector holds the inner loops of neighbours, k-means, item sets and the spring map.
// The plain Go says what each computes, and its AVX2 twin gives the same bits.
package vector

import (
	"podium/kernels"
	"podium/kernels/parallel"
)

//go:generate go run -C _generate . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg vector

// Lanes is the number of partial sums that a long sum is dealt into. It is part of every result.
const Lanes = 8

// A Unit is the processor's share of some work: its threads, and the loops to run on them.
type Unit struct {
	Threads int
	*Loops
}

// New returns a unit with a number of threads, or with all of them when that is not positive.
func New(threads int) Unit {
	if kernels.SIMD() {
		return Unit{parallel.Threads(threads), &simd}
	}
	return Unit{parallel.Threads(threads), &Plain}
}

// Of returns the unit of a CPU, or the one for the host's share of a GPU's work.
func Of(device kernels.Device) Unit {
	unit := New(device.Info().Threads)
	if cpu, ok := device.(interface{ SIMD() bool }); ok && !cpu.SIMD() {
		unit.Loops = &Plain
	}
	return unit
}

// Loops are one set of twins. Each is described at its plain function.
type Loops struct {
	Squared         func(a, b []float32) float32
	SquaredToPanels func(out, point, panels []float32)
	SquaredToBox    func(point *Corner, box *Box) float32
	AddScaled       func(to, from []float32, factor float32)
	Dots            func(out []float32, indices []int32, values, table []float32)
	FinishSparse    func(dots, totals, norms []float32, norm float32)
	Cap             func(values, caps []float32) float32
	Largest         func(largest, values []float32)

	Round       func(pairs []uint32, point, origin []float32, factor float32)
	Bounds      func(out []float32, coarse []uint32, words int, rows []int32, panels []uint32)
	FirstAtMost func(values []float32, limit float32) int
	LeastTwo    func(out []Least, values []float32, width int)

	Roots func(values []float32)
	Pull  func(out *Force, rest, xs, ys []float32, x, y float32)

	And       func(to, a, b []uint64)
	CountBoth func(a, b []uint64) int
}

// Plain is the definition.
var Plain = Loops{
	Squared: squared, SquaredToPanels: squaredToPanels, SquaredToBox: squaredToBox,
	AddScaled: addScaled, Dots: dots, FinishSparse: finishSparse, Cap: capAt, Largest: largest,
	Round: round, Bounds: bounds, FirstAtMost: firstAtMost, LeastTwo: leastTwo,
	Roots: roots, Pull: pull, And: and, CountBoth: countBoth,
}

// Padded rounds n up to a multiple.
func Padded(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// total adds partial sums in the order in which a vector folds in half.
func total(s *[Lanes]float32) float32 {
	return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
}
