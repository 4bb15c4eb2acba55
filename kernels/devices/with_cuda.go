//go:build cuda

package devices

import (
	"context"

	"podium/kernels"
	"podium/kernels/cuda"
)

const hasCUDA = true

func gpus(context.Context) ([]kernels.Info, error) { return cuda.List() }

func openGPU(n, threads int) (kernels.Device, error) {
	device, err := cuda.Open(n, threads)
	if err != nil {
		return nil, err
	}
	return device, nil
}
