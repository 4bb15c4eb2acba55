// Package blend combines models' out-of-fold predictions. A blend is scored on each fold with weights that
// were fitted on the other folds, so that searching for weights cannot flatter it.
package blend

import (
	"context"
	"fmt"
)

// A Method is a way to weigh candidates.
type Method string

// The methods.
const (
	Mean     Method = "mean"
	RankMean Method = "rank_mean"
	// HillClimbing starts from the best candidate, and mixes in whichever helps the metric most until none does.
	HillClimbing Method = "hill_climbing"
	// NelderMead searches all weights at once, on the metric.
	NelderMead Method = "nelder_mead"
	// Stacking is ridge regression on values, or logistic regression on log-odds.
	Stacking Method = "stacking"
)

// The most candidates that a blend can have. A simplex search gets nowhere in many dimensions.
const (
	MaxCandidates           = 1000
	MaxNelderMeadCandidates = 30
	MaxStackingCandidates   = 100
)

var methods = map[Method]struct {
	title      string
	candidates int
	// fit is nil where all weights are equal.
	fit func(context.Context, *sample) (Weights, error)
}{
	Mean:         {"Mean", MaxCandidates, nil},
	RankMean:     {"Rank mean", MaxCandidates, nil},
	HillClimbing: {"Hill climbing", MaxCandidates, climb},
	NelderMead:   {"Nelder–Mead", MaxNelderMeadCandidates, nelderMead},
	Stacking:     {"Stacking", MaxStackingCandidates, stack},
}

// Title names a blend of some candidates.
func (m Method) Title(candidates int) string {
	return fmt.Sprintf("%s of %d runs", methods[m].title, candidates)
}

// Check says why the method cannot blend a number of candidates, if it cannot.
func (m Method) Check(candidates int) error {
	method, known := methods[m]
	switch {
	case !known:
		return fmt.Errorf("unknown method %q: choose mean, rank_mean, hill_climbing, nelder_mead or stacking", m)
	case candidates < 2:
		return fmt.Errorf("a blend needs at least two different runs, and has %d", candidates)
	case candidates > method.candidates:
		return fmt.Errorf("%s takes at most %d runs, and was given %d; choose fewer", m, method.candidates, candidates)
	}
	return nil
}
