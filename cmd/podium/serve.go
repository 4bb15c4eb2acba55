package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"podium/server"
)

const defaultAddress = "127.0.0.1:8417"

func newServeCommand() *cobra.Command {
	var options server.Options
	command := &cobra.Command{
		Use:   "serve",
		Short: "Start the dashboard, the API and a worker for each device",
		Args:  cobra.NoArgs,
	}
	workspace := workspaceFlags(command, "folder that keeps competitions, runs and files", "postgres:// URL of a database for the records, instead of SQLite in the data folder")
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Folder, options.Database = workspace()
		options.Ready = func(url string) { fmt.Fprintln(command.OutOrStdout(), "Podium's dashboard is at", url) }
		return server.Serve(command.Context(), options)
	}
	command.Flags().StringVar(&options.Listen, "listen", defaultAddress, "address to listen on; any but loopback needs the token; port 0 picks a free one")
	command.Flags().BoolVar(&options.NoWorkers, "no-workers", false, "train nothing on this machine, and leave all jobs to podium worker")
	command.Flags().DurationVar(&options.CheckpointInterval, "checkpoint-every", server.DefaultCheckpointInterval, "how often a fit saves the state from which it can resume")
	accessFlags(command, &options.Access)
	return command
}
