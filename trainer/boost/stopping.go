package boost

import (
	"math"
	"slices"
)

func (b *booster) validates() bool { return b.plan.Rows > b.plan.TrainRows }

func (b *booster) stopsEarly() bool { return b.validates() && b.options.Params.EarlyStoppingRounds > 0 }

// evaluates reports whether the host scores every round, which then makes a block of its own.
func (b *booster) evaluates() bool { return b.stopsEarly() && b.options.Evaluate != nil }

// roundsLeft returns how many rounds will run even if none of them improves.
func (b *booster) roundsLeft() int {
	last := b.options.Params.Iterations
	if b.stopsEarly() {
		last = min(last, b.BestRounds+b.options.Params.EarlyStoppingRounds)
	}
	return last - b.rounds()
}

// collect takes the finished trees and rounds from the device, and keeps track of the best round.
func (b *booster) collect() error {
	trees, rounds, err := b.fit.Collect()
	if err != nil {
		return err
	}
	b.Trees = append(b.Trees, trees...)
	for _, losses := range rounds {
		b.TrainLoss = append(b.TrainLoss, b.units.loss(losses.Train, b.units.measuredWeight))
		score := losses.Valid.Total()
		if b.evaluates() {
			scores, err := b.fit.Scores(b.plan.TrainRows)
			if err != nil {
				return err
			}
			score = b.options.Evaluate(b.units.rawScores(scores))
			b.ValidLoss = append(b.ValidLoss, score)
		} else if b.validates() {
			b.ValidLoss = append(b.ValidLoss, b.units.loss(losses.Valid, b.units.validWeight))
		}
		if score < b.BestScore || math.IsNaN(score) || b.rounds() == 1 || !b.stopsEarly() {
			b.BestRounds, b.BestScore, b.BestWeights = b.rounds(), score, slices.Clone(b.Weights)
		}
	}
	return nil
}
