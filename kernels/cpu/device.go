// Package cpu boosts on the processor's threads, with AVX2 assembly beside plain Go twins.
package cpu

import (
	"cmp"
	"runtime"

	"github.com/klauspost/cpuid/v2"

	"podium/kernels"
	"podium/kernels/parallel"
)

// Device is the CPU.
type Device struct {
	threads int
	loops   *loops
}

// New returns the CPU with a number of threads, or with all of them when that is not positive.
func New(threads int) *Device {
	if kernels.SIMD() {
		return &Device{parallel.Threads(threads), &simdLoops}
	}
	return NewPlain(threads)
}

// NewPlain is New without assembly.
func NewPlain(threads int) *Device { return &Device{parallel.Threads(threads), &plainLoops} }

// Info implements kernels.Device. The driver is the instruction set in use.
func (d *Device) Info() kernels.Info {
	name := cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH)
	return kernels.Info{ID: "cpu", Kind: "cpu", Name: name, Driver: d.loops.name, Threads: d.threads}
}

// Close implements kernels.Device.
func (d *Device) Close() error { return nil }
