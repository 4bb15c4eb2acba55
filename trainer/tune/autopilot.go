package tune

import (
	"fmt"
	"math"
	"slices"

	"podium/trainer/blend"
)

// A Stage is a part of autopilot's plan.
type Stage string

// The stages, in order. The feature search, nearest neighbours and one early blend, to time blending, come among the portfolio.
const (
	Timing    Stage = "timing"
	Portfolio Stage = "portfolio"
	Features  Stage = "features"
	Neighbors Stage = "neighbors"
	Tuning    Stage = "tuning"
	Polish    Stage = "polish"
	Blend     Stage = "blend"
)

const (
	defaultsTitle   = "the defaults"
	earlyBlendTitle = "a first blend"
	// Tuning ends after tuningPatience trials that gain less than leastGain of the score.
	tuningPatience = 20
	leastGain      = 0.001
	polished       = 3
	mostSeeds      = 5
	mostBlended    = 20
)

// An Autopilot plans one run at a time, each sized by the times measured so far.
type Autopilot struct {
	Goal
	Table   Table
	Seconds float64
}

// A Step is the next trial. A blend has a method, and the numbers of the trials to blend.
type Step struct {
	Trial
	Method  blend.Method
	Members []int
}

// Next returns the step after some trials that have all ended, or nil when the plan has.
func (a Autopilot) Next(trials []Trial, spent float64) *Step {
	step := a.next(trials, spent)
	if step == nil {
		return nil
	}
	step.Number, step.State = len(trials)+1, Running
	if slices.Contains([]Stage{Portfolio, Tuning, Polish}, step.Stage) && step.Title != defaultsTitle {
		// With seeds of their own the runs err differently, which a blend gains from.
		step.Params["random_seed"] = float64(step.Number * mostSeeds)
	}
	return step
}

func (a Autopilot) next(trials []Trial, spent float64) *Step {
	if len(trials) == 0 {
		return train(Timing, "a quick run", changed(plainFeatures, settings{"iterations": float64(leastRounds), "learning_rate": 0.3}))
	}
	if a.Result(trials) == nil || spent >= a.Deadline(Blend, trials) {
		return nil
	}
	if left := a.Deadline(Portfolio, trials) - spent; left > 0 && !tried(trials, finalBlends[0].Title) {
		for _, plan := range []func([]Trial, float64) *Step{a.defaults, a.searchFeatures, a.earlyBlend, a.neighbors, a.vary, a.tune, a.polish} {
			if step := plan(trials, left); step != nil {
				return step
			}
		}
	}
	for _, step := range finalBlends {
		if step.Members = a.members(trials); len(step.Members) > 1 && !tried(trials, step.Title) {
			return &step
		}
	}
	return nil
}

var finalBlends = []Step{
	{Trial: Trial{Stage: Blend, Title: "a blend by hill climbing"}, Method: blend.HillClimbing},
	{Trial: Trial{Stage: Blend, Title: "a blend by stacking"}, Method: blend.Stacking},
}

func train(stage Stage, title string, s settings) *Step {
	if s == nil {
		return nil
	}
	return &Step{Trial: Trial{Stage: stage, Title: title, Params: s}}
}

func titled(trials []Trial, title string) []Trial {
	return where(trials, func(t Trial) bool { return t.Title == title })
}

func tried(trials []Trial, title string) bool { return len(titled(trials, title)) > 0 }

func inStages(trials []Trial, stages ...Stage) []Trial {
	return where(trials, func(t Trial) bool { return slices.Contains(stages, t.Stage) })
}

// Deadline returns the seconds after which a step of some stage is stopped. Training leaves time for the blends.
// The first run has none, since there is no submission without it.
func (a Autopilot) Deadline(stage Stage, trials []Trial) float64 {
	if a.Result(trials) == nil {
		return math.Inf(1)
	}
	end := a.Seconds - min(0.5+a.Seconds/200, a.Seconds/10)
	if stage == Blend {
		return end
	}
	blending := a.Seconds / 20
	for _, early := range titled(trials, earlyBlendTitle) {
		blended := float64(len(a.members(trials[:early.Number])))
		blending = a.Seconds/50 + 2*early.Cost.Seconds*float64(len(a.members(trials))+1)/blended
	}
	return end - min(blending, a.Seconds/5)
}

// PrunesAfter is as a Search's, for the tuning trials. The others are kept for the blend, even if they trail.
func (a Autopilot) PrunesAfter(number int, scores []float64, folds int, trials []Trial) int {
	if trials[number-1].Stage != Tuning {
		return 0
	}
	return a.poorAfter(scores, folds, inStages(trials[:number-1], Portfolio, Tuning))
}

// Result returns the trial to submit, or nil while there is none. A final blend is preferred even to a single run
// that scores better, because the best of many runs owes part of its score to luck and a blend's score does not.
func (a Autopilot) Result(trials []Trial) *Trial {
	if final := a.Best(where(trials, func(t Trial) bool { return t.Stage == Blend && t.Title != earlyBlendTitle })); final != nil {
		return final
	}
	return a.Best(trials)
}

