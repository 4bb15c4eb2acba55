package choose

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"podium/trainer/metric"
)

// A Ranking lists a run's columns from the one that it needs most.
type Ranking struct {
	Metric  string         `json:"metric" doc:"The competition's, or where that only counts labels, the log loss or RMSE."`
	Columns []RankedColumn `json:"columns"`
}

// A RankedColumn says how much worse a run scores when a column is shuffled among the rows that it did not train on.
type RankedColumn struct {
	Name   string  `json:"name"`
	Loss   float64 `json:"loss" doc:"How much worse the score gets, as a mean over folds."`
	Spread float64 `json:"spread" doc:"The standard deviation of that over folds."`
}

// Rank measures out-of-fold permutation importance. It fits the folds again, which gives the run's own models.
func (s *Study) Rank(ctx context.Context) (*Ranking, error) {
	scoring := s.Data.Metric
	if scoring.WantsLabels {
		scoring = metric.Default(s.Data.Task)
	}
	byFold := make([]map[string]float64, len(s.Splits))
	err := s.fitFolds(ctx, 0, 1, unchanged, func(ctx context.Context, f fold) (err error) {
		byFold[f.number], err = s.permute(ctx, f, scoring, func(string) bool { return true })
		return err
	})
	if err != nil {
		return nil, err
	}
	ranking := &Ranking{Metric: scoring.Name}
	for _, name := range slices.Sorted(maps.Keys(byFold[0])) {
		var losses tally
		for _, fold := range byFold {
			if loss := fold[name]; loss-loss == 0 {
				losses.add(loss)
			}
		}
		ranking.Columns = append(ranking.Columns, RankedColumn{name, losses.mean(), losses.spread()})
	}
	slices.SortStableFunc(ranking.Columns, func(a, b RankedColumn) int { return cmp.Compare(b.Loss, a.Loss) })
	return ranking, nil
}

const (
	// A fold is scored on at most mostRows, and a small one is shuffled several times.
	mostRows     = 20_000
	enoughRows   = 2000
	mostShuffles = 10
)

// permute returns how much worse a fold scores with each wanted column shuffled, as a mean over the targets.
func (s *Study) permute(ctx context.Context, f fold, scoring metric.Metric, wanted func(string) bool) (map[string]float64, error) {
	rows := shuffled(len(f.split.Valid), uint64(f.number))[:min(len(f.split.Valid), mostRows)]
	for i, place := range rows {
		rows[i] = f.split.Valid[place]
	}
	shuffles, models, losses := min(1+enoughRows/len(rows), mostShuffles), f.Model.Each(), map[string]float64{}
	for target, data := range s.Data.Each() {
		inputs, err := data.Inputs(ctx, f.split, f.options)
		if err != nil {
			return nil, err
		}
		inputs, truth := inputs.Take(rows), metric.Pick(data.Target, 1, rows)
		intact, err := models[target].PredictPrepared(inputs, f.options.Threads)
		if err != nil {
			return nil, err
		}
		before := lossOf(scoring, scoring.Score(data.Task, truth, intact, nil))
		for _, column := range models[target].Importance() {
			if !wanted(column.Column) {
				continue
			}
			var after tally
			for shuffle := range shuffles {
				order := shuffled(len(rows), uint64(f.number), uint64(shuffle))
				predictions, err := models[target].PredictPrepared(withShuffled(inputs, column.Column, order), f.options.Threads)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return nil, err
				}
				after.add(lossOf(scoring, scoring.Score(data.Task, truth, predictions, nil)) - before)
			}
			losses[column.Column] += after.mean() / float64(len(models))
		}
	}
	return losses, nil
}

// lossOf turns a score so that lower is better.
func lossOf(scoring metric.Metric, score float64) float64 {
	if scoring.HigherIsBetter {
		return -score
	}
	return score
}

// A tally gathers differences, which lie about zero.
type tally struct{ count, sum, squares float64 }

func (t *tally) add(x float64) { *t = t.plus(tally{1, x, float64(x * x)}) }

func (t tally) plus(other tally) tally {
	return tally{t.count + other.count, t.sum + other.sum, t.squares + other.squares}
}

func (t tally) mean() float64 { return t.sum / max(t.count, 1) }

func (t tally) spread() float64 {
	return math.Sqrt(max(t.squares-float64(t.sum*t.mean()), 0) / max(t.count-1, 1))
}

// errors is how many standard errors the mean lies above zero.
func (t tally) errors() float64 {
	if t.spread() == 0 {
		return 0
	}
	return t.mean() * math.Sqrt(t.count) / t.spread()
}
