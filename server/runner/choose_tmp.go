package runner

import (
	"context"

	"podium/kernels"
	"podium/kernels/devices"
)

func choose(_ []kernels.Info, name string) (kernels.Info, error) { return devices.Resolve(context.Background(), name) }
