package runner

import (
	"context"
	"fmt"
	"slices"

	"podium/server/api"
	"podium/server/leaderboard"
	"podium/server/setup"
	"podium/store"
	"podium/trainer"
	"podium/trainer/metric"
	"podium/trainer/submission"
)

// eachSubmission fetches the entrants' files, one at a time.
func (j *job) eachSubmission(ctx context.Context, entrants []api.Entrant, use func(api.Entrant, submission.Source) error) error {
	for _, entrant := range entrants {
		path, err := j.server.Fetch(ctx, entrant.File)
		if err != nil {
			return err
		}
		if err := use(entrant, submission.Source{Path: path, Name: fmt.Sprintf("submission %d", entrant.ID)}); err != nil {
			return err
		}
	}
	return nil
}

// mark scores submissions against a solution.
func (j *job) mark(ctx context.Context, study api.Study) (map[int64]store.Marking, error) {
	scoring, err := metric.Lookup(j.Data.Metric)
	if err != nil {
		return nil, err
	}
	markings := map[int64]store.Marking{}
	return markings, j.eachSubmission(ctx, study.Entrants, func(entrant api.Entrant, source submission.Source) error {
		solution, err := j.server.Fetch(ctx, study.Solution)
		if err != nil {
			return err
		}
		markings[entrant.ID] = leaderboard.Mark(study.Solution, solution, source, scoring)
		j.advance(float64(len(markings)) / float64(len(study.Entrants)))
		return nil
	})
}

func (j *job) compareSubmissions(ctx context.Context, study api.Study) (comparison api.SubmissionComparison, err error) {
	comparison.Submissions = idsOf(study.Entrants)
	if comparison.Similarity, err = j.similarity(ctx, study.Entrants); err != nil {
		return comparison, err
	}
	validated := slices.DeleteFunc(study.Entrants, func(entrant api.Entrant) bool { return entrant.OutOfFold == "" })
	if len(validated) < 2 {
		return comparison, nil
	}
	field, err := j.field(ctx, validated)
	if err != nil {
		return comparison, err
	}
	rows := field.Candidates[0].Predictions.Rows()
	bootstrap := &api.Bootstrap{Submissions: idsOf(validated), Rows: rows, Draws: field.AffordableDraws(rows)}
	bootstrap.Gains, err = field.Bootstrap(ctx, leaderboard.Sampling{Draws: bootstrap.Draws, Progress: j.advance})
	comparison.Bootstrap = bootstrap
	return comparison, err
}

func (j *job) similarity(ctx context.Context, entrants []api.Entrant) (none leaderboard.Similarity, _ error) {
	expected, err := setup.ReadExpected(j.Data, func(hash string) (string, error) { return j.server.Fetch(ctx, hash) })
	if err != nil {
		return none, err
	}
	var entries []*submission.Entry
	err = j.eachSubmission(ctx, entrants, func(_ api.Entrant, source submission.Source) error {
		entry, err := expected.Check(source)
		entries = append(entries, entry)
		return err
	})
	if err != nil {
		return none, err
	}
	return leaderboard.Compare(expected, entries), nil
}

func (j *job) shakeUp(ctx context.Context, study api.Study) (*api.ShakeUp, error) {
	field, err := j.field(ctx, study.Entrants)
	if err != nil {
		return nil, err
	}
	sampling := leaderboard.Sampling{Draws: field.AffordableDraws(study.PublicRows + study.PrivateRows), Progress: j.advance}
	shake, err := field.Shake(ctx, sampling, study.PublicRows, study.PrivateRows)
	if err != nil {
		return nil, err
	}
	ids := idsOf(study.Entrants)
	return &api.ShakeUp{Submissions: ids, Shake: *shake, Recommended: []int64{ids[shake.Pair[0]], ids[shake.Pair[1]]}}, nil
}

func idsOf(entrants []api.Entrant) (ids []int64) {
	for _, entrant := range entrants {
		ids = append(ids, entrant.ID)
	}
	return ids
}

// field gathers the entrants' out-of-fold predictions for the rows that all of their fold schemes validate.
func (j *job) field(ctx context.Context, entrants []api.Entrant) (field leaderboard.Field, _ error) {
	in, err := j.load(ctx, false)
	if err != nil {
		return field, err
	}
	rows, places, err := j.sharedRows(ctx, entrants, in.dataset.Table.Rows)
	if err != nil {
		return field, err
	}
	field.Metric, field.Task, field.Truth = in.dataset.Metric, in.dataset.Task, in.dataset.Truth(rows)
	for _, entrant := range entrants {
		all, err := j.fetchPredictions(ctx, entrant.OutOfFold)
		if err != nil {
			return field, err
		}
		shared := metric.Predictions{Width: all.Width, Values: metric.Pick(all.Values, all.Width, places[entrant.Folds])}
		field.Candidates = append(field.Candidates, leaderboard.Candidate{Predictions: shared, Thresholds: entrant.Thresholds})
	}
	return field, nil
}

func (j *job) adversarial(ctx context.Context, _ struct{}) (*leaderboard.Drift, error) {
	in, err := j.load(ctx, true)
	if err != nil {
		return nil, err
	}
	columns := j.featuresOf(in.dataset.Table)
	seat, err := j.lanes.take(ctx, j.Data.Cells, false)
	if err != nil {
		return nil, err
	}
	defer seat.leave()
	return leaderboard.Adversarial(ctx, in.dataset.Table, in.test, columns, trainer.Options{
		Device: j.lanes.device, Threads: seat.threads,
		Progress: func(p trainer.Progress) { j.advance(float64(p.Trees) / float64(p.MaxTrees)) },
	})
}
