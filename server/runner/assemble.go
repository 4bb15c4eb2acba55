package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"podium/kernels"
	"podium/server/api"
	"podium/store"
	"podium/trainer"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/table"
)

// assemble turns a run's fits into its score, model and predictions.
func (j *job) assemble(ctx context.Context) (*product, error) {
	start := time.Now()
	in, err := j.load(ctx, true)
	if err != nil {
		return nil, err
	}
	fits, err := j.fetchFits(ctx)
	if err != nil {
		return nil, err
	}
	all, outOfFold, err := in.dataset.Combine(in.splits, fits)
	if err != nil {
		return nil, err
	}
	all.Model.Plan = j.Data.TestPlan
	results := Results{Data: j.Data, Train: in.dataset.Table, Test: in.test, Sample: in.sample, OutOfFold: outOfFold}
	made := &product{files: results.Files()}
	made.files[store.ModelFile] = all.Model.Save
	made.files[store.FeaturesFile] = asJSON(api.Features{Features: describeFeatures(all.Features), Columns: all.Model.Importance()})
	own := trainer.Seconds{Read: j.readSeconds, Total: time.Since(start).Seconds()}
	if in.test != nil {
		if results.OnTest, own.Predict, err = j.predict(ctx, all.Model, in.test); err != nil {
			return nil, fmt.Errorf("predicting test: %w", err)
		}
	}
	own.Total += own.Predict
	all.Seconds.Add(own, 1)
	j.summarize(&made.Delivery, all, fits[0])
	j.log = append(j.log, results.Score(&made.Outcome, &made.Report))
	return made, nil
}

// predict takes the device only for neighbours, where predicting is most of the work.
func (j *job) predict(ctx context.Context, m *model.Model, t *table.Table) (_ metric.Predictions, seconds float64, err error) {
	var device kernels.Device
	var threads int
	if m.UsesNeighbors() {
		seat, err := j.lanes.take(ctx, j.Data.Cells, j.Alone)
		if err != nil {
			return metric.Predictions{}, 0, err
		}
		defer seat.leave()
		device, threads = j.lanes.device, seat.threads
	}
	start := time.Now()
	predictions, err := m.PredictContext(ctx, device, t, threads)
	return predictions, time.Since(start).Seconds(), err
}

// summarize enters the combined fit's figures as the run's.
func (j *job) summarize(run *store.Delivery, all, first *trainer.Fit) {
	outcome, report := &run.Outcome, &run.Report
	outcome.Trees, outcome.Seconds = all.Trees, all.Seconds
	report.ResolvedParams, report.DeviceMemoryBytes = all.Params.Map(), all.DeviceBytes
	report.Notices, report.PeakMemoryBytes = j.Notices, j.measureMemory()
	for _, feature := range first.Features {
		outcome.Bins += feature.Bins
	}
	for _, notice := range all.Notices {
		if !slices.Contains(report.Notices, notice) {
			report.Notices, j.log = append(report.Notices, notice), append(j.log, notice)
		}
	}
	var fingerprints []string
	for _, fit := range j.Fits {
		fingerprints, report.PeakMemoryBytes = append(fingerprints, fit.Fingerprint), max(report.PeakMemoryBytes, fit.PeakMemoryBytes)
	}
	outcome.Fingerprint = model.CombineFingerprints(fingerprints)
}

// describeFeatures puts the most important first.
func describeFeatures(features []trainer.FeatureReport) (described []api.Feature) {
	for _, f := range features {
		described = append(described, api.Feature{Name: f.Name, Kind: f.Kind, Bins: f.Bins, Borders: withoutInfinities(f.Borders), Importance: f.Importance})
	}
	slices.SortStableFunc(described, func(a, b api.Feature) int { return cmp.Compare(b.Importance, a.Importance) })
	return described
}

// withoutInfinities returns values that JSON can hold.
func withoutInfinities(values []float64) (bounded []float64) {
	for _, value := range values {
		bounded = append(bounded, max(-math.MaxFloat64, min(value, math.MaxFloat64)))
	}
	return bounded
}

// explain summarises SHAP values on one thread, so as to take little from the runs that are training.
func (j *job) explain(ctx context.Context) (*product, error) {
	in, err := j.load(ctx, false)
	if err != nil {
		return nil, err
	}
	last := len(in.splits) - 1
	fit, err := j.fetchFit(ctx, j.Fits[last])
	if err != nil {
		return nil, err
	}
	summary, err := fit.Model.Summarize(in.dataset.Table.Take(in.splits[last].Valid), 1)
	return &product{files: map[string]func(io.Writer) error{store.SHAPFile: asJSON(summary)}}, err
}
