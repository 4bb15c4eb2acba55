package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/trainer/lab"
)

func newBenchCommand() *cobra.Command {
	var asJSON bool
	var threads int
	command := &cobra.Command{
		Use:   "bench",
		Short: "Measure the devices, so that --device auto knows them",
		Long: `Times boosting and some classic kernels on every device, at several sizes, with and without transfer.
The figures are kept for --device auto and the Devices page. Run it while the machine is otherwise idle.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			usable, handedOver, err := usableDevices(command, devices.List(command.Context()))
			if handedOver {
				return err
			}
			var reports []*lab.Report
			for _, info := range usable {
				report, err := measureDevice(command, info, threads)
				if err != nil {
					return err
				}
				reports = append(reports, report)
			}
			if asJSON {
				return printJSON(command, lab.Compare(reports))
			}
			return printStandings(command.OutOrStdout(), lab.Compare(reports))
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().IntVar(&threads, "threads", 0, "threads to use (default: all)")
	return command
}

func measureDevice(command *cobra.Command, info kernels.Info, threads int) (*lab.Report, error) {
	device, err := devices.Open(info, threads)
	if err != nil {
		return nil, err
	}
	bar := newProgressBar("measuring "+info.ID, 100)
	report, err := lab.Measure(command.Context(), device, func(done float64) { _ = bar.Set(int(100 * done)) })
	if err := errors.Join(err, bar.Finish(), device.Close()); err != nil {
		return nil, err
	}
	return report, report.Save()
}

func printStandings(w io.Writer, c lab.Standings) error {
	out := tabwriter.NewWriter(w, 0, 0, 3, ' ', tabwriter.AlignRight)
	// The last device has every series, as only a GPU has transfers.
	for _, series := range c.Reports[len(c.Reports)-1].Series {
		having := slices.DeleteFunc(slices.Clone(c.Reports), func(r *lab.Report) bool { return r.Points(series.Name) == nil })
		fmt.Fprintf(out, "%s\n%s\t", series.Title, series.Unit)
		for _, report := range having {
			fmt.Fprintf(out, "%s\twith transfer\t", report.Device.ID)
		}
		for i, point := range series.Points {
			fmt.Fprintf(out, "\n%d\t", point.Size)
			for _, report := range having {
				own := report.Points(series.Name)[i]
				fmt.Fprintf(out, "%s\t%s\t", shortTime(own.Seconds), shortTime(own.WithTransfer))
			}
		}
		fmt.Fprintln(out)
		for _, crossover := range c.Crossovers {
			if crossover.Series == series.Name {
				fmt.Fprintf(out, "%s wins %s, and with transfer %s.\n", crossover.Device, fromSize(crossover.Size, series), fromSize(crossover.WithTransfer, series))
			}
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}

func fromSize(size int, series lab.Series) string {
	if size == 0 {
		return "at none of these sizes"
	}
	return fmt.Sprintf("from %d %s", size, series.Unit)
}

// shortTime keeps three digits.
func shortTime(seconds float64) time.Duration {
	span, unit := time.Duration(seconds*float64(time.Second)), time.Nanosecond
	for span >= 1000*unit {
		unit *= 10
	}
	return span.Round(unit)
}
