package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"podium/server/runner"
	"podium/store"
)

// workspaceFlags gives a command --data and --database, and returns their values once flags are parsed.
func workspaceFlags(command *cobra.Command, folderHelp, databaseHelp string) func() (folder, database string) {
	folder := command.Flags().String("data", "podium-data", folderHelp)
	database := command.Flags().String("database", "", databaseHelp+" (default $"+runner.DatabaseVariable+")")
	return func() (string, string) { return *folder, cmp.Or(*database, os.Getenv(runner.DatabaseVariable)) }
}

func describeContents(contents store.Contents) string {
	return fmt.Sprintf("the records and %d files, %s unpacked", contents.Files, humanize.Bytes(uint64(contents.Bytes)))
}

func newBackupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Save a workspace to one file, also while it is served",
		Long:    "Save a workspace's records and files as they are at one moment. Run it on the server's machine; the server can go on.",
		Example: "  podium backup monday.tar.zst --data podium-data",
		Args:    exactly("FILE"),
	}
	workspace := workspaceFlags(command, "the workspace's data `folder`", "`URL` of its PostgreSQL database, if it has one")
	command.RunE = func(command *cobra.Command, args []string) error {
		if _, err := os.Stat(args[0]); err == nil && !store.IsBackup(args[0]) {
			return fmt.Errorf("%s exists and is not a backup; name the file to write, and the workspace with --data", args[0])
		}
		// An earlier backup of that name stays until this one is whole.
		file, err := os.CreateTemp(filepath.Dir(args[0]), filepath.Base(args[0])+".unfinished-")
		if err != nil {
			return err
		}
		defer os.Remove(file.Name())
		folder, database := workspace()
		contents, err := store.Backup(command.Context(), folder, database, file)
		if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
			return err
		}
		if err := os.Rename(file.Name(), args[0]); err != nil {
			return err
		}
		if contents.Lost > 0 {
			printNotices(command, []string{fmt.Sprintf("the records name %d files that %s lacks, so the backup lacks them too", contents.Lost, folder)})
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "Saved %s, to %s\n", describeContents(contents), args[0])
		return err
	}
	return command
}
