// Package tune chooses the parameters to try next: by grid, at random, by TPE, or as autopilot's plan.
// It trains nothing and keeps no state. Each choice follows from the trials so far, with the same bits on every machine.
package tune

import (
	"slices"

	"podium/kernels"
)

// A Method is a way to choose points of a space.
type Method string

// The methods.
const (
	Grid   Method = "grid"
	Random Method = "random"
	TPE    Method = "tpe"
)

// A Search is a sweep's rules. Trial i sees only the trials up to i - Window, so neither the number of workers nor
// the order in which trials end changes what is tried or pruned.
type Search struct {
	Goal
	Method Method
	Space  Space
	Seed   uint32
	Window int
	Prune  bool
}

// seenBy returns the trials that the trial with a number may learn from.
func (s Search) seenBy(number int, trials []Trial) []Trial { return trials[:max(number-s.Window, 0)] }

// Next returns the trial after those so far. It is not ready while a trial that it would learn from is running.
func (s Search) Next(trials []Trial) (next Trial, ready bool) {
	next = Trial{Number: len(trials) + 1, State: Running}
	seen := s.seenBy(next.Number, trials)
	learns := s.Method == TPE || s.Prune
	if learns && slices.ContainsFunc(seen, func(t Trial) bool { return t.State == Running }) {
		return next, false
	}
	random := &draws{seed: uint64(s.Seed), trial: uint64(next.Number)}
	switch s.Method {
	case Grid:
		next.Params = s.Space.gridPoint(len(trials))
	case Random:
		next.Params = s.Space.propose(nil, random)
	case TPE:
		next.Params = s.Space.propose(s.ranked(seen), random)
	}
	return next, true
}

// FirstFolds returns how many of a trial's folds to train before it is judged.
func (s Search) FirstFolds(folds int) int {
	if !s.Prune {
		return folds
	}
	return max(judgedFolds(folds), 1)
}

// PrunesAfter returns after how many folds a trial is stopped, given the scores of its first ones, or 0 to go on.
func (s Search) PrunesAfter(number int, scores []float64, folds int, trials []Trial) int {
	if !s.Prune {
		return 0
	}
	return s.poorAfter(scores, folds, s.seenBy(number, trials))
}

// draws are one trial's random numbers.
type draws struct{ seed, trial, count uint64 }

func (d *draws) next() kernels.Stream {
	d.count++
	return kernels.Stream(kernels.Hash(d.seed, d.trial, d.count))
}

func (d *draws) uniform() float64 { return float64(d.next().Uniform(0)) }
func (d *draws) normal() float64  { return float64(d.next().Normal(0)) }
