package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
	"podium/trainer/tune"
)

func newAutopilotCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "autopilot NAME",
		Short:   "Train, tune and blend for a competition within a time budget, and write the submission",
		Example: "  podium autopilot titanic --minutes 5 --out submission.csv",
		Args:    exactly("NAME"),
	}
	var request api.NewAutopilot
	flags := command.Flags()
	flags.Float64Var(&request.Minutes, "minutes", 5, "the most time to take")
	flags.StringVar(&request.Device, "device", "", "cpu, gpu, gpu:N or auto (default auto)")
	flags.StringVar(&request.FoldScheme, "fold-scheme", "", "a fold scheme's name (default the competition's first)")
	out := flags.String("out", "", "the file for the submission (default standard output)")
	server := serverFlag(command)

	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		if !(request.Minutes > 0) {
			return errors.New("--minutes must be above 0")
		}
		if _, err := os.Stat(filepath.Dir(*out)); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		competition, err := server().CompetitionNamed(ctx, args[0])
		if err != nil {
			return err
		}
		pilot, err := server().StartAutopilot(ctx, competition.ID, request)
		if err != nil {
			return err
		}
		ended, err := followAutopilot(command, server(), pilot)
		switch {
		case ctx.Err() != nil:
			return errors.Join(ctx.Err(), server().CancelSweep(context.WithoutCancel(ctx), pilot.ID))
		case err != nil:
			return err
		case ended.BestRunID == nil:
			return fmt.Errorf("autopilot has no submission, and its state is %s. %s", ended.State, ended.Error)
		case ended.State != store.Finished:
			command.PrintErrf("note: autopilot ended early, as %s. %s\n", ended.State, ended.Error)
		case ended.Seconds > 60*request.Minutes:
			command.PrintErrln("note: even the quickest run took longer than --minutes")
		}
		var submission bytes.Buffer
		if err := server().Download(ctx, fmt.Sprintf("/runs/%d/files/%s", *ended.BestRunID, store.SubmissionFile), &submission); err != nil {
			return err
		}
		command.PrintErrf("The submission is run %d's, with a cross-validated %s of %.6g.\n", *ended.BestRunID, ended.Metric, *ended.BestScore)
		return writeResult(command, *out, func(w io.Writer) error {
			_, err := submission.WriteTo(w)
			return err
		})
	}
	return command
}

// followAutopilot prints each step as it ends, until autopilot has.
func followAutopilot(command *cobra.Command, server *client.Client, pilot *api.SweepDetail) (_ *api.SweepDetail, err error) {
	for printed := 0; pilot.State.Active(); {
		if pilot, err = server.Sweep(command.Context(), pilot.ID, time.Second); err != nil {
			return nil, err
		}
		for ; printed < len(pilot.Trials) && pilot.Trials[printed].State != tune.Running; printed++ {
			step := pilot.Trials[printed]
			outcome := fmt.Sprintf("%s: %s", step.State, step.Note)
			if step.Task != nil && step.State == tune.Complete {
				outcome = fmt.Sprintf("%s in %.1f s", step.Note, step.Cost.Seconds)
			} else if step.Score != nil {
				outcome = fmt.Sprintf("%.6g in %.1f s", *step.Score, step.Cost.Seconds)
			}
			command.PrintErrf("%3d  %-9s  %-32s  %s\n", step.Number, step.Stage, step.Title, outcome)
		}
	}
	return pilot, nil
}
