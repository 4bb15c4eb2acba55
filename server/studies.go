package server

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/server/leaderboard"
	"podium/store"
)

const (
	shakeUpCandidates  = 30
	defaultPublicShare = 0.3
)

// studyOf is the input of a route that starts a task on a competition.
type studyOf[Body any] struct {
	ID int64 `path:"id"`
	Waiting
	Body Body
}

// studyRoutes start the tasks that help to choose between submissions.
func (s *server) studyRoutes(routes huma.API) {
	route(routes, "POST /competitions/{id}/submissions/compare", "Compare submissions", s.compareSubmissions)
	route(routes, "POST /competitions/{id}/shake-up", "Simulate the shake-up", s.shakeUp)
	route(routes, "POST /competitions/{id}/adversarial-validation", "Tell train from test", s.adversarial)
}

// taskOn describes a task that reads a competition's train and test.
func (s *server) taskOn(ctx context.Context, competition int64, kind string) (store.Task, error) {
	c, err := s.readyCompetition(ctx, competition)
	if err != nil {
		return store.Task{}, err
	}
	if c.Data.Test == "" {
		return store.Task{}, store.Conflict("the competition has no test file; add one on the Data page")
	}
	return store.Task{CompetitionID: c.ID, Kind: kind, Data: c.Data, Folds: c.FoldSchemes[0].Hash}, nil
}

func (s *server) entrants(ctx context.Context, task store.Task, ids []int64) (entrants []api.Entrant, _ error) {
	for _, id := range ids {
		one, err := s.store.Submission(ctx, id)
		switch {
		case err != nil:
			return nil, err
		case one.CompetitionID != task.CompetitionID:
			return nil, invalid("submission %d belongs to another competition", id)
		case one.Hash == "":
			return nil, errNoFile(one)
		}
		entrant := api.Entrant{ID: id, File: one.Hash}
		if one.RunID != nil {
			run, err := s.store.Run(ctx, *one.RunID)
			if err != nil {
				return nil, err
			}
			entrant.OutOfFold, entrant.Folds = run.File(store.OutOfFoldFile), run.FoldScheme.Hash
			if run.Metric == task.Data.Metric {
				entrant.Thresholds = run.Report.Thresholds
			}
		}
		entrants = append(entrants, entrant)
	}
	return entrants, nil
}

func (s *server) compareSubmissions(ctx context.Context, input *studyOf[api.Chosen]) (*api.TaskOf[api.SubmissionComparison], error) {
	task, err := s.taskOn(ctx, input.ID, "comparison")
	if err != nil {
		return nil, err
	}
	entrants, err := s.entrants(ctx, task, input.Body.Submissions)
	if err != nil {
		return nil, err
	}
	return startTask[api.SubmissionComparison](ctx, s, task, api.Study{Entrants: entrants}, input.Wait)
}

func (s *server) shakeUp(ctx context.Context, input *studyOf[api.NewShakeUp]) (*api.TaskOf[api.ShakeUp], error) {
	task, err := s.taskOn(ctx, input.ID, "shake_up")
	if err != nil {
		return nil, err
	}
	l, err := s.ledger(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	ids := input.Body.Submissions
	if len(ids) == 0 {
		ids = l.contenders()
	}
	var study api.Study
	if study.Entrants, err = s.entrants(ctx, task, ids); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(study.Entrants, func(entrant api.Entrant) bool { return entrant.OutOfFold == "" }); i >= 0 {
		return nil, invalid("submission %d has no run, and so no out-of-fold predictions to resample", ids[i])
	}
	if len(ids) < 2 {
		return nil, store.Conflict("a shake-up needs two different submissions that were made from runs")
	}
	if parts := l.Survey.Solution; input.Body.PublicShare == 0 && parts != nil && min(parts.Public, parts.Private) > 0 {
		study.PublicRows, study.PrivateRows = parts.Public, parts.Private
	} else {
		study.PublicRows = max(1, int(math.Round(cmp.Or(input.Body.PublicShare, defaultPublicShare)*float64(l.TestRows))))
		study.PrivateRows = max(1, l.TestRows-study.PublicRows)
	}
	return startTask[api.ShakeUp](ctx, s, task, study, input.Wait)
}

// contenders lists the best submissions by cross-validation, with one of each set of duplicates.
func (l ledger) contenders() (ids []int64) {
	scored := slices.DeleteFunc(slices.Clone(l.submissions), func(one *store.Submission) bool {
		return one.RunID == nil || one.CVScore == nil || one.CVMetric != l.metric.Name
	})
	slices.SortStableFunc(scored, func(a, b *store.Submission) int {
		if l.metric.HigherIsBetter {
			a, b = b, a
		}
		return cmp.Compare(*a.CVScore, *b.CVScore)
	})
	seen := map[string]bool{}
	for _, one := range scored {
		if !seen[one.Digest] && len(ids) < shakeUpCandidates {
			ids, seen[one.Digest] = append(ids, one.ID), true
		}
	}
	return ids
}

func (s *server) adversarial(ctx context.Context, input *struct {
	ID int64 `path:"id"`
	Waiting
}) (*api.TaskOf[leaderboard.Drift], error) {
	task, err := s.taskOn(ctx, input.ID, "adversarial_validation")
	if err != nil {
		return nil, err
	}
	return startTask[leaderboard.Drift](ctx, s, task, struct{}{}, input.Wait)
}
