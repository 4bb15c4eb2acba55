// Package cpu boosts on the processor's threads, with AVX2 assembly beside plain Go twins.
package cpu

import (
	"cmp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/cpuid/v2"

	"podium/kernels"
	"podium/kernels/parallel"
)

// Device is the CPU.
type Device struct {
	threads int
	loops   *loops
	fits    atomic.Int32 // that are loaded, and share the threads
}

// New returns the CPU with a number of threads, or with all of them when that is not positive.
func New(threads int) *Device {
	if kernels.SIMD() {
		return &Device{threads: parallel.Threads(threads), loops: &simdLoops}
	}
	return NewPlain(threads)
}

// NewPlain is New without assembly.
func NewPlain(threads int) *Device {
	return &Device{threads: parallel.Threads(threads), loops: &plainLoops}
}

// Info implements kernels.Device. The driver is the instruction set in use.
func (d *Device) Info() kernels.Info {
	name := cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH)
	return kernels.Info{
		ID: "cpu", Kind: "cpu", Name: name, Driver: d.loops.name, Threads: d.threads,
		Cores: max(runtime.NumCPU()/max(cpuid.CPU.ThreadsPerCore, 1), 1), Vectors: vectorInstructions(),
	}
}

var vectorInstructions = sync.OnceValue(func() string {
	var names []string
	for _, set := range []cpuid.FeatureID{cpuid.SSE42, cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.AVX512F, cpuid.ASIMD, cpuid.SVE} {
		if cpuid.CPU.Has(set) {
			names = append(names, set.String())
		}
	}
	return strings.Join(names, ", ")
})

// Close implements kernels.Device.
func (d *Device) Close() error { return nil }
