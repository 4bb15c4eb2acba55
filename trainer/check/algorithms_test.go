package check

import (
	"slices"
	"testing"

	"podium/kernels"
	"podium/kernels/devices"
)

// The hash is what an H100 gave. Built with the tag cuda, this compares every GPU too.
func TestAlgorithmsGiveTheResultsOfThisVersion(t *testing.T) {
	const want = "d0829046ac33f2433e0fc2fff0a6f4c796bad067b3a0bdf9d45b557d76600369"
	usable := slices.DeleteFunc(devices.List(t.Context()), func(info kernels.Info) bool { return info.Problem != "" || !devices.Native(info) })
	report, err := Compare(t.Context(), usable, Algorithms(), func() {})
	if err != nil {
		t.Fatal(err)
	}
	if t.Log(report); len(report.Differences) > 0 || report.Fingerprint != want {
		t.Errorf("the results must agree, and hash to %s", want)
	}
}
