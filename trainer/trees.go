package trainer

import (
	"context"
	"slices"
	"time"

	"podium/kernels"
	"podium/kernels/forest"
	"podium/trainer/boost"
	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/model"
)

// growTrees boosts a member for each seed.
func (f *fitting) growTrees(ctx context.Context) error {
	rows, target := f.split.Train, f.target
	if len(rows) < f.Table.Rows {
		rows = slices.Concat(rows, f.split.Valid)
		target = features.Pick(target, rows)
	}
	if err := f.checkBaseline(f.setting, &f.params, rows); err != nil {
		return err
	}
	input := boost.Input{
		Rows: len(rows), TrainRows: len(f.split.Train), Classes: len(f.Classes), Target: target,
		Weight: f.rowWeights(&f.params, f.setting, f.split.Train, rows), Baseline: metric.Pick(f.baseline, f.model.Outputs(), rows),
	}
	seeds := f.params.SeedCount
	for seed := range seeds {
		if err := f.growMember(ctx, input, seed); err != nil {
			return err
		}
	}
	f.fit.Trees = (f.fit.Trees + seeds/2) / seeds
	return nil
}

// growMember takes an input without its columns, which differ from seed to seed.
func (f *fitting) growMember(ctx context.Context, input boost.Input, seed int) error {
	start, p := time.Now(), f.params
	p.RandomSeed += seed
	encoder, columns := f.source.Learn(&features.Lesson{
		Columns: f.columns, Target: f.target, Classes: len(f.Classes), Train: f.split.Train, Valid: f.split.Valid,
		Combinable: f.constraints.combinable(), Params: &p, Threads: f.course.Threads,
	})
	f.constraints.apply(encoder, columns)
	input.Columns = columns
	f.fit.Seconds.Bin += time.Since(start).Seconds()

	watch := f.newWatch()
	result, err := f.course.boost(ctx, input, p, watch)
	if err != nil {
		return err
	}
	f.fit.Seconds.Transfer += result.Transfer.Seconds()
	f.fit.Seconds.Boost += result.Boost.Seconds()
	f.fit.Trees, f.fit.DeviceBytes = f.fit.Trees+result.Rounds, max(f.fit.DeviceBytes, result.DeviceBytes)

	member := model.Member{Encoder: encoder, Bias: result.Bias, Trees: result.Trees}
	if seed == 0 {
		f.fit.Curve, f.fit.Features = Curve{Name: p.LossFunction, Train: result.TrainLoss, Valid: watch.shown(result.ValidLoss)}, report(member)
		if watch != nil {
			f.fit.Curve.Name = watch.metric.Title
		}
	}
	f.addMember(member, f.validScores(member, columns))
	return nil
}

// validScores predicts the validation rows from their bins.
func (f *fitting) validScores(member model.Member, columns []kernels.Column) []float64 {
	if len(f.split.Valid) == 0 {
		return nil
	}
	start, valid, bins := time.Now(), make([]kernels.Column, len(columns)), make([]int, len(columns))
	for i, column := range columns {
		if column.Narrow != nil {
			column.Narrow = column.Narrow[len(f.split.Train):]
		} else {
			column.Wide = column.Wide[len(f.split.Train):]
		}
		valid[i], bins[i] = column, column.Bins
	}
	scores := forest.Compile(member.Trees, bins, len(member.Bias)).Predict(valid, len(f.split.Valid), member.Bias, f.course.Threads)
	f.fit.Seconds.Predict += time.Since(start).Seconds()
	return scores
}

func report(member model.Member) []FeatureReport {
	gains, total := member.Gains(), 0.0
	for _, gain := range gains {
		total += gain
	}
	reports := make([]FeatureReport, len(gains))
	for i, feature := range member.Encoder.Features {
		reports[i] = FeatureReport{Name: feature.Name, Kind: feature.Kind, Bins: feature.Bins, Borders: feature.Borders}
		if total > 0 {
			reports[i].Importance = gains[i] / total
		}
	}
	return reports
}
