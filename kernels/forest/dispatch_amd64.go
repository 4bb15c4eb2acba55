package forest

import "podium/kernels"

func fastestKernels() *kernelSet {
	if !kernels.SIMD() {
		return &plainKernels
	}
	return &kernelSet{
		packBits: packBitsAVX2, followSplits: followSplitsAVX2, addScalars: addScalarsAVX2, addVectors: addVectorsAVX2,
		allSplits: 255, topSplits: 127,
	}
}
