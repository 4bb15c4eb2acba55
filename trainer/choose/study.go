// Package choose finds out which columns help a model: those that it has, and new ones that a recipe could make.
package choose

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"podium/kernels"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/params"
	"podium/trainer/table"
)

// A Study is a cross-validated run to ask questions of.
type Study struct {
	Data   *trainer.Dataset
	Splits []folds.Split
	// Settings are the run's parameters, by Podium's names.
	Settings map[string]any
	// Borrow lends work a device and threads. All folds ask at once, and it decides how many go ahead.
	Borrow func(ctx context.Context, work func(trainer.Options) error) error
	// Progress, if set, is told the share that is done.
	Progress func(float64)
}

// A fold is one split's fit, with the options that it was made with.
type fold struct {
	*trainer.Fit
	number  int
	split   folds.Split
	options trainer.Options
}

// fitFolds fits each split that has changes to the settings, and hands the fit on. It reports progress from one share to another.
func (s *Study) fitFolds(ctx context.Context, from, to float64, changes func(fold int) map[string]any, use func(context.Context, fold) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	var mutex sync.Mutex
	done, share := from, (to-from)/float64(len(s.Splits))
	for number, split := range s.Splits {
		changed := changes(number)
		if changed == nil {
			continue
		}
		workers.Go(func() error {
			return s.Borrow(ctx, func(options trainer.Options) (err error) {
				if options.Params, err = params.Parse(params.Overlaid(s.Settings, changed)); err != nil {
					return err
				}
				fit, err := s.Data.Fit(ctx, split, options)
				if err == nil {
					err = use(ctx, fold{fit, number, split, options})
				}
				mutex.Lock()
				defer mutex.Unlock()
				if done += share; s.Progress != nil {
					s.Progress(done)
				}
				return err
			})
		})
	}
	return workers.Wait()
}

func unchanged(int) map[string]any { return map[string]any{} }

// shuffled returns the numbers below a count in an order that the keys decide.
func shuffled(count int, keys ...uint64) []int32 {
	order, seed := make([]int32, count), kernels.Hash(keys...)
	for i := range order {
		other := kernels.Hash(seed, uint64(i)) % uint64(i+1)
		order[i], order[other] = order[other], int32(i)
	}
	return order
}

// withShuffled returns a table in which one column's cells are in another order.
func withShuffled(t *table.Table, name string, order []int32) *table.Table {
	columns := slices.Clone(t.Columns)
	place := slices.Index(columns, t.Column(name))
	columns[place] = columns[place].Take(order)
	return &table.Table{Columns: columns, Rows: t.Rows}
}
