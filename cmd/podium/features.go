package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"podium/server/api"
)

func newFeaturesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "features NAME",
		Short:   "Search for features that improve a competition's run, and print them as a recipe",
		Example: "  podium features titanic --out found.recipe\n  podium run titanic --recipe found.recipe --wait",
		Args:    exactly("NAME"),
	}
	var request api.NewFeatureSearch
	flags := command.Flags()
	flags.StringVar(&request.FoldScheme, "fold-scheme", "", "a fold scheme's name (default the competition's first)")
	flags.StringVar(&request.Device, "device", "", "cpu, gpu, gpu:N or auto (default auto)")
	settings := settingsFlags(command, "a parameter of the run to improve, as NAME=VALUE or a pasted dictionary")
	out := flags.String("out", "", "the file for the recipe (default standard output)")
	asJSON := flags.Bool("json", false, "print the recipe and its scores as a JSON object")
	server := serverFlag(command)
	command.MarkFlagsMutuallyExclusive("out", "json")

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if request.Params, err = settings(); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Dir(*out)); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		competition, err := server().CompetitionNamed(command.Context(), args[0])
		if err != nil {
			return err
		}
		const steps = 1000
		bar := newProgressBar("searching", steps)
		found, err := server().SearchFeatures(command.Context(), competition.ID, request, func(done float64) { _ = bar.Set(int(steps * done)) })
		_ = bar.Finish()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(command, found)
		case len(found.Features) == 0:
			command.PrintErrf("None of %d candidates gains on folds that did not choose it, so the recipe is empty.\n", found.Tried)
		default:
			command.PrintErrf("Kept %d of %d candidates. On folds that did not choose them, %s goes from %.6g to %.6g.\n",
				len(found.Features), found.Tried, found.Metric, found.Before, found.After)
		}
		return writeResult(command, *out, func(w io.Writer) error {
			_, err := io.WriteString(w, found.Recipe)
			return err
		})
	}
	return command
}
