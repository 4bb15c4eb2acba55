package leaderboard

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Shake is how candidates fare on resampled leaderboards.
type Shake struct {
	PublicRows  int       `json:"public_rows"`
	PrivateRows int       `json:"private_rows"`
	Draws       int       `json:"draws"`
	Outlooks    []Outlook `json:"outlooks" doc:"One for each candidate, in order."`
	// Pair holds the places of the two candidates whose better private score is best on average, the stronger first.
	Pair        []int   `json:"-"`
	PairScore   float64 `json:"pair_score" doc:"The mean of the better private score of the recommended pair."`
	LeaderHolds float64 `json:"leader_holds" doc:"The share of draws in which the public leader also leads in private."`
}

// An Outlook is one candidate's fate over all draws.
type Outlook struct {
	Public  RankRange `json:"public"`
	Private RankRange `json:"private"`
	Score   float64   `json:"score" doc:"Its mean private score."`
	Wins    float64   `json:"wins" doc:"The share of draws in which none beats it in private."`
}

// A RankRange holds the middle 90% of a candidate's ranks among the candidates.
type RankRange struct {
	Best   int `json:"best"`
	Median int `json:"median"`
	Worst  int `json:"worst"`
}

// The parts of a draw.
const publicPart, privatePart = 0, 1

// Shake draws public and private leaderboards of the given sizes from a field of at least two candidates.
func (f Field) Shake(ctx context.Context, sampling Sampling, publicRows, privateRows int) (*Shake, error) {
	draws, err := f.resample(ctx, sampling, publicRows, privateRows)
	if err != nil {
		return nil, err
	}
	share := func(holds func(draw [][]float64) bool) float64 {
		return meanOver(draws, func(draw [][]float64) float64 {
			if holds(draw) {
				return 1
			}
			return 0
		})
	}
	shake := &Shake{PublicRows: publicRows, PrivateRows: privateRows, Draws: len(draws)}
	shake.LeaderHolds = share(func(draw [][]float64) bool { return rank(draw[privatePart], floats.MaxIdx(draw[publicPart])) == 1 })
	means := make([]float64, len(f.Candidates))
	for i := range means {
		means[i] = meanOver(draws, func(draw [][]float64) float64 { return draw[privatePart][i] })
		shake.Outlooks = append(shake.Outlooks, Outlook{
			Public: rankRange(draws, publicPart, i), Private: rankRange(draws, privatePart, i), Score: f.merit(means[i]),
			Wins: share(func(draw [][]float64) bool { return rank(draw[privatePart], i) == 1 }),
		})
	}
	// From the strongest down, so that of pairs that tie, as all do with a sure winner, the strongest is kept.
	order, best := ascending(means), math.Inf(-1)
	slices.Reverse(order)
	for place, first := range order {
		for _, second := range order[place+1:] {
			if merit := meanOver(draws, func(draw [][]float64) float64 { return max(draw[privatePart][first], draw[privatePart][second]) }); merit > best {
				best, shake.Pair, shake.PairScore = merit, []int{first, second}, f.merit(merit)
			}
		}
	}
	return shake, nil
}

func meanOver(draws [][][]float64, value func(draw [][]float64) float64) (sum float64) {
	for _, draw := range draws {
		sum += value(draw)
	}
	return sum / float64(len(draws))
}

func rank(merits []float64, candidate int) int {
	return 1 + floats.Count(func(merit float64) bool { return merit > merits[candidate] }, merits)
}

func rankRange(draws [][][]float64, part, candidate int) RankRange {
	places := make([]float64, len(draws))
	for i, draw := range draws {
		places[i] = float64(rank(draw[part], candidate))
	}
	slices.Sort(places)
	at := func(share float64) int { return int(stat.Quantile(share, stat.Empirical, places, nil)) }
	return RankRange{at(0.05), at(0.5), at(0.95)}
}
