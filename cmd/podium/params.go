package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"podium/trainer/params"
)

func newParamsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "params [NAME]",
		Short:   "List the training parameters, or explain one",
		Long:    "List the parameters that --set takes, with the peers' names for them. NAME may be a peer's too.",
		Example: "  podium params\n  podium params num_leaves",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return params.WriteList(command.OutOrStdout())
			}
			description, err := params.Describe(args[0])
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(command.OutOrStdout(), description)
			return err
		},
	}
}
