package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"podium/server/client"
)

// serverFlag gives a command --server, and returns a way to reach that server once flags are parsed.
func serverFlag(command *cobra.Command) func() *client.Client {
	url := command.Flags().String("server", "", "the server's URL (default $PODIUM_SERVER, or else http://"+defaultAddress+")")
	return func() *client.Client { return client.New(cmp.Or(*url, os.Getenv("PODIUM_SERVER"), defaultAddress)) }
}
