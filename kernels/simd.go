package kernels

import (
	"os"

	"golang.org/x/sys/cpu"
)

var simd = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT && os.Getenv("PODIUM_SIMD") != "off"

// SIMD reports whether to use the AVX2 kernels: the processor has them, and PODIUM_SIMD is not "off".
func SIMD() bool { return simd }
