package main

import (
	"github.com/spf13/cobra"

	"podium/server/runner"
)

func newWorkerCommand() *cobra.Command {
	var options runner.WorkerOptions
	command := &cobra.Command{
		Use:    "worker",
		Short:  "Train on one device for a server (podium serve starts these itself)",
		Args:   cobra.NoArgs,
		Hidden: true,
		RunE:   func(command *cobra.Command, _ []string) error { return runner.Work(command.Context(), options) },
	}
	command.Flags().StringVar(&options.Database, "database", "", "the server's database, for its queue")
	command.Flags().StringVar(&options.Server, "server", "", "the server's URL")
	command.Flags().StringVar(&options.Device, "device", "cpu", "cpu or gpu:N")
	return command
}
