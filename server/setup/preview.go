package setup

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"

	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

const previewRows = 5

// WriteSubmission writes predictions for test in a competition's layout. The sample may be nil.
func WriteSubmission(w io.Writer, data store.Data, test, sample *table.Table, predictions metric.Predictions, thresholds []float64) error {
	content := submission.Content{Predictions: predictions, Thresholds: thresholds, IDs: test.Column(data.ID)}
	if sample != nil {
		content.Order = sample.Column(data.Layout.ID)
	}
	return submission.Write(w, data.Layout, content)
}

// preview writes the submission that predicts the target's average, which also proves that test and the sample agree.
func (r *reading) preview() error {
	if !slices.ContainsFunc(r.Survey.Columns, func(column store.Column) bool { return column.Role == "feature" }) {
		return refuse("no column is left to learn from; train and test need a column in common besides the id")
	}
	if r.test == nil {
		return nil
	}
	average := make([]float64, r.Data.Width())
	for i, value := range r.truth {
		if r.Data.Task == metric.Multiclass {
			average[int(value)] += 1 / float64(r.train.Rows)
		} else {
			average[i%len(average)] += value / float64(r.train.Rows)
		}
	}
	for i, value := range average {
		average[i] = math.Round(value*1e4) / 1e4
	}
	predictions := metric.Predictions{Width: len(average), Values: slices.Repeat(average, r.test.Rows)}

	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(WriteSubmission(writer, r.Data, r.test, r.sample, predictions, nil)) }()
	var rows [][]string
	for records := csv.NewReader(reader); len(rows) <= previewRows; {
		row, err := records.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Refusal{err}
		}
		rows = append(rows, row)
	}
	r.Survey.SubmissionPreview = store.Preview{Header: rows[0], Rows: rows[1:]}
	return nil
}
