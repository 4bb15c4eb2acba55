package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
)

func newRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run NAME",
		Short: "Queue a cross-validated run, or a grid of them, for a competition",
		Example: "  podium run titanic --set depth=4 --wait\n" +
			"  podium run titanic --device cpu,gpu --set border_count=32,128,254,1024",
		Args: exactly("NAME"),
	}
	var request api.NewRuns
	flags := command.Flags()
	flags.StringSliceVar(&request.Devices, "device", nil, "cpu, gpu, gpu:N or auto; a list makes a grid (default auto)")
	flags.StringVar(&request.FoldScheme, "fold-scheme", "", "a fold scheme's name (default the competition's first)")
	flags.StringVar(&request.Name, "name", "", "a name for the run")
	settings := settingsFlags(command, "a parameter as NAME=VALUE, or a pasted dictionary; NAME=A,B makes a grid")
	wait := flags.Bool("wait", false, "wait for the end, and fail unless every run finishes")
	asJSON := flags.Bool("json", false, "print the run as a JSON object, or a grid's runs as an array")
	server := serverFlag(command)

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if request.Params, err = settings(); err != nil {
			return err
		}
		competition, err := server().CompetitionNamed(command.Context(), args[0])
		if err != nil {
			return err
		}
		runs, err := server().QueueRuns(command.Context(), competition.ID, request)
		if err != nil {
			return err
		}
		details, err := followRuns(command, server(), runs, *wait)
		switch {
		case err != nil:
		case !*asJSON:
			err = printRuns(command, runs)
		case len(details) == 1:
			err = printJSON(command, details[0])
		default:
			err = printJSON(command, details)
		}
		for _, run := range runs {
			if err == nil && run.State == store.Failed {
				err = fmt.Errorf("run %d failed: %s", run.ID, run.Error)
			} else if err == nil && run.State == store.Cancelled {
				err = fmt.Errorf("run %d was cancelled", run.ID)
			}
		}
		return err
	}
	return command
}

// followRuns brings runs up to date and prints their notices, at their end if it is to wait.
func followRuns(command *cobra.Command, server *client.Client, runs []api.Run, wait bool) ([]*api.RunDetail, error) {
	const steps = 1000
	var patience time.Duration
	if wait {
		patience = 200 * time.Millisecond
	}
	bar := newProgressBar("training", int64(steps*len(runs)))
	details := make([]*api.RunDetail, len(runs))
	var notices []string
	for i := range runs {
		for details[i] == nil || wait && details[i].State.Active() {
			var err error
			if details[i], err = server.Run(command.Context(), runs[i].ID, patience); err != nil {
				_ = bar.Finish()
				return nil, err
			}
			_ = bar.Set(int(steps * (float64(i) + details[i].Progress)))
		}
		runs[i], notices = details[i].Run, append(notices, details[i].Notices...)
	}
	_ = bar.Finish()
	slices.Sort(notices)
	printNotices(command, slices.Compact(notices))
	return details, nil
}
