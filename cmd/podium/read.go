package main

import (
	"github.com/spf13/cobra"

	"podium/server/reader"
)

func newReadCommand() *cobra.Command {
	return &cobra.Command{
		Use:    reader.Command,
		Short:  "Read uploaded tables for a server (podium serve starts this itself)",
		Args:   cobra.NoArgs,
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return reader.Serve() },
	}
}
