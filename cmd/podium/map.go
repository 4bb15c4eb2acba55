package main

import (
	"encoding/csv"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"podium/kernels/spring"
	"podium/trainer/insight"
	"podium/trainer/lab"
	"podium/trainer/table"
)

type mapping struct {
	algorithmFlags
	settings  spring.Options
	distances *table.Distances
	laid      *spring.Map
}

func newMapCommand() *cobra.Command {
	var m mapping
	command := &cobra.Command{
		Use:   "map DISTANCES",
		Short: "Place points on a plane from their distances",
		Long: fmt.Sprintf("Place points on a plane from their distances, and write name, x and y.\n\n"+
			"DISTANCES is a square table whose first row and column hold the names, of at most %d points.\n"+
			"Either triangle may be left empty.", spring.MaxPoints),
		Example: "  podium map cities.csv --out places.csv",
		Args:    exactly("DISTANCES"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := checkStarts(m.settings.Starts); err != nil {
				return err
			}
			return m.run(command, args[0], &m)
		},
	}
	command.Flags().IntVar(&m.settings.Starts, "starts", 0, "layouts to relax, of which the best is kept (default 4)")
	command.Flags().Uint64Var(&m.settings.Seed, "seed", 0, "the seed of the starts")
	m.add(command)
	return command
}

func (m *mapping) read(path string) (_ lab.Work, notices []string, err error) {
	if m.distances, err = table.ReadDistances(path, spring.MaxPoints, table.Options{Threads: m.threads}); err != nil {
		return nil, nil, err
	}
	return insight.MapEffort(len(m.distances.Names)), m.distances.Notices, nil
}

func (m *mapping) work(command *cobra.Command, w *insight.Work) (err error) {
	if m.laid, err = w.Map(command.Context(), len(m.distances.Names), m.distances.Values, m.settings); err == nil && !m.asJSON {
		command.PrintErrf("%d points, stress %.4f (0 is a perfect map)\n", len(m.distances.Names), m.laid.Stress)
	}
	return err
}

func (m *mapping) writeCSV(w io.Writer) error {
	records := [][]string{{"name", "x", "y"}}
	for i, name := range m.distances.Names {
		records = append(records, []string{table.SpreadsheetText(name), table.FormatNumber(m.laid.X[i]), table.FormatNumber(m.laid.Y[i])})
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (m *mapping) report(timing insight.Timing) any {
	type point struct {
		Name string  `json:"name"`
		X    float64 `json:"x"`
		Y    float64 `json:"y"`
	}
	var points []point
	for i, name := range m.distances.Names {
		points = append(points, point{name, m.laid.X[i], m.laid.Y[i]})
	}
	return struct {
		insight.Timing
		Stress float64 `json:"stress"`
		Energy float64 `json:"energy"`
		Points []point `json:"points"`
	}{timing, m.laid.Stress, m.laid.Energy, points}
}
