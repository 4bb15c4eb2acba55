package lab

import (
	"context"
	"fmt"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/devices"
)

// A GPU takes about these seconds to start: in this process, and in another that must load the driver first.
const (
	openSeconds     = 0.3
	handOverSeconds = 0.6
)

// ChooseHere is Choose for a command that would have to start one of this machine's devices.
func ChooseHere(ctx context.Context, threads int, work Work) (kernels.Info, string) {
	offers, starting := []Offer{{Device: cpu.New(threads).Info()}}, openSeconds
	if !devices.Native(kernels.Info{Kind: "gpu"}) {
		starting = handOverSeconds
	}
	// Even asking the driver what it has takes a good part of that.
	if seconds, _ := Seconds(offers[0].Device, work); seconds < starting {
		return offers[0].Device, fmt.Sprintf("cpu should finish in about %s, sooner than a GPU starts.", duration(seconds))
	}
	for _, device := range devices.List(ctx)[1:] {
		if device.Problem == "" {
			offers = append(offers, Offer{Device: device, Starting: starting})
		}
	}
	best, reason := Choose(offers, work)
	return offers[best].Device, reason
}
