package main

import (
	"bytes"
	"io"

	"github.com/spf13/cobra"

	"podium/trainer/model"
)

func newExportCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:     "export MODEL",
		Short:   "Write a model in LightGBM's text format",
		Long:    "Write a model with numeric features as a file from which LightGBM gives the same predictions and SHAP values.",
		Example: "  podium export model.podium --out model.txt",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			m, err := model.Open(args[0])
			if err != nil {
				return err
			}
			var text bytes.Buffer
			if err := m.ExportLightGBM(&text); err != nil {
				return err
			}
			return writeResult(command, out, func(w io.Writer) error {
				_, err := text.WriteTo(w)
				return err
			})
		},
	}
	command.Flags().StringVar(&out, "out", "", "the `file` to write (default standard output)")
	return command
}
