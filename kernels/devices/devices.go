// Package devices finds and opens the devices of this machine.
//
// Only podium-cuda, the build with the tag "cuda", can open a GPU. The plain build asks it what there
// is and hands it the work, so that the plain build runs on machines without an NVIDIA driver.
package devices

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"podium/kernels"
	"podium/kernels/cpu"
)

// List returns the CPU and then the GPUs. If there is no GPU, one entry says why.
func List(ctx context.Context) []kernels.Info {
	found, err := gpus(ctx)
	if err != nil {
		found = []kernels.Info{{ID: "gpu:0", Kind: "gpu", Name: "no usable GPU", Problem: err.Error()}}
	}
	return append([]kernels.Info{cpu.New(0).Info()}, found...)
}

// Resolve returns the device that a name means: "cpu", "gpu:N", "gpu" for the first usable GPU,
// or "auto" for that GPU or else the CPU.
func Resolve(ctx context.Context, name string) (kernels.Info, error) {
	if strings.EqualFold(name, "cpu") {
		return cpu.New(0).Info(), nil
	}
	return Choose(List(ctx), name)
}

// IsAuto reports whether a name leaves the choice of device to Podium.
func IsAuto(name string) bool { return strings.EqualFold(name, "auto") }

// Choose is Resolve for a caller that already has the List.
func Choose(all []kernels.Info, name string) (kernels.Info, error) {
	name = strings.ToLower(name)
	if name == "cpu" {
		return all[0], nil
	}
	if _, err := ordinal(name); err != nil && name != "gpu" && name != "auto" {
		return kernels.Info{}, fmt.Errorf("unknown device %q: use cpu, gpu, gpu:N or auto", name)
	}
	problem := "`podium devices` lists those of this machine"
	for _, info := range all[1:] {
		switch {
		case name != info.ID && strings.HasPrefix(name, "gpu:"):
		case info.Problem == "":
			return info, nil
		default:
			problem = info.Problem
		}
	}
	if name == "auto" {
		return all[0], nil
	}
	return kernels.Info{}, fmt.Errorf("cannot use %s: %s", name, problem)
}

func ordinal(id string) (int, error) {
	number, ok := strings.CutPrefix(id, "gpu:")
	if !ok {
		return 0, fmt.Errorf("%q is not a GPU", id)
	}
	return strconv.Atoi(number)
}

// Native reports whether this process can open a device.
func Native(info kernels.Info) bool { return info.Kind == "cpu" || hasCUDA }

// Open opens a native device. Threads that are not positive mean all of them.
func Open(info kernels.Info, threads int) (kernels.Device, error) {
	if info.Kind == "cpu" {
		return cpu.New(threads), nil
	}
	n, err := ordinal(info.ID)
	if err != nil {
		return nil, err
	}
	return openGPU(n, threads)
}

// Program returns the executable that can open a device.
func Program(info kernels.Info) (string, error) {
	if Native(info) {
		return os.Executable()
	}
	return companion()
}

// HandOver runs a device's Program on this process's standard streams, and returns its exit code.
func HandOver(ctx context.Context, info kernels.Info, args []string) (int, error) {
	program, err := Program(info)
	if err != nil {
		return 0, err
	}
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode(), nil
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", companionName, err)
	}
	return 0, nil
}

// A Listing is one element of what `podium devices --json` prints.
type Listing struct {
	kernels.Info
	Version string `json:"version"`
}
