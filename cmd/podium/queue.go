package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
)

func newQueueCommand() *cobra.Command {
	command := &cobra.Command{Use: "queue", Short: "Show the workers and the queue, or steer it", Args: cobra.NoArgs}
	asJSON := command.Flags().Bool("json", false, "print a JSON object")
	server := serverFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		queue, err := server().Queue(command.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(command, queue)
		}
		return printQueue(command, queue)
	}
	pausing := func(paused bool) steering {
		return func(ctx context.Context, server *client.Client, run int64, _ string) error {
			if run == 0 {
				return server.PauseQueue(ctx, paused)
			}
			return server.Reschedule(ctx, run, api.ScheduleChange{Paused: &paused})
		}
	}
	command.AddCommand(
		newSteeringCommand("pause [RUN]", "Stop a run, or all fits, until resumed", pausing(true)),
		newSteeringCommand("resume [RUN]", "Let a paused run, or the paused queue, go on", pausing(false)),
		newSteeringCommand("priority RUN high|normal|low", "Set a run's priority", func(ctx context.Context, server *client.Client, run int64, word string) error {
			return server.Reschedule(ctx, run, api.ScheduleChange{Priority: store.Priority(word)})
		}),
		newSteeringCommand("move RUN DEVICE", "Have another device finish a run", func(ctx context.Context, server *client.Client, run int64, word string) error {
			return server.Reschedule(ctx, run, api.ScheduleChange{Device: word})
		}),
		newSteeringCommand("cancel RUN", "End a run and drop its work", func(ctx context.Context, server *client.Client, run int64, _ string) error {
			return server.CancelRun(ctx, run)
		}),
		newSteeringCommand("retry RUN [DEVICE]", "Queue a failed or cancelled run again", func(ctx context.Context, server *client.Client, run int64, word string) error {
			return server.RetryRun(ctx, run, word)
		}),
	)
	return command
}

// A steering takes a run's id and a further word. Those that are left out are zero.
type steering func(ctx context.Context, server *client.Client, run int64, word string) error

// newSteeringCommand takes the arguments that its usage shows.
func newSteeringCommand(use, short string, steer steering) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short}
	server := serverFlag(command)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if most := strings.Count(use, " "); len(args) > most || len(args) < most-strings.Count(use, "[") {
			return fmt.Errorf("the usage is podium queue %s", use)
		}
		var run int64
		if len(args) > 0 {
			if run, err = strconv.ParseInt(args[0], 10, 64); err != nil || run < 1 {
				return fmt.Errorf("%q is not a run's id; podium queue lists them", args[0])
			}
			args = args[1:]
		}
		return steer(command.Context(), server(), run, strings.Join(args, ""))
	}
	return command
}

func printQueue(command *cobra.Command, queue *api.Queue) error {
	out := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "WORKER\tDEVICE\tDOING")
	for _, worker := range queue.Workers {
		var jobs []string
		for _, job := range worker.Jobs {
			if job.RunID != 0 {
				job.Title += fmt.Sprintf(" of run %d", job.RunID)
			}
			jobs = append(jobs, job.Title)
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", worker.Device.ID, worker.Device.Name, cmp.Or(worker.Problem, strings.Join(jobs, ", "), "-"))
	}
	if queue.Paused {
		fmt.Fprintln(out, "\nThe queue is paused, until podium queue resume.")
	}
	if len(queue.Entries) > 0 {
		fmt.Fprintln(out, "\nRUN\tCOMPETITION\tKIND\tDEVICE\tSTATE\tPRIORITY\tJOBS DONE")
	}
	for _, entry := range queue.Entries {
		run, state := "-", string(entry.State)
		if entry.RunID != 0 {
			run = fmt.Sprint(entry.RunID)
		}
		if entry.Paused {
			state = "paused"
		} else if entry.Workers == 0 {
			state += ", with no worker"
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\t%s\t%d of %d\n", run, entry.CompetitionName, entry.Kind, entry.Device, state, entry.Priority, entry.FinishedJobs, entry.Jobs)
	}
	return out.Flush()
}
