package trainer

import (
	"context"
	"sync"
	"time"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/trainer/folds"
)

// SideBySide returns how many fits should share a device when each has at most some cells. One such fit would leave
// most of a GPU idle, or a CPU's threads waiting for each other.
func SideBySide(device kernels.Info) (fits, cells int) {
	const most = 5
	if device.Kind == "gpu" {
		return most, 16 << 20
	}
	return min(most, device.Threads), device.Threads * 2 << 20
}

// Train fits each split and then, if the parameters say so, all rows. It returns what Combine makes of those fits.
func (d *Dataset) Train(ctx context.Context, splits []folds.Split, options Options) (*Fit, error) {
	start := time.Now()
	// One checkpoint cannot hold several fits.
	options.Checkpoint, options.Resume = nil, nil
	fits, err := d.fitAll(ctx, splits, options)
	if err != nil || len(splits[0].Valid) == 0 {
		return fits[0], err
	}
	// Fits that ran side by side share the time that passed.
	var busy float64
	for _, fit := range fits {
		busy += fit.Seconds.Total
	}
	for _, fit := range fits {
		own := fit.Seconds
		fit.Seconds = Seconds{}
		fit.Seconds.Add(own, min(time.Since(start).Seconds()/busy, 1))
	}
	if options.Params.Refit {
		refit, err := d.RefitAfter(ctx, fits, options)
		if err != nil {
			return nil, err
		}
		fits = append(fits, refit)
	}
	all, _, err := d.Combine(splits, fits)
	if err == nil && options.Params.Refit {
		all.Trees = fits[len(splits)].Trees
	}
	return all, err
}

func (d *Dataset) fitAll(ctx context.Context, splits []folds.Split, options Options) ([]*Fit, error) {
	atOnce, smallCells := SideBySide(options.Device.Info())
	if d.Table.Rows*len(d.candidates) > smallCells {
		atOnce = 1
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	fits, done := make([]*Fit, len(splits)), make([]int, len(splits))
	var mutex sync.Mutex
	parallel.For(atOnce, len(splits), func(i int) {
		own := options
		own.Threads = max(parallel.Threads(options.Threads)/min(atOnce, len(splits)), 1)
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
