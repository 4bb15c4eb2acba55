package runner

import (
	"context"
	"slices"
	"time"

	"podium/store"
	"podium/trainer/blend"
	"podium/trainer/metric"
)

// blend makes a run's predictions from its members'.
func (j *job) blend(ctx context.Context) (*product, error) {
	start := time.Now()
	in, err := j.load(ctx, true)
	if err != nil {
		return nil, err
	}
	results, combine := Results{Data: j.Data, Train: in.dataset.Table, Test: in.test, Sample: in.sample}, j.weigh
	if j.Blend.Method == store.ByFormula {
		combine = j.adjust
	}
	record, err := combine(ctx, in, &results)
	if err != nil {
		return nil, err
	}

	made := &product{files: results.Files()}
	made.Report = store.Report{Blend: record, Notices: j.Notices, PeakMemoryBytes: j.measureMemory()}
	made.Outcome.Fingerprint = results.Fingerprint()
	made.Outcome.Seconds.Read, made.Outcome.Seconds.Total = j.readSeconds, time.Since(start).Seconds()
	j.log = append(j.log, results.Score(&made.Outcome, &made.Report))
	return made, nil
}

// weigh fits the members' weights.
func (j *job) weigh(ctx context.Context, in inputs, results *Results) (*store.Blend, error) {
	loader := func(role string) blend.Loader {
		return func(member int) (metric.Predictions, error) {
			return j.fetchPredictions(ctx, j.Files[store.MemberFile(member, role)])
		}
	}
	rows, places := blend.Validated(in.splits)
	problem := blend.Problem{
		Task: j.Data.Task, Metric: in.dataset.Metric, Truth: in.dataset.Truth(rows), Folds: places,
		Candidates: len(j.Blend.Members), Load: loader(store.OutOfFoldFile), Progress: j.advance,
	}
	fitted, err := blend.Fit(ctx, blend.Method(j.Blend.Method), problem)
	if err != nil {
		return nil, err
	}
	if results.OutOfFold, err = in.dataset.OutOfFold(in.splits, blend.ByFold(fitted.HeldOut, places)); err != nil {
		return nil, err
	}
	if in.test != nil {
		if results.OnTest, err = fitted.Predict(in.test.Rows, loader(store.TestFile)); err != nil {
			return nil, err
		}
	}
	return describeBlend(*j.Blend, fitted), nil
}

func describeBlend(record store.Blend, fitted *blend.Blend) *store.Blend {
	record.Intercept, record.FittedScore, record.Members = fitted.Weights.Intercept, finite(fitted.FittedScore), slices.Clone(record.Members)
	for i := range record.Members {
		member := &record.Members[i]
		member.Score, member.Weight = finite(fitted.Scores[i]), fitted.Weights.Of[i]
		for _, weights := range fitted.FoldWeights {
			member.FoldWeights = append(member.FoldWeights, weights.Of[i])
		}
	}
	return &record
}
