package main

import (
	"cmp"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/trainer/check"
)

func newDevicesCommand() *cobra.Command {
	var asJSON, compare bool
	var require string
	command := &cobra.Command{
		Use:   "devices",
		Short: "List the devices, or check that they train the same models",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			all := devices.List(command.Context())
			if require != "" {
				if _, err := devices.Choose(all, require); err != nil {
					return err
				}
			}
			if compare {
				return checkDevices(command, all, asJSON)
			}
			return printDevices(command, all, asJSON)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().BoolVar(&compare, "check", false, "train a matrix of settings on every device, and fail unless the models agree")
	command.Flags().StringVar(&require, "require", "", "fail unless this device can be used, such as gpu")
	return command
}

func printDevices(command *cobra.Command, all []kernels.Info, asJSON bool) error {
	if asJSON {
		var listings []devices.Listing
		for _, info := range all {
			listings = append(listings, devices.Listing{Info: info, Version: devices.Version()})
		}
		return printJSON(command, listings)
	}
	out := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, info := range all {
		fmt.Fprintf(out, "%s\t%s\t%s\n", info.ID, info.Name, describeDevice(info))
	}
	return out.Flush()
}

func describeDevice(info kernels.Info) string {
	switch {
	case info.Problem != "":
		return info.Problem
	case info.Kind == "cpu":
		return fmt.Sprintf("cores %d, threads %d; has %s; Podium uses %s", info.Cores, info.Threads, cmp.Or(info.Vectors, "no vector instructions"), info.Driver)
	}
	return fmt.Sprintf("compute capability %s, %.0f GiB, %d multiprocessors; driver %s, %s",
		info.Capability, float64(info.MemoryBytes)/(1<<30), info.Multiprocessors, cmp.Or(info.DriverVersion, "of unknown version"), info.Driver)
}

// usableDevices hands the command over, unless this program can open all that it returns.
func usableDevices(command *cobra.Command, all []kernels.Info) (usable []kernels.Info, handedOver bool, err error) {
	usable = slices.DeleteFunc(all, func(info kernels.Info) bool { return info.Problem != "" })
	if last := usable[len(usable)-1]; !devices.Native(last) {
		return nil, true, handOver(command, last)
	}
	return usable, false, nil
}

func checkDevices(command *cobra.Command, all []kernels.Info, asJSON bool) error {
	usable, handedOver, err := usableDevices(command, all)
	if handedOver {
		return err
	}

	cases := check.All()
	bar := newProgressBar("checking", int64(len(cases)))
	report, err := check.Compare(command.Context(), usable, cases, func() { _ = bar.Add(1) })
	_ = bar.Finish()
	if err != nil {
		return err
	}
	if asJSON {
		err = printJSON(command, report)
	} else {
		_, err = fmt.Fprint(command.OutOrStdout(), report)
	}
	if len(report.Differences) > 0 {
		return fmt.Errorf("the devices disagree in %d of %d cases", len(report.Differences), len(cases))
	}
	return err
}
