package runner

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"os"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// fetchPredictions reads a run's oof or test file. Its rows are the validated rows of train, or those of test, in order.
func (j *job) fetchPredictions(ctx context.Context, hash string) (metric.Predictions, error) {
	predictions := metric.Predictions{Width: j.Data.Width()}
	path, err := j.server.Fetch(ctx, hash)
	if err != nil {
		return predictions, err
	}
	file, err := os.Open(path)
	if err != nil {
		return predictions, err
	}
	defer file.Close()
	records := csv.NewReader(file)
	records.ReuseRecord = true
	for header := true; ; header = false {
		record, err := records.Read()
		switch {
		case errors.Is(err, io.EOF):
			return predictions, nil
		case err != nil:
			return predictions, err
		case !header:
			for _, cell := range record[len(record)-predictions.Width:] {
				predictions.Values = append(predictions.Values, table.ParseNumber(cell))
			}
		}
	}
}
