package runner

import (
	"context"
	"slices"

	"podium/store"
	"podium/trainer/blend"
	"podium/trainer/metric"
	"podium/trainer/recipe"
	"podium/trainer/table"
)

// adjust applies a formula to a run's predictions. Each fold is adjusted by itself, since the other folds' predictions
// come from models that have seen its targets.
func (j *job) adjust(ctx context.Context, in inputs, results *Results) (*store.Blend, error) {
	known := &table.Table{Rows: in.dataset.Table.Rows, Columns: slices.DeleteFunc(slices.Clone(in.dataset.Table.Columns), func(c *table.Column) bool {
		return slices.Contains(j.outcomes(), c.Name)
	})}
	adjustment, err := recipe.NewAdjustment(j.Blend.Formula, recipe.KindsOf(known))
	if err != nil {
		return nil, err
	}
	old, err := j.fetchPredictions(ctx, j.Files[store.MemberFile(0, store.OutOfFoldFile)])
	if err != nil {
		return nil, err
	}
	_, places := blend.Validated(in.splits)
	byFold := blend.ByFold(old, places)
	before, err := in.dataset.OutOfFold(in.splits, byFold)
	if err != nil {
		return nil, err
	}
	for fold, split := range in.splits {
		if byFold[fold], err = adjustment.Apply(ctx, known.Take(split.Valid), j.Data.Task, byFold[fold]); err != nil {
			return nil, err
		}
	}
	if results.OutOfFold, err = in.dataset.OutOfFold(in.splits, byFold); err != nil {
		return nil, err
	}
	if in.test != nil {
		var onTest metric.Predictions
		if onTest, err = j.fetchPredictions(ctx, j.Files[store.MemberFile(0, store.TestFile)]); err == nil {
			results.OnTest, err = adjustment.Apply(ctx, in.test, j.Data.Task, onTest)
		}
	}
	record := *j.Blend
	record.Members = slices.Clone(record.Members)
	record.Members[0].Score, record.Members[0].Weight = finite(before.Score), 1
	return &record, err
}
