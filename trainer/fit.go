package trainer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"podium/kernels"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/table"
)

// Options say where and how to fit.
type Options struct {
	Device kernels.Device
	Params params.Params
	// Threads are for the work around the device. Not positive means all.
	Threads  int
	Progress func(Progress)
	// Scheme is what made the split. Extra rows keep to its groups, or to its order in time.
	Scheme folds.Scheme
	// Unlabelled holds the rows that pseudo_label_weight is about.
	Unlabelled *table.Table
	// Checkpoint, if set, is offered the state of a call of Fit or Refit several times a second. It may call save before it returns.
	Checkpoint func(save func() ([]byte, error)) error
	// Resume, if set, is a checkpoint of the same call, from any device. The result is then what that call would have given.
	Resume []byte
}

// Fit trains on a split's training rows, and stops early on its validation rows if it has any.
func (d *Dataset) Fit(ctx context.Context, split folds.Split, options Options) (*Fit, error) {
	return d.fit(ctx, split, options, nil)
}

// fit takes each target's rounds from iterations, unless that is nil.
func (d *Dataset) fit(ctx context.Context, split folds.Split, options Options, iterations []int) (*Fit, error) {
	start, validates := time.Now(), len(split.Valid) > 0
	if err := d.outline().Check(options.Params); err != nil {
		return nil, err
	}
	if options.Params.PseudoLabelWeight > 0 && options.Unlabelled == nil {
		return nil, errors.New("pseudo_label_weight needs a test table to label")
	}
	notices := slices.Concat(options.Params.Notices(), d.idleParams(options.Params, validates))
	options.Params = d.resolve(options.Params, validates)
	c, err := newCourse(options, len(d.Targets))
	if err != nil {
		return nil, err
	}
	all := d.newLesson(split, options)
	fits := make([]*Fit, len(d.Targets))
	for target := range fits {
		one := all
		if one.Dataset = all.only(target); iterations != nil {
			one.params.Iterations = iterations[target]
		}
		if fits[target], err = c.fitTarget(ctx, one); err != nil && len(fits) > 1 {
			return nil, fmt.Errorf("target %q: %w", d.Targets[target], err)
		} else if err != nil {
			return nil, err
		}
	}
	fit := joinTargets(fits)
	fit.Notices, fit.Model.Runs = slices.Concat(notices, fit.Notices), options.Params.Runs()
	if fit.Score = math.NaN(); validates {
		truth := d.Truth(split.Valid)
		fit.Model.Thresholds = d.Metric.FitThresholds(d.Task, truth, fit.Valid)
		fit.TargetScores = d.Metric.ScoreEach(d.Task, truth, fit.Valid, nil, fit.Model.Thresholds)
		fit.Score = metric.Mean(fit.TargetScores)
	}
	fit.Seconds.Total = time.Since(start).Seconds()
	return fit, nil
}

// RefitAfter is Refit for the folds' own fits.
func (d *Dataset) RefitAfter(ctx context.Context, fits []*Fit, options Options) (*Fit, error) {
	var trees []int
	for _, fit := range fits {
		trees = append(trees, fit.TargetTrees...)
	}
	return d.Refit(ctx, fits[0].Params, trees, options)
}

// Refit trains on all rows, for as many rounds as the folds kept and a tenth more for the extra rows.
// With several targets, foldTrees has each fold's TargetTrees in turn.
func (d *Dataset) Refit(ctx context.Context, resolved params.Params, foldTrees []int, options Options) (*Fit, error) {
	var iterations []int
	if resolved.EarlyStoppingRounds > 0 {
		iterations = make([]int, len(d.Targets))
		for i, trees := range foldTrees {
			iterations[i%len(iterations)] += trees
		}
		for target, total := range iterations {
			iterations[target] = max(total*11/10/(len(foldTrees)/len(iterations)), 1)
		}
		resolved.Iterations = slices.Max(iterations)
	}
	// Each fit chooses its own number of neighbours, unless one was asked for.
	resolved.EarlyStoppingRounds, resolved.EvalMetric, resolved.KNNNeighbors = 0, "", options.Params.KNNNeighbors
	options.Params = resolved
	all, err := d.Holdout(0, 0)
	if err != nil {
		return nil, err
	}
	return d.fit(ctx, all, options, iterations)
}

// idleParams names the settings that this fit gives nothing to act on.
func (d *Dataset) idleParams(p params.Params, validates bool) (notices []string) {
	if !validates && (p.EarlyStoppingRounds > 0 || p.EvalMetric != "") {
		notices = append(notices, "no rows are held out, so nothing stops early")
	}
	if d.extended == nil && p.ExtraWeight != 0 && p.ExtraWeight != params.Default().ExtraWeight {
		notices = append(notices, "extra_weight changes nothing: there are no extra rows")
	}
	if p.MultiStrategy == params.OneOutputPerTree && d.Task != metric.Multiclass && p.LossFunction != params.MultiClass {
		notices = append(notices, "multi_strategy changes nothing: the model has one output")
	}
	if d.resolveLoss(&p); p.LeafEstimationIterations > 1 && slices.Contains([]string{params.RMSE, params.MAE, params.Quantile}, p.LossFunction) {
		notices = append(notices, fmt.Sprintf("leaf_estimation_iterations changes nothing: one step is exact for %s", p.LossFunction))
	}
	return notices
}
