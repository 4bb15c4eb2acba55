//go:build !cuda

package devices

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"podium/kernels"
)

const hasCUDA = false

func openGPU(int, int) (kernels.Device, error) {
	return nil, errors.New("only " + companionName + " can open a GPU")
}

// gpus asks podium-cuda. Without a driver or a GPU it dies as it starts, and its last words say which.
func gpus(ctx context.Context) ([]kernels.Info, error) {
	program, err := companion()
	if err != nil {
		return nil, err
	}
	output, err := exec.CommandContext(ctx, program, "devices", "--json").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, explain(string(exit.Stderr) + string(output))
	}
	var listed []Listing
	if err == nil {
		err = json.Unmarshal(output, &listed)
	}
	if err != nil {
		return nil, fmt.Errorf("asking %s for its devices: %w", program, err)
	}
	var found []kernels.Info
	for _, device := range listed {
		if device.Version != version {
			return nil, fmt.Errorf("%s is version %s and podium is %s; keep both from one release or one run of scripts/build", program, device.Version, version)
		}
		if device.Kind == "gpu" {
			found = append(found, device.Info)
		}
	}
	return found, nil
}

func explain(output string) error {
	if strings.Contains(output, "libcuda.so") {
		return errors.New("this machine has no NVIDIA driver; install one, or use the cpu")
	}
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if _, code, ok := strings.Cut(line, "details on: "); ok { // how gorgonia.org/cu words a failed cuInit
		line = code
	}
	if strings.Contains(line, "undefined symbol") {
		return errors.New("the NVIDIA driver is too old; install driver 525 or later, or use the cpu")
	}
	return fmt.Errorf("the NVIDIA driver offers no GPU (%s); check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the cpu", line)
}
