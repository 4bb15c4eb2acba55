package check

import (
	"slices"
	"strings"
	"testing"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/devices"
	"podium/trainer/params"
)

func fingerprints(t *testing.T, c Case, on ...kernels.Device) []string {
	t.Helper()
	all, err := c.Fingerprints(t.Context(), on)
	if err != nil {
		t.Fatalf("%s: %v", c.Name, err)
	}
	return all
}

func TestEveryParameterAndChoiceIsInTheMatrix(t *testing.T) {
	for _, definition := range params.Table() {
		if !slices.ContainsFunc(variations, func(v variation) bool { return v.parameter == definition.Name }) {
			t.Errorf("no variation sets %s", definition.Name)
		}
		for _, choice := range definition.Choices {
			// The three tasks' own losses are their defaults, and eval_metric's choices run on the host.
			usual := []any{definition.Default, params.Auto, params.RMSE, params.Logloss, params.MultiClass, params.NoTransform, params.SymmetricTree}
			if !slices.Contains(usual, any(choice)) && definition.Name != "eval_metric" &&
				!slices.ContainsFunc(variations, func(v variation) bool { return v.parameter == definition.Name && v.value == choice }) {
				t.Errorf("no variation sets %s to %s", definition.Name, choice)
			}
		}
	}
}

func TestEveryParameterChangesTheModel(t *testing.T) {
	device := cpu.New(1)
	for _, v := range variations {
		without := newCase("", v.shape(), v.needs)
		with := newCase("", v.shape(), v.needs, settings{v.parameter: v.value})
		if fingerprints(t, without, device)[0] == fingerprints(t, with, device)[0] {
			t.Errorf("%s changes nothing in %s", v.parameter, with.Name)
		}
	}
}

// The hash is what `podium devices --check` printed on an H100 for this version. A change that
// alters models needs a new version in kernels/devices, and a new hash from a GPU.
func TestModelsAreThoseOfThisVersion(t *testing.T) {
	want := map[string]string{"0.2.1": "5b7eb63c4561714e468b1a42ac330a669850af6a13bbefc88582583ea008aa73"}[devices.Version()]
	report, err := compare(t.Context(), []kernels.Device{cpu.New(3)}, All(), func() {})
	if err != nil {
		t.Fatal(err)
	}
	if report.Fingerprint != want {
		t.Errorf("the models hash to %s, want %s", report.Fingerprint, want)
	}
}

// skewed is a device with a fault.
type skewed struct{ kernels.Device }

func (d skewed) Load(plan *kernels.Plan) (kernels.Fit, error) {
	plan.L2 += 1e-9
	return d.Device.Load(plan)
}

func TestAFaultyDeviceIsReported(t *testing.T) {
	cases := taskCases()[:2]
	report, err := compare(t.Context(), []kernels.Device{cpu.New(1), skewed{cpu.New(1)}}, cases, func() {})
	if err != nil || len(report.Differences) != 2 || !strings.Contains(report.String(), "Different: "+cases[0].Name) {
		t.Errorf("got %v, %v", report, err)
	}
}
