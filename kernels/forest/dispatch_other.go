//go:build !amd64

package forest

func fastestKernels() *kernelSet { return &plainKernels }
