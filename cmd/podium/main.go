// Command podium is a dashboard, job runner and boosting trainer for tabular ML competitions.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"podium/kernels/devices"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "podium",
		Short:         "A dashboard, job runner and boosting trainer for tabular ML competitions",
		Example:       "  podium serve\n  podium import titanic.zip --name titanic\n  podium run titanic --wait",
		Version:       devices.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
	})
	cobra.EnableCommandSorting = false
	addGroup(root, "Serve the dashboard:",
		newServeCommand(),
		newWorkerCommand(),
		newReadCommand(),
	)
	addGroup(root, "Work on a server's competitions:",
		newImportCommand(),
		newRunCommand(),
		newRunsCommand(),
		newQueueCommand(),
		newAutopilotCommand(),
		newFeaturesCommand(),
	)
	addGroup(root, "Work on files, with no server:",
		newTrainCommand(),
		newPredictCommand(),
		newRecipeCommand(),
		newExportCommand(),
		newScoreCommand(),
		newClusterCommand(),
		newRulesCommand(),
		newMapCommand(),
	)
	addGroup(root, "Look after a workspace:",
		newBackupCommand(),
		newRestoreCommand(),
		newMoveCommand(),
	)
	addGroup(root, "Look things up:",
		newParamsCommand(),
		newDevicesCommand(),
		newBenchCommand(),
	)
	return root
}

// addGroup adds commands that --help lists under a title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		completeFlagValues(command)
		root.AddCommand(command)
	}
}

// exactly accepts the named arguments and no others.
func exactly(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != len(names) {
			return fmt.Errorf("%s takes %s (see %s --help)", command.Name(), strings.Join(names, " and "), command.CommandPath())
		}
		return nil
	}
}

// exitStatus ends the program with a status and no message, for a child process that has already printed its own.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for an orderly stop; a second one kills.
	context.AfterFunc(ctx, stop)
	err := newRootCommand().ExecuteContext(ctx)
	var status exitStatus
	switch {
	case err == nil:
	case errors.As(err, &status):
		os.Exit(int(status))
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "podium: interrupted")
		os.Exit(130)
	default:
		fmt.Fprintln(os.Stderr, "podium:", strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(1)
	}
}
