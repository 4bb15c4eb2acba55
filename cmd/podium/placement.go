package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/trainer"
	"podium/trainer/lab"
)

const deviceHelp = "cpu, gpu, gpu:N, or auto for the one that will finish first"

// A placement is a command's open device. Its seconds are those spent starting it and reading.
type placement struct {
	kernels.Device
	reason  string
	seconds trainer.Seconds
}

// place opens the device that a name means, and reads the command's file. Read says what work the file makes,
// from which auto chooses. There is no placement if it fails, or if it has handed the whole command over.
func place(command *cobra.Command, name string, threads int, path string, read func() (lab.Work, error)) (*placement, error) {
	start, ctx, automatic := time.Now(), command.Context(), devices.IsAuto(name)
	var info kernels.Info
	var err error
	if !automatic || !cheapToReadTwice(path) {
		if info, err = devices.Resolve(ctx, name); err != nil {
			return nil, err
		}
		if !devices.Native(info) {
			return nil, handOver(command, info)
		}
	}

	p, reading := &placement{}, time.Now()
	work, err := read()
	if err != nil {
		return nil, err
	}
	p.seconds.Read = time.Since(reading).Seconds()
	if automatic {
		if info, p.reason = lab.ChooseHere(ctx, threads, work); !devices.Native(info) {
			return nil, handOver(command, info)
		}
	}
	if p.Device, err = devices.Open(info, threads); err != nil {
		return nil, err
	}
	p.seconds.Start = time.Since(start).Seconds() - p.seconds.Read
	return p, nil
}

// cheapToReadTwice is false for large files and pipes, which go unread to the program that can open every device.
func cheapToReadTwice(path string) bool {
	file, err := os.Stat(path)
	return err != nil || file.Mode().IsRegular() && file.Size() < 16<<20
}
