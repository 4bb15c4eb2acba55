package server

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/store"
	"podium/trainer/table"
)

func (s *server) exportRuns(ctx context.Context, input *withBody[*api.RunExport]) (*huma.StreamResponse, error) {
	runs, err := s.store.Runs(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	if input.Body != nil && input.Body.Runs != nil {
		chosen := slices.Sorted(slices.Values(input.Body.Runs))
		runs = slices.DeleteFunc(runs, func(run *store.Run) bool {
			_, found := slices.BinarySearch(chosen, run.ID)
			return !found
		})
	}
	asked := map[string]any{}
	for _, run := range runs {
		if run.Logbook != nil {
			addLoggedMetrics(run)
		}
		maps.Copy(asked, run.Params)
	}
	parameters := slices.Sorted(maps.Keys(asked))
	records := [][]string{append([]string{
		"id", "name", "kind", "state", "metric", "score", "spread", "fold_scheme", "device", "seconds", "trees", "bins",
		"fingerprint", "created_at", "starred", "tags", "note", "error",
	}, parameters...)}
	// A client names its own parameters and metrics.
	for i, name := range records[0] {
		records[0][i] = table.SpreadsheetText(name)
	}
	for _, run := range runs {
		values := []any{
			run.ID, run.Name, run.Kind, string(run.State), run.Metric, run.Score, run.Spread, run.FoldScheme.Name, run.Device.ID,
			run.Seconds.Total, run.Trees, run.Bins, run.Fingerprint, run.CreatedAt.Format(time.RFC3339),
			run.Marks.Starred, strings.Join(run.Marks.Tags, " "), run.Marks.Note, run.Error,
		}
		for _, name := range parameters {
			values = append(values, run.Params[name])
		}
		record := make([]string, len(values))
		for i, value := range values {
			record[i] = spreadsheetCell(value)
		}
		records = append(records, record)
	}
	return streamCSV("runs.csv", func(w io.Writer) error {
		// Without a byte order mark, Excel takes UTF-8 for the system's old encoding.
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
		return csv.NewWriter(w).WriteAll(records)
	}), nil
}

// addLoggedMetrics puts a logged run's last and extreme values among its parameters, to be exported like them.
func addLoggedMetrics(run *store.Run) {
	for _, series := range run.Logbook.Series {
		name := "metrics." + series.Key
		if last := series.Bits.Float(); isFinite(last) {
			run.Params[name] = last
		}
		if series.Calls > 1 {
			run.Params[name+" (lowest)"], run.Params[name+" (highest)"] = series.Lowest, series.Highest
		}
	}
}

// spreadsheetCell writes anything but text as JSON does, and nothing for null.
func spreadsheetCell(value any) string {
	if text, isText := value.(string); isText {
		return table.SpreadsheetText(text)
	}
	encoded, _ := json.Marshal(value) // The store's values came from JSON or fit it.
	switch encoded[0] {
	case 'n':
		return ""
	case '[', '{':
		return table.SpreadsheetText(string(encoded))
	}
	return string(encoded)
}
