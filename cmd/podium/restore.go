package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"podium/store"
)

func newRestoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Make a workspace from a backup",
		Long:    "Make a new workspace from a backup, on SQLite or PostgreSQL. It overwrites nothing, so a running server is not disturbed.",
		Example: "  podium restore monday.tar.zst --data restored\n  podium serve --data restored",
		Args:    exactly("FILE"),
	}
	workspace := workspaceFlags(command, "a new or empty data `folder`", "`URL` of an empty PostgreSQL database, to use in place of SQLite")
	command.RunE = func(command *cobra.Command, args []string) error {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		folder, database := workspace()
		contents, err := store.Restore(command.Context(), folder, database, file)
		if err != nil {
			return fmt.Errorf("restoring %s: %w", args[0], err)
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "Restored %s, to %s\n", describeContents(contents), folder)
		return err
	}
	return command
}
