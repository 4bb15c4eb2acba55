package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"podium/server/api"
	"podium/store"
	"podium/trainer"
	"podium/trainer/metric"
	"podium/trainer/model"
)

// assemble turns a run's fits into its score, model and predictions.
func (j *job) assemble(ctx context.Context) (*product, error) {
	start := time.Now()
	in, err := j.load(ctx, true)
	if err != nil {
		return nil, err
	}
	outputs, models := make([]*fitOutput, len(j.Fits)), make([]*model.Model, len(j.Fits))
	for i, fit := range j.Fits {
		if outputs[i], models[i], err = j.fetchFit(ctx, fit); err != nil {
			return nil, err
		}
	}
	folds := len(in.splits)
	var valid []metric.Predictions
	for _, output := range outputs[:folds] {
		valid = append(valid, output.Valid)
	}
	outOfFold, err := in.dataset.OutOfFold(in.splits, valid)
	if err != nil {
		return nil, err
	}
	final := model.Average(models[:folds]...)
	if refitted := len(models) > folds; refitted {
		final = models[folds]
	}
	final.Thresholds = outOfFold.Thresholds

	results := Results{Data: j.Data, Train: in.dataset.Table, Test: in.test, Sample: in.sample, OutOfFold: outOfFold}
	made := &product{files: results.Files()}
	made.files[store.ModelFile] = final.Save
	made.files[store.FeaturesFile] = asJSON(api.Features{Features: mergeFeatures(outputs[:folds]), Columns: final.Importance()})
	if err := j.summarize(&made.Delivery, outputs, folds); err != nil {
		return nil, err
	}
	own := trainer.Seconds{Read: j.readSeconds}
	if in.test != nil {
		predictStart := time.Now()
		if results.OnTest, err = final.Predict(in.test, 0); err != nil {
			return nil, fmt.Errorf("predicting test: %w", err)
		}
		own.Predict = time.Since(predictStart).Seconds()
	}
	own.Total = time.Since(start).Seconds()
	made.Outcome.Seconds.Add(own, 1)
	j.log = append(j.log, results.Score(&made.Outcome, &made.Report))
	return made, nil
}

// summarize adds the fits' figures up to the run's.
func (j *job) summarize(run *store.Delivery, outputs []*fitOutput, folds int) error {
	outcome, report := &run.Outcome, &run.Report
	report.Notices, report.PeakMemoryBytes = j.Notices, j.measureMemory()
	trees := 0
	for _, fit := range j.Fits[:folds] {
		trees += fit.Trees
	}
	outcome.Trees = int(math.Round(float64(trees) / float64(folds)))
	for _, feature := range outputs[0].Features {
		outcome.Bins += feature.Bins
	}
	var fingerprints []string
	for i, fit := range j.Fits {
		fingerprints = append(fingerprints, fit.Fingerprint)
		outcome.Seconds.Add(fit.Seconds, 1)
		report.PeakMemoryBytes = max(report.PeakMemoryBytes, fit.PeakMemoryBytes)
		report.DeviceMemoryBytes = max(report.DeviceMemoryBytes, fit.DeviceMemoryBytes)
		for _, notice := range outputs[i].Notices {
			if !slices.Contains(report.Notices, notice) {
				report.Notices, j.log = append(report.Notices, notice), append(j.log, notice)
			}
		}
	}
	outcome.Fingerprint = model.CombineFingerprints(fingerprints)
	return json.Unmarshal(outputs[0].Params, &report.ResolvedParams)
}

// mergeFeatures lists the features of all folds, which may have combined different categories.
func mergeFeatures(folds []*fitOutput) []api.Feature {
	var merged []api.Feature
	positions := map[string]int{}
	for _, fold := range folds {
		for _, feature := range fold.Features {
			if _, seen := positions[feature.Name]; !seen {
				positions[feature.Name] = len(merged)
				merged = append(merged, api.Feature{Name: feature.Name, Kind: feature.Kind, Bins: feature.Bins, Borders: withoutInfinities(feature.Borders)})
			}
			merged[positions[feature.Name]].Importance += feature.Importance / float64(len(folds))
		}
	}
	slices.SortStableFunc(merged, func(a, b api.Feature) int { return cmp.Compare(b.Importance, a.Importance) })
	return merged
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
	_, fitted, err := j.fetchFit(ctx, j.Fits[last])
	if err != nil {
		return nil, err
	}
	summary, err := fitted.Summarize(in.dataset.Table.Take(in.splits[last].Valid), 1)
	return &product{files: map[string]func(io.Writer) error{store.SHAPFile: asJSON(summary)}}, err
}
