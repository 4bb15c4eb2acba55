package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

func newScoreCommand() *cobra.Command {
	var metricName string
	command := &cobra.Command{
		Use:   "score SOLUTION SUBMISSION --metric NAME",
		Short: "Score a submission against a solution",
		Long: `Score a submission against a solution, and print the score alone.

Rows are matched by the first column, in any order. The submission may hold values,
probabilities or labels, as the metric wants. A Usage column is not a target.
Several targets are matched by name, and the score is the mean of theirs.`,
		Example: "  podium score solution.csv submission.csv --metric auc",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			m, err := metric.Lookup(metricName)
			if err != nil {
				return err
			}
			result, err := submission.Score(args[0], args[1], m)
			for _, notice := range result.Notices {
				fmt.Fprintln(command.ErrOrStderr(), "note:", notice)
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), table.FormatNumber(result.Score))
			return err
		},
	}
	command.Flags().StringVar(&metricName, "metric", "", "one of "+strings.Join(metric.Names(), ", ")+", or a formula")
	cobra.CheckErr(command.MarkFlagRequired("metric"))
	return command
}
