package tune

import (
	"math"

	"podium/trainer/params"
)

const (
	// Early stopping ends a run before ampleRounds, so a run that can afford them needs no limit.
	ampleRounds = 5000
	leastRounds = 20
)

// usedEveryRound says whether a trial's limit on rounds ended it, rather than early stopping.
func usedEveryRound(t Trial) bool {
	return t.Cost.Rounds >= 0.9*number(t.Params, "iterations", ampleRounds)*number(t.Params, "seed_count", 1)
}

// work is roughly what a round costs: passes over the rows, and a search of each leaf's bins.
// Only its ratios are used, to carry one run's measured time over to other settings.
func (t Table) work(s settings) float64 {
	leaves := number(s, "max_leaves", math.Exp2(levels(s)))
	work := float64(t.Rows)*levels(s)/6 + 128*leaves
	if s["multi_strategy"] == params.OneOutputPerTree {
		work *= math.Sqrt(float64(t.Classes))
	}
	return work
}

// affordable returns how many rounds of some settings fit in some seconds, judging by a measured trial.
func (t Table) affordable(s settings, seconds float64, measured Trial) float64 {
	cost := measured.Cost
	perRound := (cost.Seconds - cost.Setup) / cost.Rounds * t.work(s) / t.work(measured.Params)
	return math.Floor((seconds - cost.Setup) / perRound)
}

// sized limits some settings' rounds so that the run takes at most about some seconds. The automatic learning rate
// rises to suit. It returns nil if too few rounds would be left.
func (t Table) sized(s settings, seconds float64, measured Trial) settings {
	rounds, needed := t.affordable(s, seconds, measured), float64(ampleRounds)
	if !usedEveryRound(measured) {
		needed = min(needed, 2*measured.Cost.Rounds)
	}
	switch {
	case rounds >= needed:
		return changed(s, settings{"iterations": nil})
	case rounds >= max(leastRounds, measured.Cost.Rounds/4):
		return changed(s, settings{"iterations": rounds})
	}
	return nil
}
