package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"podium/server/client"
	"podium/server/runner"
)

func newWorkerCommand() *cobra.Command {
	var options runner.WorkerOptions
	command := &cobra.Command{
		Use:   "worker",
		Short: "Lend this machine's devices to a server on another machine",
		Long: `Runs a worker for the CPU and for each GPU of this machine, for a server that keeps its records in PostgreSQL.
While the server or the database is away, the workers wait for it.

Give the server's token in $` + client.TokenVariable + `, and a database URL that holds a password in $` + runner.DatabaseVariable + `:
other users of this machine can read a command's arguments.`,
		Example: "  podium worker --server https://desk:8417 --database postgres://podium@desk/podium --device gpu",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options.Server = cmp.Or(options.Server, os.Getenv("PODIUM_SERVER"), defaultAddress)
			return runner.Work(command.Context(), options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Database, "database", "", "the URL of the server's database, for its queue (default $"+runner.DatabaseVariable+")")
	flags.StringVar(&options.Server, "server", "", "the server's URL (default $PODIUM_SERVER, or else http://"+defaultAddress+")")
	flags.StringVar(&options.Device, "device", "", "cpu, gpu:N, or gpu for every GPU (default every device)")
	flags.StringVar(&options.Machine, "name", "", "this machine's name in device names such as gpu:0@NAME (default its host name)")
	flags.IntVar(&options.Threads, "threads", 0, "CPU threads for each worker (default all)")
	flags.StringVar(&options.Cache, "cache", "", "folder for the tables that are fetched (default podium in the user's cache folder)")
	return command
}
