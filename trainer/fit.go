package trainer

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"podium/kernels"
	"podium/kernels/forest"
	"podium/trainer/boost"
	"podium/trainer/features"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/params"
)

// Options say where and how to fit.
type Options struct {
	Device kernels.Device
	Params params.Params
	// Threads are for the work around the device. Not positive means all.
	Threads  int
	Progress func(Progress)
}

var links = map[string]model.Link{
	params.Logloss: model.Logistic, params.MultiClass: model.Softmax,
	params.Poisson: model.Exponential, params.Tweedie: model.Exponential,
}

// A fitting is one call of Fit.
type fitting struct {
	*Dataset
	*setting
	Options
	split folds.Split
	// input lacks the columns, which differ from seed to seed.
	input boost.Input
	fit   Fit
	// raw sums the validation rows' raw scores over the seeds.
	raw []float64
}

// Fit trains on a split's training rows, and stops early on its validation rows if it has any.
func (d *Dataset) Fit(ctx context.Context, split folds.Split, options Options) (*Fit, error) {
	start := time.Now()
	s, err := d.newSetting(options.Params)
	if err != nil {
		return nil, err
	}
	f := &fitting{Dataset: d, setting: s, Options: options, split: split}
	f.fit.Notices = slices.Concat(options.Params.Notices(), d.idleParams(options.Params, len(split.Valid) > 0))
	f.Params = d.resolve(options.Params, len(split.Valid) > 0)
	f.fit.Params, f.fit.Model = f.Params, f.newModel()
	if err := f.chooseRows(); err != nil {
		return nil, err
	}
	for seed := range f.Params.SeedCount {
		if err := f.addMember(ctx, seed); err != nil {
			return nil, err
		}
	}
	f.fit.Trees = (f.fit.Trees + f.Params.SeedCount/2) / f.Params.SeedCount
	f.score()
	f.fit.Seconds.Total = time.Since(start).Seconds()
	return &f.fit, nil
}

// Refit trains on all rows, for as many rounds as the folds kept and a tenth more for the extra rows.
func (d *Dataset) Refit(ctx context.Context, resolved params.Params, foldTrees []int, options Options) (*Fit, error) {
	total := 0
	for _, trees := range foldTrees {
		total += trees
	}
	options.Params = resolved
	if resolved.EarlyStoppingRounds > 0 {
		options.Params.Iterations = max(total*11/10/len(foldTrees), 1)
	}
	options.Params.EarlyStoppingRounds, options.Params.EvalMetric = 0, ""
	all, err := folds.Holdout(0, 0, d.Task, d.Target)
	if err != nil {
		return nil, err
	}
	return d.Fit(ctx, all, options)
}

// idleParams names the settings that this fit gives nothing to act on.
func (d *Dataset) idleParams(p params.Params, validates bool) (notices []string) {
	if !validates && (p.EarlyStoppingRounds > 0 || p.EvalMetric != "") {
		notices = append(notices, "no rows are held out, so nothing stops early")
	}
	if p.MultiStrategy == params.OneOutputPerTree && d.Task != metric.Multiclass && p.LossFunction != params.MultiClass {
		notices = append(notices, "multi_strategy changes nothing: the model has one output")
	}
	if d.resolveLoss(&p); p.LeafEstimationIterations > 1 && slices.Contains([]string{params.RMSE, params.MAE, params.Quantile}, p.LossFunction) {
		notices = append(notices, fmt.Sprintf("leaf_estimation_iterations changes nothing: one step is exact for %s", p.LossFunction))
	}
	return notices
}

func (f *fitting) newModel() *model.Model {
	m := &model.Model{
		Task: f.Task, Target: f.Dataset.target, ID: f.id, Classes: f.Classes, Columns: f.columns,
		Link: model.Identity, Log1p: f.Params.TargetTransform == params.Log1p,
	}
	if link, ok := links[f.Params.LossFunction]; ok {
		m.Link = link
	}
	if f.baseline != nil {
		m.Baseline = f.Table.Column(f.Params.BaselineColumn).Name
	}
	return m
}

