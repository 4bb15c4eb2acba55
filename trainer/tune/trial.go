package tune

import (
	"cmp"
	"slices"
)

// A State is how a trial stands.
type State string

// The states. A stopped trial was cancelled or ran out of time, and says nothing of its parameters.
const (
	Running  State = "running"
	Complete State = "complete"
	Pruned   State = "pruned"
	Failed   State = "failed"
	Stopped  State = "stopped"
)

// A Trial is one set of parameters, and what came of it.
type Trial struct {
	Number int            `json:"number" doc:"Counts from 1."`
	Stage  Stage          `json:"stage,omitempty" enum:"timing,portfolio,features,neighbors,tuning,polish,blend" doc:"Autopilot: the part of its plan."`
	Title  string         `json:"title,omitempty" doc:"Autopilot: what the step tries."`
	Params map[string]any `json:"params" doc:"The values that the search chose."`
	State  State          `json:"state" enum:"running,complete,pruned,failed,stopped"`
	Note   string         `json:"note" doc:"Why the trial did not complete, or what a feature search found."`
	Score  *float64       `json:"score" doc:"The run's score, if the trial is complete."`
	// FoldScores stops at the fold that pruned the trial, even if later ones had finished, so that timing leaves no trace.
	FoldScores []float64 `json:"fold_scores" doc:"The scores of the first folds, as far as the trial came."`
	Cost       Cost      `json:"cost"`
	Task       *Errand   `json:"task,omitempty" doc:"Autopilot's feature search has a task instead of a run."`
}

// An Errand is the task of a step that makes no run.
type Errand struct {
	ID    int64   `json:"id"`
	Began float64 `json:"began" doc:"The sweep's seconds at its start."`
}

// A Cost is the time that a trial's run took, or would have taken to finish.
type Cost struct {
	Seconds float64 `json:"seconds"`
	Setup   float64 `json:"setup" doc:"The seconds that do not grow with the rounds."`
	Rounds  float64 `json:"rounds" doc:"The rounds that a fold grew, over all its seeds."`
}

// A Goal says which way scores improve.
type Goal struct{ HigherIsBetter bool }

// loss turns a score so that lower is better.
func (g Goal) loss(score float64) float64 {
	if g.HigherIsBetter {
		return -score
	}
	return score
}

// ranked returns the complete trials from best to worst, and then the pruned ones, by how far they came.
func (g Goal) ranked(trials []Trial) []Trial {
	complete := where(trials, func(t Trial) bool { return t.State == Complete && t.Score != nil })
	slices.SortStableFunc(complete, func(a, b Trial) int { return cmp.Compare(g.loss(*a.Score), g.loss(*b.Score)) })
	pruned := where(trials, func(t Trial) bool { return t.State == Pruned })
	slices.SortStableFunc(pruned, func(a, b Trial) int {
		return cmp.Or(len(b.FoldScores)-len(a.FoldScores), cmp.Compare(g.loss(mean(a.FoldScores)), g.loss(mean(b.FoldScores))))
	})
	return append(complete, pruned...)
}

// Best returns the best complete trial, or nil. A tie goes to the earlier.
func (g Goal) Best(trials []Trial) *Trial {
	if ranked := g.ranked(trials); len(ranked) > 0 && ranked[0].State == Complete {
		return &ranked[0]
	}
	return nil
}

// leastRivals is how many earlier trials it takes to call a trial poor.
const leastRivals = 4

// judgedFolds is the first half, as stopping a trial later would save little.
func judgedFolds(folds int) int { return folds / 2 }

// poorAfter returns after how many folds a trial trails the median of its rivals on those same folds, or 0 if
// it never does.
func (g Goal) poorAfter(scores []float64, folds int, rivals []Trial) int {
	for count := 1; count <= min(len(scores), judgedFolds(folds)); count++ {
		var losses []float64
		for _, rival := range rivals {
			if (rival.State == Complete || rival.State == Pruned) && len(rival.FoldScores) >= count {
				losses = append(losses, g.loss(mean(rival.FoldScores[:count])))
			}
		}
		slices.Sort(losses)
		if len(losses) >= leastRivals && g.loss(mean(scores[:count])) > losses[len(losses)/2] {
			return count
		}
	}
	return 0
}

func where(trials []Trial, keep func(Trial) bool) []Trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return !keep(t) })
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
