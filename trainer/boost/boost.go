// Package boost holds the one boosting loop, which runs on any kernels.Device.
package boost

import (
	"context"
	"time"

	"podium/kernels"
	"podium/trainer/params"
)

// Input is a binned table. Its first TrainRows rows are fitted, and the others validate.
type Input struct {
	Columns         []kernels.Column
	Rows, TrainRows int
	// Classes is 0 for regression.
	Classes int
	// Target holds each row's class index or value. Weight may be nil.
	Target, Weight []float64
	// Baseline, if not nil, holds each row's starting raw scores in turn.
	Baseline []float64
}

// Options say how to train.
type Options struct {
	// Params must be resolved: none may be left on auto.
	Params params.Params
	// Evaluate, if set, scores the validation rows' raw scores for early stopping. Lower is better.
	// Its scores take the place of ValidLoss. A round that scores NaN is kept.
	Evaluate func(rawValid []float64) float64
	// Progress, if set, is shown the curves so far.
	Progress func(rounds int, train, valid []float64)
	// Checkpoint, if set, is offered the fit's state several times a second, and after its last round.
	// It may call save before it returns, which costs a copy of the trees and of every row's scores.
	Checkpoint func(save func() ([]byte, error)) error
	// Resume, if set, is a checkpoint of a fit with this input and these parameters, from any device.
	// The result is then what that fit would have given.
	Resume []byte
	// HistogramBytes, if set, replaces the default budget for histograms. It never changes the model.
	HistogramBytes int64
}

// Result is a trained ensemble: a row's raw scores are its baseline, Bias and its leaves' values.
type Result struct {
	Bias []float64
	// Trees are those of the first Rounds rounds, the best number under early stopping.
	Trees  []kernels.Tree
	Rounds int
	// TrainLoss and ValidLoss have a point for every round that was run.
	TrainLoss, ValidLoss []float64
	// Transfer is the time taken to lay the table out on the device.
	Transfer, Boost time.Duration
	DeviceBytes     int64
}

// reportEvery is about how often the loop reads the device, to report progress and notice a cancellation.
const reportEvery = 100 * time.Millisecond

// Train boosts until the iterations are spent or the validation rows stop improving.
func Train(ctx context.Context, device kernels.Device, input Input, options Options) (*Result, error) {
	start := time.Now()
	problem, units, err := newProblem(&input, &options, device.Info().Threads)
	if err != nil {
		return nil, err
	}
	b := &booster{units: units, options: options}
	if options.Resume != nil {
		if err := b.resume(problem, options.Resume); err != nil {
			return nil, err
		}
	}
	if b.plan, err = kernels.NewPlan(problem); err != nil {
		return nil, err
	}
	if b.fit, err = device.Load(b.plan); err != nil {
		return nil, err
	}
	defer b.fit.Close()

	transfer := time.Since(start)
	if err := b.run(ctx); err != nil {
		return nil, err
	}
	result := b.finish()
	result.Transfer, result.Boost = transfer, time.Since(start)-transfer
	return result, nil
}

type booster struct {
	fit     kernels.Fit
	plan    *kernels.Plan
	units   *units
	options Options
	progress
}

// run boosts in blocks of rounds. A block ends no later than early stopping could, so its length,
// which follows the clock, never changes the result.
func (b *booster) run(ctx context.Context) error {
	p := &b.options.Params
	for block := 1; b.roundsLeft() > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := time.Now()
		if p.BoostingType == params.DART {
			if err := b.dropoutRound(); err != nil {
				return err
			}
		} else {
			b.fit.Repeat(min(block, b.roundsLeft()), func() {
				b.growTrees()
				b.fit.Measure()
			})
		}
		if err := b.collect(); err != nil {
			return err
		}
		if time.Since(start) < reportEvery/2 && !b.evaluates() {
			block = min(2*block, b.plan.Block)
		}
		if b.options.Progress != nil {
			b.options.Progress(b.rounds(), b.TrainLoss, b.ValidLoss)
		}
		if b.options.Checkpoint != nil {
			if err := b.options.Checkpoint(b.save); err != nil {
				return err
			}
		}
	}
	return nil
}

// growTrees enqueues one round: a tree, or a tree per class.
func (b *booster) growTrees() {
	fit, plan := b.fit, b.plan
	newtonSteps := b.options.Params.LeafEstimationIterations
	if plan.Loss == kernels.Squared || plan.Loss == kernels.Quantile {
		newtonSteps = 1 // one step is exact, or is replaced by the exact quantile
	}
	// Each class's step ignores that the others move too, so full later steps would swing to and fro.
	damping := float32(1)
	if plan.TreeOutputs > 1 {
		damping = 0.5
	}

	for output := 0; output < plan.Outputs; output += plan.TreeOutputs {
		if output == 0 || newtonSteps > 1 {
			fit.Derive(kernels.AtScores)
		}
		fit.Plant(output)
		for step := range plan.Steps {
			b.splitLeaves(step)
		}
		fit.NewtonStep(1)
		for range newtonSteps - 1 {
			fit.Try()
			fit.Derive(kernels.AtTrial)
			fit.NewtonStep(damping)
		}
		if plan.Loss == kernels.Quantile {
			for digit := range kernels.QuantileDigits {
				fit.QuantileStep(digit)
			}
		}
		fit.Commit()
	}
}

func (b *booster) splitLeaves(step int) {
	tiles := b.plan.Tiles(step)
	for tile := range tiles {
		b.fit.Histograms(step, tile)
		b.fit.Search(step, tile)
	}
	for tile := tiles - 1; tile >= 0; tile-- {
		if tile < tiles-1 { // only the last tile's histograms are still there
			b.fit.Histograms(step, tile)
		}
		b.fit.Choose(step, tile)
	}
	b.fit.Partition(step)
}

// finish cuts the ensemble at its best round and converts it to the target's units.
func (b *booster) finish() *Result {
	perRound := b.plan.TreesPerRound()
	r := &Result{
		Bias: b.units.bias, Trees: b.Trees[:b.BestRounds*perRound], Rounds: b.BestRounds,
		TrainLoss: b.TrainLoss, ValidLoss: b.ValidLoss, DeviceBytes: b.fit.Bytes(),
	}
	for i := range r.Trees {
		weight := 1.0
		if b.BestWeights != nil {
			weight = b.BestWeights[i/perRound]
		}
		b.units.restore(&r.Trees[i], weight)
		isolateMissing(&r.Trees[i], b.plan.Columns)
	}
	return r
}

// isolateMissing writes "every value against the missing ones" the other way round, which needs no border.
func isolateMissing(tree *kernels.Tree, columns []kernels.Column) {
	for i := range tree.Splits {
		s := &tree.Splits[i]
		if column := &columns[s.Column]; !column.OneHot && int(s.High) == column.Bins-1 {
			s.Low, s.High, s.Children = 0, 0, [2]int32{s.Children[1], s.Children[0]}
		}
	}
}