// chooseRows drops the training rows without weight, which must not shape any feature either.
func (f *fitting) chooseRows() error {
	if f.weights != nil {
		f.split.Train = slices.DeleteFunc(slices.Clone(f.split.Train), func(row int32) bool { return f.weights[row] == 0 })
		if len(f.split.Train) == 0 {
			return fmt.Errorf("weight_column %q is 0 in every training row", f.Params.WeightColumn)
		}
	}
	rows, target := f.split.Train, f.setting.target
	if len(rows) < f.Table.Rows {
		rows = slices.Concat(rows, f.split.Valid)
		target = pick(target, rows)
	}
	f.input = boost.Input{
		Rows: len(rows), TrainRows: len(f.split.Train), Classes: len(f.Classes),
		Target: target, Weight: f.rowWeights(&f.Params, f.setting, f.split.Train, rows), Baseline: pick(f.baseline, rows),
	}
	return nil
}

func (f *fitting) addMember(ctx context.Context, seed int) error {
	start, p, input := time.Now(), f.Params, f.input
	p.RandomSeed += seed
	encoder, columns := f.source.Learn(&features.Lesson{
		Columns: f.columns, Target: f.setting.target, Classes: len(f.Classes), Train: f.split.Train, Valid: f.split.Valid,
		Combinable: f.constraints.combinable(), Params: &p, Threads: f.Threads,
	})
	f.constraints.apply(encoder, columns)
	input.Columns = columns
	f.fit.Seconds.Bin += time.Since(start).Seconds()

	options, watch := boost.Options{Params: p}, f.newWatch()
	if watch != nil {
		options.Evaluate = watch.evaluate
	}
	if f.Progress != nil {
		options.Progress = func(rounds int, train, valid []float64) {
			f.Progress(Progress{Trees: seed*p.Iterations + rounds, MaxTrees: p.SeedCount * p.Iterations, Train: train, Valid: watch.curveOr(valid)})
		}
	}
	result, err := boost.Train(ctx, f.Device, input, options)
	if err != nil {
		return err
	}
	f.fit.Seconds.Transfer += result.Transfer.Seconds()
	f.fit.Seconds.Boost += result.Boost.Seconds()
	f.fit.Trees, f.fit.DeviceBytes = f.fit.Trees+result.Rounds, max(f.fit.DeviceBytes, result.DeviceBytes)

	member := model.Member{Encoder: encoder, Bias: result.Bias, Trees: result.Trees}
	f.fit.Model.Members = append(f.fit.Model.Members, member)
	if seed == 0 {
		f.fit.Curve, f.fit.Features = Curve{Name: p.LossFunction, Train: result.TrainLoss, Valid: watch.curveOr(result.ValidLoss)}, report(member)
		if watch != nil {
			f.fit.Curve.Name = watch.metric.Title
		}
	}
	f.addRawScores(member, columns)
	return nil
}

// addRawScores predicts the validation rows from their bins, with the arithmetic of Model.Raw.
func (f *fitting) addRawScores(member model.Member, columns []kernels.Column) {
	if len(f.split.Valid) == 0 {
		return
	}
	start, valid, bins := time.Now(), make([]kernels.Column, len(columns)), make([]int, len(columns))
	for i, column := range columns {
		if column.Narrow != nil {
			column.Narrow = column.Narrow[f.input.TrainRows:]
		} else {
			column.Wide = column.Wide[f.input.TrainRows:]
		}
		valid[i], bins[i] = column, column.Bins
	}
	scores := forest.Compile(member.Trees, bins, len(member.Bias)).Predict(valid, len(f.split.Valid), member.Bias, f.Threads)
	for i, earlier := range f.raw {
		scores[i] += earlier
	}
	f.raw = scores
	f.fit.Seconds.Predict += time.Since(start).Seconds()
}

func (f *fitting) score() {
	if f.fit.Score = math.NaN(); len(f.split.Valid) == 0 {
		return
	}
	for i := range f.raw {
		if f.raw[i] /= float64(f.Params.SeedCount); f.baseline != nil {
			f.raw[i] += f.baseline[f.split.Valid[i]]
		}
	}
	f.fit.Valid = f.fit.Model.FromRaw(f.raw)
	truth := pick(f.Target, f.split.Valid)
	f.fit.Model.Thresholds = f.Metric.FitThresholds(f.Task, truth, f.fit.Valid)
	f.fit.Score = f.Metric.ScoreWith(f.Task, truth, f.fit.Valid, nil, f.fit.Model.Thresholds)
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
