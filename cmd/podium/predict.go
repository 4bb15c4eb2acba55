package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"podium/trainer/model"
	"podium/trainer/table"
)

type predictFlags struct {
	out, device string
	shap        bool
	threads     int
	with        []string
	runs        map[string]string
}

func newPredictCommand() *cobra.Command {
	var flags predictFlags
	command := &cobra.Command{
		Use:   "predict MODEL TABLE",
		Short: "Predict a table's rows with a saved model",
		Long: `Predict a table's rows with a saved model, matching columns by name.

The result is CSV: the id column if the model has one, then the predicted value, the probability
of the class that sorts last, or for multiclass the probability of each class. With several targets
there is a column for each.

TABLE is the raw file: the model makes its recipe's columns, and joins the side tables that it was
trained with, which it looks for beside TABLE.`,
		Example: "  podium predict model.podium test.csv --out submission.csv",
		Args:    exactly("MODEL", "TABLE"),
		RunE: func(command *cobra.Command, args []string) error {
			return flags.run(command, args[0], args[1])
		},
	}
	command.Flags().StringVar(&flags.out, "out", "", "the `file` to write (default standard output)")
	command.Flags().BoolVar(&flags.shap, "shap", false, "write each column's SHAP value instead of predictions")
	command.Flags().StringVar(&flags.device, "device", "cpu", "cpu, gpu or gpu:N; starting a GPU pays only for millions of rows")
	command.Flags().IntVar(&flags.threads, "threads", 0, "the most threads to use (default all cores)")
	command.Flags().StringArrayVar(&flags.with, "with", nil, "a side table that lies elsewhere, as FILE or as NAME=FILE")
	command.Flags().StringToStringVar(&flags.runs, "run", nil, "the predictions for TABLE of a run that the model learned from, as ID=FILE")
	return command
}

func (f predictFlags) run(command *cobra.Command, modelPath, tablePath string) error {
	device, err := openDevice(command, f.device, f.threads)
	if device == nil {
		return err
	}
	defer device.Close()
	m, err := model.Open(modelPath)
	if err != nil {
		return err
	}
	read := slices.Collect(maps.Values(f.runs))
	side := func(name string) (string, error) {
		path, err := f.sideTable(name, filepath.Dir(tablePath))
		read = append(read, path)
		return path, err
	}
	t, err := m.Read(tablePath, f.threads, model.Files{Side: side, Run: f.runPredictions})
	if err != nil {
		return err
	}
	printNotices(command, t.Notices)
	var ids *table.Column
	if m.ID != "" {
		if ids = t.Column(m.ID); ids == nil {
			command.PrintErrf("note: the table has no id column %q, so the result has none\n", m.ID)
		}
	}
	if f.shap {
		contributions, err := m.SHAP(t, f.threads)
		if err != nil {
			return err
		}
		return writeResult(command, f.out, func(w io.Writer) error { return contributions.WriteCSV(w, ids) }, read...)
	}
	predictions, err := m.PredictContext(command.Context(), device, t, f.threads)
	if err != nil {
		return err
	}
	return writeResult(command, f.out, func(w io.Writer) error { return model.WritePredictions(w, m.Layout(), ids, predictions) }, read...)
}

func (f predictFlags) sideTable(name, folder string) (string, error) {
	base := filepath.Base(name)
	for _, given := range f.with {
		if path, named := strings.CutPrefix(given, base+"="); named || filepath.Base(given) == base {
			return path, nil
		}
	}
	path := filepath.Join(folder, base)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the model needs the side table %s: put it beside the table, or add --with %[1]s=FILE", base)
	}
	return path, nil
}

func (f predictFlags) runPredictions(run int64) (string, error) {
	if path := f.runs[strconv.FormatInt(run, 10)]; path != "" {
		return path, nil
	}
	return "", fmt.Errorf("the model learned from the predictions of run %d, and needs them for this table too: "+
		"add --run %[1]d=FILE, with that run's test file or what podium predict gives from its model", run)
}

// writeResult writes to the file at path, or to standard output if path is empty.
// It refuses to write over a file that the command has read: one of its arguments, or of alsoRead.
func writeResult(command *cobra.Command, path string, write func(io.Writer) error, alsoRead ...string) error {
	if path == "" {
		return write(command.OutOrStdout())
	}
	existing, _ := os.Stat(path)
	for _, argument := range slices.Concat(command.Flags().Args(), alsoRead) {
		if input, err := os.Stat(argument); err == nil && os.SameFile(input, existing) {
			return fmt.Errorf("%s is this command's input: write the result to another file", path)
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
