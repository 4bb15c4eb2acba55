package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/devices"
	"podium/kernels/parallel"
	"podium/trainer/model"
)

// A Report says what was compared, and where the devices disagreed.
type Report struct {
	Devices     []string     `json:"devices"`
	Groups      []Group      `json:"groups"`
	Differences []Difference `json:"differences"`
	// Fingerprint covers all the models. It is the same on every machine with this version of Podium.
	Fingerprint string `json:"fingerprint"`
}

// A Group counts the cases of one kind.
type Group struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
}

// A Difference is a case, with its fingerprint on each device.
type Difference struct {
	Case         string   `json:"case"`
	Fingerprints []string `json:"fingerprints"`
}

// casesAtOnce also puts fits that share a device to the test.
const casesAtOnce = 4

// Compare trains the cases on some native devices, and with the plain Go kernels that define the results.
func Compare(ctx context.Context, infos []kernels.Info, cases []Case, caseDone func()) (*Report, error) {
	opened := []kernels.Device{cpu.NewPlain(1)}
	for _, info := range infos {
		device, err := devices.Open(info, 0)
		if err != nil {
			return nil, err
		}
		defer device.Close()
		opened = append(opened, device)
	}
	return compare(ctx, opened, cases, caseDone)
}

func compare(ctx context.Context, opened []kernels.Device, cases []Case, caseDone func()) (*Report, error) {
	results, errs := make([][]string, len(cases)), make([]error, len(cases))
	parallel.For(min(parallel.Threads(0), casesAtOnce), len(cases), func(i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			results[i], errs[i] = cases[i].Fingerprints(ctx, opened)
			caseDone()
		}
	})

	report := &Report{Differences: []Difference{}}
	for _, device := range opened {
		info := device.Info()
		name := fmt.Sprintf("%s (%s, %s)", info.ID, info.Name, info.Driver)
		if info.Kind == "cpu" {
			name = fmt.Sprintf("cpu (%s, threads: %d)", info.Driver, info.Threads)
		}
		report.Devices = append(report.Devices, name)
	}
	var references []string
	for i, c := range cases {
		if errs[i] != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, errs[i])
		}
		if i == 0 || cases[i-1].Group != c.Group {
			report.Groups = append(report.Groups, Group{Name: c.Group})
		}
		report.Groups[len(report.Groups)-1].Cases++
		references = append(references, results[i][0])
		if slices.Min(results[i]) != slices.Max(results[i]) {
			report.Differences = append(report.Differences, Difference{c.Name, results[i]})
		}
	}
	report.Fingerprint = model.CombineFingerprints(references)
	return report, nil
}

func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Compared:\n  %s\nOn:\n", strings.Join(r.Devices, "\n  "))
	for _, group := range r.Groups {
		fmt.Fprintf(&text, "  %3d cases: %s\n", group.Cases, group.Name)
	}
	for _, d := range r.Differences {
		fmt.Fprintf(&text, "Different: %s\n", d.Case)
		for i, fingerprint := range d.Fingerprints {
			fmt.Fprintf(&text, "  %.12s  %s\n", fingerprint, r.Devices[i])
		}
	}
	if len(r.Differences) == 0 {
		fmt.Fprintf(&text, "All fingerprints agree. Together they hash to %s\n", r.Fingerprint)
	}
	return text.String()
}