// defaults works up to a run on default parameters, with as many rounds as two fifths of the time allow.
func (a Autopilot) defaults(trials []Trial, left float64) *Step {
	attempts := titled(trials, defaultsTitle)
	if a.Best(attempts) != nil || len(attempts) > 1 {
		return nil
	}
	measured := where(trials, func(t Trial) bool { return t.Cost.Rounds > 0 })
	quick, latest := trials[0], measured[len(measured)-1]
	if cramped := left < 12*quick.Cost.Seconds; cramped && len(measured) == 1 {
		return train(Portfolio, defaultsTitle, a.Table.sized(plainFeatures, 0.7*left, quick))
	}
	// All the features make a round several times dearer than the quick run's. Unless there is room for that, they are timed first.
	if len(trials) == 1 && a.Table.affordable(nil, left/10, quick) < ampleRounds {
		rounds := min(max(a.Table.affordable(nil, left/50, quick), 2*leastRounds), 200)
		return train(Timing, "a short run with every feature", settings{"iterations": rounds})
	}
	for _, share := range []float64{0.4, 0.8} {
		if s := a.Table.sized(nil, share*left, latest); s != nil && number(s, "iterations", ampleRounds) > 4*leastRounds {
			return train(Portfolio, defaultsTitle, s)
		}
	}
	return train(Portfolio, defaultsTitle, a.Table.sized(plainFeatures, 0.7*left, quick))
}

func (a Autopilot) earlyBlend(trials []Trial, _ float64) *Step {
	members := a.members(trials)
	if len(members) < 3 || tried(trials, earlyBlendTitle) {
		return nil
	}
	return &Step{Trial: Trial{Stage: Blend, Title: earlyBlendTitle}, Method: blend.HillClimbing, Members: members}
}

// vary tries the portfolio's next variation on the best run so far, so that the changes that help add up.
func (a Autopilot) vary(trials []Trial, left float64) *Step {
	leader := a.Best(inStages(trials, Portfolio))
	if leader == nil || len(inStages(trials, Tuning, Polish)) > 0 {
		return nil
	}
	measured := *leader
	if last := trials[len(trials)-1]; last.State == Stopped && last.Stage != Neighbors && last.Cost.Rounds > 0 {
		// The leader's times proved too hopeful, perhaps because the machine has become busy.
		measured = last
	}
	seconds := max(left/4, min(1.3*leader.Cost.Seconds, 0.85*left))
	for _, v := range append(foundFeatures(trials), a.Table.portfolio(*leader, *a.Best(titled(trials, defaultsTitle)))...) {
		s := a.Table.sized(changed(leader.Params, v.changes), seconds, measured)
		repeats := fmt.Sprint(changed(leader.Params, v.changes)) == fmt.Sprint(leader.Params)
		if s != nil && !repeats && !tried(trials, v.title) {
			return train(Portfolio, v.title, s)
		}
	}
	return nil
}

// tune searches around the portfolio's best run, while that gains and leaves time to polish.
func (a Autopilot) tune(trials []Trial, left float64) *Step {
	leader, tuned := a.Best(inStages(trials, Portfolio)), inStages(trials, Tuning)
	if leader == nil || left < max(a.Seconds/4, 8*leader.Cost.Seconds) || len(inStages(trials, Polish)) > 0 {
		return nil
	}
	if len(tuned) >= tuningPatience {
		before := a.loss(*a.Best(inStages(trials[:tuned[len(tuned)-tuningPatience].Number-1], Portfolio, Tuning)).Score)
		if now := a.loss(*a.Best(inStages(trials, Portfolio, Tuning)).Score); before-now <= leastGain*math.Abs(before) {
			return nil
		}
	}
	point := tuningSpace(leader.Params).propose(a.ranked(tuned), &draws{trial: uint64(len(tuned))})
	return train(Tuning, fmt.Sprintf("trial %d", len(tuned)+1), a.Table.sized(changed(leader.Params, point), left/4, *leader))
}

// polish trains the best few runs again, as averages of new seeds.
func (a Autopilot) polish(trials []Trial, left float64) *Step {
	done := len(inStages(trials, Polish))
	ranked := a.ranked(where(inStages(trials, Portfolio, Tuning), func(t Trial) bool { return t.State == Complete }))
	if done >= min(polished, len(ranked)) {
		return nil
	}
	original := ranked[done]
	runs := 0.85 * left / original.Cost.Seconds
	if runs < 1 {
		return nil
	}
	seeds := min(math.Ceil(runs/float64(polished-done)), math.Floor(runs), mostSeeds)
	s := changed(original.Params, settings{"seed_count": seeds})
	return train(Polish, fmt.Sprintf("step %d on new seeds", original.Number), s)
}

// members returns the runs to blend: the portfolio for its variety, and only the best of the tuning trials, which are alike.
func (a Autopilot) members(trials []Trial) (numbers []int) {
	tuned := 0
	for _, t := range a.ranked(inStages(trials, Portfolio, Tuning, Polish)) {
		if t.Stage == Tuning {
			tuned++
		}
		if t.State == Complete && len(numbers) < mostBlended && (t.Stage != Tuning || tuned <= polished) {
			numbers = append(numbers, t.Number)
		}
	}
	// Neighbours usually trail the trees, and are blended because they err so differently.
	if nearest := a.Best(inStages(trials, Neighbors)); nearest != nil {
		numbers = append(numbers, nearest.Number)
	}
	return numbers
}
