package choose

import (
	"context"
	"math"
	"slices"

	"podium/kernels"
	"podium/trainer/metric"
)

// play chooses features for each fold without it, and for all folds together, and keeps them where the gain holds.
func (s *search) play(ctx context.Context, r round, from, to float64) error {
	valid := s.early
	if !r.early {
		valid = predictionsOf(s.standings)
	}
	choices, err := s.screen(ctx, s.juries(valid), r)
	if err != nil || len(choices[len(s.Splits)]) == 0 {
		return err
	}
	trials, err := s.try(ctx, choices, from, to)
	if err != nil {
		return err
	}
	before, err := s.score(s.standings)
	if err != nil {
		return err
	}
	after, err := s.score(trials)
	if err != nil {
		return err
	}
	gains := s.gains(trials)
	holdsWithout := func(left int) bool {
		var all tally
		for number, gain := range gains {
			if number != left {
				all = all.plus(gain)
			}
		}
		return all.errors() >= leastErrors
	}
	if !holdsWithout(-1) || !s.Data.Metric.WantsLabels && s.Data.Metric.Better(before, after) {
		return nil
	}
	s.keep(choices[len(s.Splits)], trials)
	for number := range trials {
		if holdsWithout(number) {
			s.standings[number] = trials[number]
		}
	}
	return nil
}

// juries returns one without each fold, and a last one of all folds.
func (s *search) juries(valid []metric.Predictions) []*jury {
	juries := make([]*jury, len(s.parents))
	for i := range juries {
		juries[i] = &jury{parents: s.parents[i], width: valid[0].Width}
	}
	for number, split := range s.Splits {
		var residuals []float32
		for i, row := range split.Valid {
			for output, predicted := range valid[number].Row(i) {
				residuals = append(residuals, float32(s.residual(row, output, predicted)))
			}
		}
		for i, j := range juries {
			if i != number {
				j.rows, j.residuals = append(j.rows, split.Valid...), append(j.residuals, residuals...)
			}
		}
	}
	return juries
}

func (s *search) residual(row int32, output int, predicted float64) float64 {
	if s.Data.Task == metric.Multiclass {
		if int(s.Data.Target[row]) == output {
			return 1 - predicted
		}
		return -predicted
	}
	truth := s.Data.Target[int(row)*len(s.Data.Targets)+output]
	if s.log1p {
		return kernels.Log(1+truth) - kernels.Log(1+max(predicted, 0))
	}
	return truth - predicted
}

// try fits each fold with the features that the other folds chose for it.
func (s *search) try(ctx context.Context, choices [][]candidate, from, to float64) ([]standing, error) {
	trials, added := slices.Clone(s.standings), make([][]string, len(s.Splits))
	changes := make([]map[string]any, len(s.Splits))
	for number := range trials {
		trial := &trials[number]
		trial.features, trial.losses = slices.Clone(trial.features), nil
		for _, c := range choices[number] {
			if !slices.Contains(trial.features, c) {
				trial.features, added[number] = append(trial.features, c), append(added[number], s.nameOf(c))
				changes[number] = map[string]any{"recipe": s.text(trial.features)}
			}
		}
	}
	return trials, s.fitFolds(ctx, from, to, func(number int) map[string]any { return changes[number] }, func(ctx context.Context, f fold) (err error) {
		isNew := func(name string) bool { return slices.Contains(added[f.number], name) }
		trials[f.number].valid = f.Valid
		trials[f.number].losses, err = s.permute(ctx, f, metric.Default(s.Data.Task), isNew)
		return err
	})
}

// gains gathers for each fold by how much its trial lowers each row's loss.
func (s *search) gains(trials []standing) []tally {
	gains := make([]tally, len(trials))
	for number, trial := range trials {
		for i, row := range s.Splits[number].Valid {
			gains[number].add(s.loss(row, s.standings[number].valid.Row(i)) - s.loss(row, trial.valid.Row(i)))
		}
	}
	return gains
}

// loss is a row's log loss, or its squared or absolute error. Unlike most metrics, it has a standard error.
func (s *search) loss(row int32, predicted []float64) (loss float64) {
	const leastProbability = 1e-15
	for output, value := range predicted {
		switch r := s.residual(row, output, value); {
		case s.Data.Task == metric.Binary || s.Data.Task == metric.Multiclass && r > 0:
			loss -= kernels.Log(max(1-math.Abs(r), leastProbability))
		case s.Data.Task == metric.Multiclass:
		case s.Data.Metric.Name == "mae":
			loss += math.Abs(r)
		default:
			loss += float64(r * r)
		}
	}
	return loss
}

// keep adds those of all folds' choices that were of use to the folds that tried them.
func (s *search) keep(chosen []candidate, trials []standing) {
	for _, c := range chosen {
		var losses tally
		for _, trial := range trials {
			if loss, tried := trial.losses[s.nameOf(c)]; tried {
				losses.add(loss)
			}
		}
		if losses.mean() > 0 && !slices.Contains(s.kept, c) {
			s.kept = append(s.kept, c)
			s.finding.Features = append(s.finding.Features, KeptFeature{s.nameOf(c), c.formula, int(losses.count)})
		}
	}
}
