package main

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"podium/trainer/insight"
	"podium/trainer/lab"
)

// algorithmFlags are those that map, cluster and rules share.
type algorithmFlags struct {
	device, out string
	threads     int
	asJSON      bool
}

func (f *algorithmFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.device, "device", "auto", deviceHelp)
	flags.IntVar(&f.threads, "threads", 0, "threads to use (default all)")
	flags.StringVar(&f.out, "out", "", "the file to write (default standard output)")
	flags.BoolVar(&f.asJSON, "json", false, "write JSON, with the time taken, instead of CSV")
}

// An algorithm is a command that reads a file and works on it on a device.
type algorithm interface {
	read(path string) (effort lab.Work, notices []string, err error)
	work(command *cobra.Command, w *insight.Work) error
	writeCSV(w io.Writer) error
	// report returns what --json writes.
	report(timing insight.Timing) any
}

func (f *algorithmFlags) run(command *cobra.Command, path string, a algorithm) error {
	start := time.Now()
	var notices []string
	placed, err := place(command, f.device, f.threads, path, func() (effort lab.Work, err error) {
		effort, notices, err = a.read(path)
		return effort, err
	})
	if placed == nil {
		return err
	}
	defer placed.Close()
	printNotices(command, notices)
	w := &insight.Work{Seconds: insight.WorkSeconds{Read: placed.seconds.Read, Start: placed.seconds.Start}}
	w.Device, w.Threads = placed.Device, f.threads
	if err := a.work(command, w); err != nil {
		return err
	}
	if !f.asJSON {
		return writeResult(command, f.out, a.writeCSV)
	}
	timing := w.Finish(placed.Info(), time.Since(start))
	timing.DeviceReason = placed.reason
	return writeResult(command, f.out, func(out io.Writer) error { return json.NewEncoder(out).Encode(a.report(timing)) })
}

func checkStarts(starts int) error {
	const most = 1000
	if starts < 0 || starts > most {
		return fmt.Errorf("--starts must be from 1 to %d, not %d", most, starts)
	}
	return nil
}
