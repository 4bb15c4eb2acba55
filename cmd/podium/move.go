package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"podium/store"
)

func newMoveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "move --database URL",
		Short:   "Move a workspace's records from SQLite to PostgreSQL",
		Long:    "Move a workspace's records from SQLite to an empty PostgreSQL database. Stop its server first. The files stay in the data folder.",
		Example: "  podium move --data podium-data --database postgres://podium@localhost/podium",
		Args:    cobra.NoArgs,
	}
	workspace := workspaceFlags(command, "the workspace's data `folder`", "`URL` of an empty PostgreSQL database")
	command.RunE = func(command *cobra.Command, _ []string) error {
		folder, database := workspace()
		if err := store.Move(command.Context(), folder, database); err != nil {
			return err
		}
		_, err := fmt.Fprintf(command.OutOrStdout(), "Moved. From now on, serve %s with that --database. Its %s is no longer used.\n", folder, store.MovedFile)
		return err
	}
	return command
}
