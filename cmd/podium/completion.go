package main

import (
	"github.com/spf13/cobra"

	"podium/trainer/metric"
	"podium/trainer/params"
)

// flagValues lists what a flag takes, in whichever command has it.
var flagValues = map[string]cobra.CompletionFunc{
	"device": cobra.FixedCompletions([]string{"auto", "cpu", "gpu"}, cobra.ShellCompDirectiveNoFileComp),
	"task": cobra.FixedCompletions([]string{string(metric.Binary), string(metric.Multiclass), string(metric.Regression)},
		cobra.ShellCompDirectiveNoFileComp),
	"metric": func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, m := range metric.All() {
			names = append(names, cobra.CompletionWithDesc(m.Name, m.Title))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	},
	"set": func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, definition := range params.Table() {
			names = append(names, definition.Name+"=")
		}
		return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	},
}

func completeFlagValues(command *cobra.Command) {
	for name, complete := range flagValues {
		_ = command.RegisterFlagCompletionFunc(name, complete) // it fails for a command without that flag
	}
}
