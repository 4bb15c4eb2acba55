package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"podium/trainer/model"
	"podium/trainer/submission"
	"podium/trainer/table"
)

type predictFlags struct {
	out, device string
	shap        bool
	threads     int
}

func newPredictCommand() *cobra.Command {
	var flags predictFlags
	command := &cobra.Command{
		Use:   "predict MODEL TABLE",
		Short: "Predict a table's rows with a saved model",
		Long: `Predict a table's rows with a saved model, matching columns by name.

The result is CSV: the id column if the model has one, then the predicted value, the probability
of the class that sorts last, or for multiclass the probability of each class.`,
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
	options := m.ReadOptions()
	options.Threads = f.threads
	t, err := table.Read(tablePath, options)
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
		return writeResult(command, f.out, func(w io.Writer) error { return contributions.WriteCSV(w, ids) })
	}
	predictions, err := m.PredictOn(device, t, f.threads)
	if err != nil {
		return err
	}
	layout := submission.Default(idName(ids), m.Target, m.Task, m.Classes)
	return writeResult(command, f.out, func(w io.Writer) error {
		return submission.Write(w, layout, submission.Content{IDs: ids, Predictions: predictions})
	})
}

func idName(ids *table.Column) string {
	if ids == nil {
		return ""
	}
	return ids.Name
}

// writeResult writes to the file at path, or to standard output if path is empty.
// It refuses to write over a file that the command has read.
func writeResult(command *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" {
		return write(command.OutOrStdout())
	}
	existing, _ := os.Stat(path)
	for _, argument := range command.Flags().Args() {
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
