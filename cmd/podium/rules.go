package main

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"podium/trainer/insight"
	"podium/trainer/lab"
	"podium/trainer/table"
)

type mining struct {
	algorithmFlags
	settings insight.RuleSettings
	baskets  *table.Baskets
	found    *insight.Associations
}

func newRulesCommand() *cobra.Command {
	var m mining
	command := &cobra.Command{
		Use:   "rules BASKETS --support SHARE",
		Short: "Find frequent item sets and rules in a file of baskets",
		Long: "Find frequent item sets, and the rules among them with their support, confidence and lift.\n\n" +
			"BASKETS has a basket a line. Its items are separated by commas, semicolons, tabs or bars, or else by spaces.",
		Example: "  podium rules groceries.txt --support 0.01 --confidence 0.4",
		Args:    exactly("BASKETS"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := m.settings.Check(); err != nil {
				return err
			}
			return m.run(command, args[0], &m)
		},
	}
	flags := command.Flags()
	flags.Float64Var(&m.settings.Support, "support", 0, "the least share of the baskets that hold a set, such as 0.01")
	flags.Float64Var(&m.settings.Confidence, "confidence", 0.5, "the least confidence of a rule")
	flags.IntVar(&m.settings.MaxLength, "max-length", 0, "the most items in a set (default any number)")
	flags.BoolVar(&m.settings.SetsOnly, "sets-only", false, "find no rules")
	m.add(command)
	_ = command.MarkFlagRequired("support")
	return command
}

func (m *mining) read(path string) (_ lab.Work, notices []string, err error) {
	if m.baskets, err = table.ReadBaskets(path, table.Options{Threads: m.threads}); err != nil {
		return nil, nil, err
	}
	return insight.RulesEffort(m.baskets, m.settings.Support), m.baskets.Notices, nil
}

func (m *mining) work(command *cobra.Command, w *insight.Work) (err error) {
	if m.found, err = w.Associate(command.Context(), m.baskets, m.settings); err == nil && !m.asJSON {
		command.PrintErrf("%d baskets of %d items: %d item sets and %d rules\n", m.found.Baskets, len(m.baskets.Items), len(m.found.Sets), len(m.found.Rules))
	}
	return err
}

// writeCSV writes the item sets, which leave a rule's columns empty, and then the rules.
func (m *mining) writeCSV(w io.Writer) error {
	set := func(items []string) string { return "{" + strings.Join(items, ", ") + "}" }
	number := table.FormatNumber
	// A csv.Writer keeps its first error for Error.
	records := csv.NewWriter(w)
	_ = records.Write([]string{"items", "then", "count", "support", "confidence", "lift"})
	for _, s := range m.found.Sets {
		_ = records.Write([]string{set(s.Items), "", strconv.Itoa(s.Count), number(s.Support), "", ""})
	}
	for _, r := range m.found.Rules {
		_ = records.Write([]string{set(r.If), set(r.Then), strconv.Itoa(r.Count), number(r.Support), number(r.Confidence), number(r.Lift)})
	}
	records.Flush()
	return records.Error()
}

func (m *mining) report(timing insight.Timing) any {
	return struct {
		insight.Timing
		*insight.Associations
	}{timing, m.found}
}
