package tune

import (
	"cmp"
	"slices"
)

// An Influence says how much a parameter mattered.
type Influence struct {
	Name  string  `json:"name"`
	Share float64 `json:"share" doc:"The share of the variance of the trials' ranks that the parameter explains alone."`
}

const (
	rangeBins        = 4
	backfittingLoops = 20
)

// Importances fits the trials' ranks as a sum of one step function a parameter, and returns each one's share of
// the variance, less what chance would give it, largest first. Ranks let pruned trials count, and keep one very bad
// trial from deciding. It returns nothing while there are too few trials to tell.
func (s Search) Importances(trials []Trial) []Influence {
	ranked := s.ranked(trials)
	residuals := centredRanks(ranked)
	total := sumOfSquares(residuals)
	effects, freedom := make([]effect, len(s.Space)), len(ranked)-1
	for i, d := range s.Space {
		effects[i] = newEffect(d, ranked)
		freedom -= effects[i].freedom()
	}
	if freedom < 2 || total == 0 {
		return nil
	}
	for range backfittingLoops {
		for _, e := range effects {
			e.refit(residuals)
		}
	}
	noise := sumOfSquares(residuals) / float64(freedom)
	importances, sum := make([]Influence, len(effects)), 0.0
	for i, e := range effects {
		share := max(sumOfSquares(e.fitted)-noise*float64(e.freedom()), 0) / total
		importances[i], sum = Influence{s.Space[i].Name, share}, sum+share
	}
	for i := range importances {
		// Parameters that moved together can each claim the same variance.
		importances[i].Share /= max(sum, 1)
	}
	slices.SortStableFunc(importances, func(a, b Influence) int { return cmp.Compare(b.Share, a.Share) })
	return importances
}

// centredRanks have a mean of 0. Trials with the same scores share a rank.
func centredRanks(ranked []Trial) []float64 {
	ranks := make([]float64, len(ranked))
	for start, end := 0, 0; start < len(ranked); start = end {
		for end < len(ranked) && slices.Equal(ranked[end].FoldScores, ranked[start].FoldScores) {
			end++
		}
		for i := start; i < end; i++ {
			ranks[i] = float64(start+end-len(ranked)) / 2
		}
	}
	return ranks
}

// An effect is one parameter's step function: the trials in each step, and its value for each trial.
type effect struct {
	steps  map[int][]int
	fitted []float64
}

func newEffect(d Dimension, trials []Trial) effect {
	e, bins := effect{map[int][]int{}, make([]float64, len(trials))}, cmp.Or(len(d.Values), rangeBins)
	for i, trial := range trials {
		step := min(int(d.position(trial.Params[d.Name])*float64(bins)), bins-1)
		e.steps[step] = append(e.steps[step], i)
	}
	return e
}

func (e effect) freedom() int { return max(len(e.steps)-1, 0) }

// refit moves each step's mean residual into the effect.
func (e effect) refit(residuals []float64) {
	for _, members := range e.steps {
		shift := 0.0
		for _, i := range members {
			shift += residuals[i] / float64(len(members))
		}
		for _, i := range members {
			e.fitted[i] += shift
			residuals[i] -= shift
		}
	}
}

func sumOfSquares(values []float64) (sum float64) {
	for _, value := range values {
		sum += value * value
	}
	return sum
}
