package main

import (
	"encoding/json"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// newProgressBar draws on standard error when that is a terminal, and is silent otherwise.
// Finish clears it. It is safe for concurrent use.
func newProgressBar(description string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, append([]progressbar.Option{
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(100 * time.Millisecond),
		progressbar.OptionClearOnFinish(),
	}, options...)...)
}

// printJSON writes the result of a command's --json flag.
func printJSON(command *cobra.Command, result any) error {
	encoder := json.NewEncoder(command.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

func printNotices(command *cobra.Command, notices []string) {
	for _, notice := range notices {
		command.PrintErrln("note:", notice)
	}
}
