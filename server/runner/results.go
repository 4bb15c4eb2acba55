package runner

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"

	"podium/server/setup"
	"podium/store"
	"podium/trainer"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/table"
)

// Results are what a finished run has, whatever its kind.
type Results struct {
	Data store.Data
	// Test is nil if it has no predictions, and Sample may be.
	Train, Test, Sample *table.Table
	OutOfFold           trainer.OutOfFold
	OnTest              metric.Predictions
}

// Files returns a way to write each file of predictions, by role.
func (r *Results) Files() map[string]func(io.Writer) error {
	files := map[string]func(io.Writer) error{store.OutOfFoldFile: func(w io.Writer) error {
		return r.write(w, setup.RowIDs(r.Train, r.Data).Take(r.OutOfFold.Rows), r.OutOfFold.Predictions)
	}}
	if r.Test != nil {
		files[store.TestFile] = func(w io.Writer) error { return r.write(w, r.Test.Column(r.Data.ID), r.OnTest) }
		files[store.SubmissionFile] = func(w io.Writer) error {
			return setup.WriteSubmission(w, r.Data, r.Test, r.Sample, r.OnTest, r.OutOfFold.Thresholds)
		}
	}
	return files
}

// write writes values or probabilities as podium predict does. The ids may be nil.
func (r *Results) write(w io.Writer, ids *table.Column, predictions metric.Predictions) error {
	return model.WritePredictions(w, model.Layout(r.Data.Targets, r.Data.Task, r.Data.Classes), ids, predictions)
}

// Score enters the scores in a run's outcome and report, and returns the last line of its log.
func (r *Results) Score(outcome *store.Outcome, report *store.Report) string {
	o := r.OutOfFold
	outcome.Score, outcome.Spread, report.Thresholds = finite(o.Score), finite(o.Spread), withoutInfinities(o.Thresholds)
	for _, score := range o.FoldScores {
		report.FoldScores = append(report.FoldScores, finite(score))
	}
	for i := 0; i < len(o.TargetScores) && len(o.TargetScores) > 1; i++ {
		report.TargetScores = append(report.TargetScores, store.TargetScore{Target: r.Data.Targets[i], Score: finite(o.TargetScores[i])})
	}
	return fmt.Sprintf("Finished: %s %.6g ± %.2g on %d out-of-fold rows.", r.Data.Metric, o.Score, o.Spread, len(o.Rows))
}

// Fingerprint is that of a run without a model: the hash of its predictions.
func (r *Results) Fingerprint() string {
	digest := sha256.New()
	for _, values := range [][]float64{r.OutOfFold.Predictions.Values, r.OnTest.Values} {
		_ = binary.Write(digest, binary.LittleEndian, values) // A hash takes everything.
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
