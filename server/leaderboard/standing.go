package leaderboard

import (
	"gonum.org/v1/gonum/floats"

	"podium/store"
	"podium/trainer/metric"
)

// A Standing is where a score would come on a leaderboard.
type Standing struct {
	Rank  int    `json:"rank"`
	Medal string `json:"medal,omitempty" enum:"gold,silver,bronze"`
}

// Stand ranks a score as the last of the teams that have it, since the earlier submission wins a tie.
// It returns nil for a score below all of a partial leaderboard.
func Stand(board store.Leaderboard, score float64, m metric.Metric) *Standing {
	teams := len(board.Scores)
	better := floats.Count(func(other float64) bool { return m.Better(other, score) }, board.Scores)
	tied := floats.Count(func(other float64) bool { return other == score }, board.Scores)
	standing := &Standing{Rank: better + max(tied, 1)}
	if board.Partial {
		if better == teams {
			return nil
		}
		return standing
	}
	switch gold, silver, bronze := medalRanks(teams); {
	case standing.Rank <= gold:
		standing.Medal = "gold"
	case standing.Rank <= silver:
		standing.Medal = "silver"
	case standing.Rank <= bronze:
		standing.Medal = "bronze"
	}
	return standing
}

// medalRanks gives the last rank that wins each medal, by Kaggle's table.
func medalRanks(teams int) (gold, silver, bronze int) {
	switch {
	case teams < 100:
		return teams / 10, teams / 5, 2 * teams / 5
	case teams < 250:
		return 10, teams / 5, 2 * teams / 5
	case teams < 1000:
		return 10 + teams/500, 50, 100
	}
	return 10 + teams/500, teams / 20, teams / 10
}
