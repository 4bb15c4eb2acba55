package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"podium/server/api"
	"podium/store"
)

func newRunsCommand() *cobra.Command {
	command := &cobra.Command{Use: "runs NAME", Short: "List a competition's runs, newest first", Args: exactly("NAME")}
	asJSON := command.Flags().Bool("json", false, "print a JSON array")
	server := serverFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		competition, err := server().CompetitionNamed(command.Context(), args[0])
		if err != nil {
			return err
		}
		runs, err := server().Runs(command.Context(), competition.ID)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(command, runs)
		}
		return printRuns(command, runs)
	}
	return command
}

func printRuns(command *cobra.Command, runs []api.Run) error {
	out := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "ID\tSTATE\tDEVICE\tSCORE\tTREES\tSECONDS\tFINGERPRINT\tPARAMETERS")
	for _, run := range runs {
		state, score, results := string(run.State), "-", "-\t-\t-"
		switch {
		case run.Logged != nil && run.Logged.Silent:
			state = "silent"
		case run.Logged == nil && run.State == store.Running:
			state += fmt.Sprintf(" %.0f%%", 100*run.Progress)
		}
		if run.Score != nil {
			score = fmt.Sprintf("%s %.6g", run.Metric, *run.Score)
		}
		if run.Spread != nil {
			score += fmt.Sprintf(" ± %.3g", *run.Spread)
		}
		if run.State == store.Finished && run.Fingerprint != "" {
			results = fmt.Sprintf("%d\t%.2f\t%.12s", run.Trees, run.Seconds.Total, run.Fingerprint)
		}
		source := run.Device
		if run.Kind != store.TrainedRun {
			source = run.Kind
		}
		var settings []string
		for _, name := range slices.Sorted(maps.Keys(run.Params)) {
			value, err := json.Marshal(run.Params[name])
			if err != nil {
				return err
			}
			settings = append(settings, name+"="+string(value))
		}
		fmt.Fprintf(out, "%d\t%s\t%s\t%s\t%s\t%s\n", run.ID, state, source, score, results, strings.Join(settings, " "))
	}
	return out.Flush()
}
