package lab

import (
	"context"
	"fmt"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/devices"
)

// A GPU costs a command about these seconds: to ask the driver in another process what it has, to load the
// driver in podium-cuda, and to open and close the device.
const (
	askingSeconds  = 0.2
	loadingSeconds = 0.2
	openingSeconds = 0.2
)

// ChooseHere is Choose for a command that would have to start one of this machine's devices.
func ChooseHere(ctx context.Context, threads int, work Work) (kernels.Info, string) {
	offers, fastGPU := []Offer{{Device: cpu.New(threads).Info()}}, kernels.Info{Kind: "gpu"}
	starting := openingSeconds
	if !devices.Native(fastGPU) {
		starting += loadingSeconds
		own, _ := offers[0].seconds(work)
		if _, err := devices.Program(fastGPU); err == nil && own < askingSeconds+starting+work.seconds(typical(fastGPU)) {
			return offers[0].Device, fmt.Sprintf("cpu should finish in about %s, sooner than a GPU could start and do it.", duration(own))
		}
	}
	for _, device := range devices.List(ctx)[1:] {
		if device.Problem == "" {
			offers = append(offers, Offer{Device: device, Starting: starting})
		}
	}
	best, reason := Choose(offers, work)
	return offers[best].Device, reason
}
