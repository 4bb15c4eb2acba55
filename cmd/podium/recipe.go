package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/trainer/recipe"
	"podium/trainer/table"
)

type recipeFlags struct {
	target, id, on, out string
	kinds               kindFlags
}

func newRecipeCommand() *cobra.Command {
	var flags recipeFlags
	command := &cobra.Command{
		Use:   "recipe RECIPE TRAIN",
		Short: "Write the columns that a recipe makes, as CSV",
		Long: `Write the columns that a recipe makes, as CSV.

The recipe learns from all of TRAIN, where no row's value depends on its own target. To cross-validate,
give the recipe to podium train or podium run instead, which fit it inside each fold.`,
		Example: "  podium recipe ideas.recipe train.csv --target price --on test.csv",
		Args:    exactly("RECIPE", "TRAIN"),
		RunE:    func(command *cobra.Command, args []string) error { return flags.run(command, args[0], args[1]) },
	}
	command.Flags().StringVar(&flags.target, "target", "", "the target's `column`")
	command.Flags().StringVar(&flags.id, "id", "", "a `column` to copy to the result")
	command.Flags().StringVar(&flags.on, "on", "", "make the columns for this `file`'s rows, as podium predict would, and not for TRAIN's")
	command.Flags().StringVar(&flags.out, "out", "", "the `file` to write (default standard output)")
	flags.kinds = addKindFlags(command.Flags())
	cobra.CheckErr(command.MarkFlagRequired("target"))
	return command
}

func (f recipeFlags) run(command *cobra.Command, recipePath, trainPath string) error {
	text, err := readRecipe(recipePath)
	if err != nil {
		return err
	}
	parsed, err := recipe.Parse(text)
	if err != nil {
		return fmt.Errorf("%s, %w", recipePath, err)
	}
	train, err := f.kinds.read(trainPath, f.id, 0)
	if err != nil {
		return err
	}
	printNotices(command, train.Notices)
	if train.Column(f.target) == nil {
		return fmt.Errorf("%s has no column %q for the target", trainPath, f.target)
	}
	rows := train
	if f.on != "" {
		if rows, err = table.Read(f.on, table.Options{Kinds: train.Kinds(), Verbatim: []string{f.id}}); err != nil {
			return err
		}
		printNotices(command, rows.Notices)
	}
	made, err := parsed.Make(command.Context(), train, train.Column(f.target).Name, rows)
	if err != nil {
		return fmt.Errorf("%s, %w", recipePath, err)
	}
	if f.id != "" {
		if rows.Column(f.id) == nil {
			return fmt.Errorf("there is no column %q for the id", f.id)
		}
		made.Columns = append([]*table.Column{rows.Column(f.id)}, made.Columns...)
	}
	return writeResult(command, f.out, func(w io.Writer) error { return writeTable(w, made, rows.Column(f.id)) }, f.on)
}

// writeTable keeps the bytes of the ids, which may be nil.
func writeTable(w io.Writer, t *table.Table, ids *table.Column) error {
	records, record := csv.NewWriter(w), t.Names()
	err := records.Write(record)
	for row := 0; row < t.Rows && err == nil; row++ {
		for i, column := range t.Columns {
			if record[i] = column.String(row); column != ids && column.Codes != nil {
				record[i] = table.SpreadsheetText(record[i])
			}
		}
		// Readers skip an empty line.
		if len(record) == 1 && record[0] == "" {
			record[0] = "NA"
		}
		err = records.Write(record)
	}
	records.Flush()
	return records.Error()
}

// readRecipe takes a file as any editor saves it.
func readRecipe(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
