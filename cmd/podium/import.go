package main

import (
	"fmt"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"podium/server/client"
)

// importFlags each set a field of the upload.
var importFlags = []struct{ flag, field, usage string }{
	{"name", "name", "the competition's name (required)"},
	{"metric", "metric", "the competition's metric (default logloss or rmse)"},
	{"target", "target", "the column to predict (default inferred)"},
	{"id", "id_column", `the id column, or "" for none (default inferred)`},
	{"task", "task", "binary, multiclass or regression (default inferred)"},
	{"categorical", "categorical", "columns to read as categories, as A,B"},
	{"text", "text", "columns to read as text, as A,B"},
}

func newImportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "import DIR|ZIP --name NAME",
		Short:   "Make a competition from train, test and sample submission files",
		Example: "  podium import titanic.zip --name titanic --metric accuracy",
		Args:    exactly("DIR|ZIP"),
	}
	for _, f := range importFlags {
		command.Flags().String(f.flag, "", f.usage)
	}
	cobra.CheckErr(command.MarkFlagRequired("name"))
	server := serverFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		fields := map[string]string{}
		for _, f := range importFlags {
			if flag := command.Flags().Lookup(f.flag); flag.Changed {
				fields[f.field] = flag.Value.String()
			}
		}
		paths, size, err := client.FindTables(args[0])
		if err != nil {
			return err
		}
		bar := newProgressBar("uploading", size, progressbar.OptionShowBytes(true))
		c, err := server().Import(command.Context(), paths, fields, bar)
		_ = bar.Finish()
		if err != nil {
			return err
		}
		printNotices(command, c.Notices)
		_, err = fmt.Fprintf(command.OutOrStdout(), "Imported %q: %d train rows, %d test rows, %s target %q, metric %s\n",
			c.Name, c.TrainRows, c.TestRows, c.Task, c.Targets[0], c.Metric.Name)
		return err
	}
	return command
}
