package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
	"podium/trainer/join"
)

// importFlags each set a field of the upload.
var importFlags = []struct{ flag, field, usage string }{
	{"name", "name", "the competition's name (required)"},
	{"metric", "metric", "the competition's metric, by name or as a formula (default logloss or rmse)"},
	{"target", "target", "the column to predict, or several as A,B (default inferred)"},
	{"id", "id_column", `the id column, or "" for none (default inferred)`},
	{"task", "task", "binary, multiclass or regression (default inferred)"},
	{"categorical", "categorical", "columns to read as categories, as A,B"},
	{"text", "text", "columns to read as text, as A,B"},
}

// importSettings take NAME=VALUE, and may be repeated.
var importSettings = []struct{ flag, usage string }{
	{"role", "give a file a role, as `FILE=ROLE`: train, test, sample_submission, solution, labels, lookup, history, features, extra_rows or unused"},
	{"key", "join a file by columns, as `FILE=A,B`; store_id:id pairs train's name with the file's"},
	{"order", "order a history by one of its columns, as `FILE=COLUMN`; FILE= keeps the file's order"},
	{"before", "let each row see only the history before a time in train, as `FILE=COLUMN`; FILE= sets no limit"},
	{"rename", "give a column of test the name that it has in train, as `TEST=TRAIN`"},
}

func newImportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import DIR|ZIP|FILE... --name NAME",
		Short: "Make a competition from its files, or add to one",
		Long: `Make a competition from its files, as they were downloaded.

Each file's role is inferred, and labels, lookup tables and histories are joined.
With --update, the files and flags go to the competition that has the name.`,
		Example: `  podium import titanic.zip --name titanic --metric accuracy
  podium import my_features.parquet --name titanic --update`,
	}
	flags := command.Flags()
	for _, f := range importFlags {
		flags.String(f.flag, "", f.usage)
	}
	for _, f := range importSettings {
		flags.StringArray(f.flag, nil, f.usage)
	}
	update := flags.Bool("update", false, "add to or correct an existing competition; the files may be left out")
	asJSON := flags.Bool("json", false, "print the competition as JSON")
	cobra.CheckErr(command.MarkFlagRequired("name"))
	server := serverFlag(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		if len(paths) == 0 && !*update {
			return errors.New("import takes DIR|ZIP (see podium import --help)")
		}
		c, err := sendCompetition(command, server(), paths, *update)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if skipped := client.Skipped(path); len(skipped) > 0 {
				command.PrintErrf("note: Skipped, as only CSV and Parquet tables are read: %.300s\n", strings.Trim(fmt.Sprintf("%q", skipped), "[]"))
			}
		}
		if *asJSON {
			return printJSON(command, c)
		}
		return printImport(command, c)
	}
	return command
}

func sendCompetition(command *cobra.Command, server *client.Client, paths []string, update bool) (*api.CompetitionDetail, error) {
	fields, err := importFields(command)
	if err != nil {
		return nil, err
	}
	var tables []string
	var size int64
	for _, path := range paths {
		found, bytes, err := client.FindTables(path)
		if err != nil {
			return nil, err
		}
		tables, size = append(tables, found...), size+bytes
	}
	bar := newProgressBar("uploading", max(size, 1), progressbar.OptionShowBytes(true))
	defer func() { _ = bar.Finish() }()
	existing, err := server.CompetitionNamed(command.Context(), fields["name"])
	switch {
	case err == nil && (update || existing.Problem == store.NoData):
		return server.Update(command.Context(), existing.ID, tables, fields, bar)
	case update:
		return nil, err
	}
	return server.Import(command.Context(), tables, fields, bar)
}

// importFields turns the flags into the upload's fields.
func importFields(command *cobra.Command) (map[string]string, error) {
	fields, roles, renames, joins := map[string]string{}, map[string]string{}, map[string]string{}, map[string]store.Link{}
	for _, f := range importFlags {
		if flag := command.Flags().Lookup(f.flag); flag.Changed {
			fields[f.field] = flag.Value.String()
		}
	}
	for _, f := range importSettings {
		settings, _ := command.Flags().GetStringArray(f.flag) // it is one
		for _, setting := range settings {
			name, value, found := strings.Cut(setting, "=")
			if !found {
				return nil, fmt.Errorf("--%s takes %s, not %q", f.flag, strings.Split(f.usage, "`")[1], setting)
			}
			switch f.flag {
			case "role":
				roles[name] = value
			case "rename":
				renames[name] = value
			default:
				joins[name] = withJoinFlag(joins[name], f.flag, value)
			}
		}
	}
	for field, value := range map[string]any{"roles": roles, "renames": renames, "joins": joins} {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		fields[field] = string(encoded)
	}
	return fields, nil
}

func withJoinFlag(link store.Link, flag, value string) store.Link {
	switch flag {
	case "order":
		link.Order = &value
	case "before":
		link.Before = &value
	default:
		for key := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' }) {
			main, side, differ := strings.Cut(key, ":")
			if !differ {
				side = main
			}
			link.Keys = append(link.Keys, join.Key{Main: main, Side: side})
		}
	}
	return link
}

// printImport lists the files with their roles and the notices on standard error, and then the result.
func printImport(command *cobra.Command, c *api.CompetitionDetail) error {
	files, noted := tabwriter.NewWriter(command.ErrOrStderr(), 0, 0, 2, ' ', 0), map[string]bool{}
	for _, file := range c.Files {
		fmt.Fprintln(files, strings.TrimSpace(fmt.Sprintf("%s\t%-17s  %s", file.Name, file.Role, file.Survey.Note)))
		noted[file.Name+": "+file.Survey.Note] = true
	}
	if err := files.Flush(); err != nil {
		return err
	}
	for _, notice := range c.Notices {
		if !noted[notice] {
			printNotices(command, []string{notice})
		}
	}
	if near := c.NearMatches; len(near) > 0 {
		var renames []string
		for _, match := range near {
			renames = append(renames, fmt.Sprintf("--rename %q", match.Test+"="+match.Train))
		}
		command.PrintErrf("note: Train and test seem to spell some columns differently. To use them, click on the Data page, or run import --update with %s\n", strings.Join(renames, " "))
	}
	if c.Problem != "" {
		return fmt.Errorf("%q is updated, but cannot train yet: %s", c.Name, c.Problem)
	}
	targets := fmt.Sprintf("target %q", c.Targets[0])
	if len(c.Targets) > 1 {
		targets = fmt.Sprintf("targets %.200s", strings.Trim(fmt.Sprintf("%q", c.Targets), "[]"))
	}
	if c.Version > 1 {
		targets += fmt.Sprintf(", data version %d", c.Version)
	}
	_, err := fmt.Fprintf(command.OutOrStdout(), "Imported %q: %d train rows, %d test rows, %s %s, metric %s\n",
		c.Name, c.TrainRows, c.TestRows, c.Task, targets, c.Metric.Name)
	return err
}
