package trainer

import (
	"context"
	"sync"
	"time"

	"podium/kernels/parallel"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
)

// One fit on up to SmallGPUCells cells leaves most of a GPU idle, so FitsAtOnce of them run side by side.
const (
	SmallGPUCells = 16 << 20
	FitsAtOnce    = 5
)

// Train fits each split, and returns one fit for them all: the average of their models, or with refit a
// model of all rows; their out-of-fold score; and the first split's curves and features.
func (d *Dataset) Train(ctx context.Context, splits []folds.Split, options Options) (*Fit, error) {
	start := time.Now()
	fits, err := d.fitAll(ctx, splits, options)
	if err != nil {
		return nil, err
	}
	all := *fits[0]
	if len(fits) > 1 {
		if err := d.combine(&all, splits, fits); err != nil {
			return nil, err
		}
	}
	// Fits that ran side by side share the time that passed.
	all.Seconds = Seconds{}
	var busy float64
	var trees []int
	for _, fit := range fits {
		busy, trees = busy+fit.Seconds.Total, append(trees, fit.Trees)
	}
	for _, fit := range fits {
		all.Seconds.Add(fit.Seconds, min(time.Since(start).Seconds()/busy, 1))
	}

	if options.Params.Refit && len(splits[0].Valid) > 0 {
		refit, err := d.Refit(ctx, all.Params, trees, options)
		if err != nil {
			return nil, err
		}
		refit.Model.Thresholds = all.Model.Thresholds
		all.Model, all.Trees = refit.Model, refit.Trees
		all.Seconds.Add(refit.Seconds, 1)
	}
	return &all, nil
}

func (d *Dataset) fitAll(ctx context.Context, splits []folds.Split, options Options) ([]*Fit, error) {
	atOnce := 1
	if options.Device.Info().Kind == "gpu" && d.Table.Rows*len(d.candidates) <= SmallGPUCells {
		atOnce = FitsAtOnce
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	fits, done := make([]*Fit, len(splits)), make([]int, len(splits))
	var mutex sync.Mutex
	parallel.For(atOnce, len(splits), func(i int) {
		own := options
		if options.Progress != nil {
			own.Progress = func(p Progress) {
				mutex.Lock()
				defer mutex.Unlock()
				done[i], p.Trees, p.MaxTrees = p.Trees, 0, p.MaxTrees*len(splits)
				for _, trees := range done {
					p.Trees += trees
				}
				options.Progress(p)
			}
		}
		var err error
		if fits[i], err = d.Fit(ctx, splits[i], own); err != nil {
			cancel(err)
		}
	})
	return fits, context.Cause(ctx)
}

func (d *Dataset) combine(all *Fit, splits []folds.Split, fits []*Fit) error {
	var models []*model.Model
	var valid []metric.Predictions
	all.Trees = 0
	for _, fit := range fits {
		models, valid, all.Trees = append(models, fit.Model), append(valid, fit.Valid), all.Trees+fit.Trees
	}
	scored, err := d.OutOfFold(splits, valid)
	all.Model, all.Trees = model.Average(models...), (all.Trees+len(fits)/2)/len(fits)
	all.Valid, all.Score, all.Model.Thresholds = scored.Predictions, scored.Score, scored.Thresholds
	return err
}
