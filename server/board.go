package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podium/server/api"
	"podium/server/leaderboard"
	"podium/store"
	"podium/trainer/metric"
)

// The parts of test.
const publicPart, privatePart = "public", "private"

// A ledger is all that is recorded of a competition's submissions.
type ledger struct {
	*store.Competition
	metric       metric.Metric
	submissions  []*store.Submission
	leaderboards []store.Leaderboard
}

func (s *server) ledger(ctx context.Context, competition int64) (l ledger, err error) {
	if l.Competition, err = s.store.Competition(ctx, competition); err != nil {
		return l, err
	}
	if l.metric, err = metric.Lookup(l.Data.Metric); err != nil {
		return l, err
	}
	if l.submissions, err = s.store.Submissions(ctx, competition); err != nil {
		return l, err
	}
	l.leaderboards, err = s.store.Leaderboards(ctx, competition)
	return l, err
}

func (s *server) board(ctx context.Context, input *struct {
	ID      int64 `path:"id"`
	Private bool  `query:"private" doc:"Show the private scores that come from the solution."`
	Waiting
}) (*api.Board, error) {
	l, err := s.ledger(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	marking, err := s.refreshMarkings(ctx, &l, input.Wait)
	if err != nil {
		return nil, err
	}
	board := &api.Board{Submissions: l.describe(input.Private), Marking: marking}
	board.PrivateHidden = !input.Private && l.Survey.Solution != nil && l.Survey.Solution.Private > 0
	board.CVPublic = cvCorrelation(board.Submissions, func(one api.Submission) *float64 { return one.Public.Score })
	board.CVPrivate = cvCorrelation(board.Submissions, func(one api.Submission) *float64 { return one.Private.Score })
	for _, one := range l.leaderboards {
		board.Leaderboards = append(board.Leaderboards, describeLeaderboard(one))
	}
	return board, nil
}

func describeLeaderboard(board store.Leaderboard) api.Leaderboard {
	return api.Leaderboard{Part: board.Part, Name: board.Name, Teams: len(board.Scores), Partial: board.Partial}
}

// isMarked says whether a submission has been scored against the present solution, by the present metric.
func (l ledger) isMarked(one *store.Submission) bool {
	solution := l.File(store.Solution)
	return solution != nil && one.Marking.Key == leaderboard.MarkingKey(solution.Hash, l.metric)
}

// refreshMarkings has a worker score the submissions whose markings are out of date. It returns the task until that has finished.
func (s *server) refreshMarkings(ctx context.Context, l *ledger, wait float64) (*api.Task, error) {
	solution := l.File(store.Solution)
	if solution == nil || l.Problem != "" {
		return nil, nil
	}
	study := api.Study{Solution: solution.Hash}
	for _, one := range l.submissions {
		if one.Hash != "" && !l.isMarked(one) {
			study.Entrants = append(study.Entrants, api.Entrant{ID: one.ID, File: one.Hash})
		}
	}
	if len(study.Entrants) == 0 {
		return nil, nil
	}
	task, err := startTask[map[int64]store.Marking](ctx, s, store.Task{CompetitionID: l.ID, Kind: "marking", Data: l.Data}, study, wait)
	if err != nil {
		return nil, err
	}
	if task.Result == nil {
		return &task.Task, nil
	}
	return nil, s.store.EditSubmissions(ctx, l.ID, func(all []*store.Submission) (edited []*store.Submission, _ error) {
		for _, one := range all {
			if marking, marked := (*task.Result)[one.ID]; marked {
				one.Marking, edited = marking, append(edited, one)
			}
		}
		l.submissions = all
		return edited, nil
	})
}

func (l ledger) describe(showPrivate bool) []api.Submission {
	described := make([]api.Submission, len(l.submissions))
	firstWith := map[string]*int64{}
	for i, one := range l.submissions {
		var marking store.Marking
		if l.isMarked(one) {
			marking = one.Marking
		}
		if !showPrivate {
			marking.Private = nil
		}
		described[i] = api.Submission{
			ID: one.ID, Name: one.Name, Description: one.Description, RunID: one.RunID, HasFile: one.Hash != "", DuplicateOf: firstWith[one.Digest],
			Public: l.result(publicPart, one.Reported.Public, marking.Public), Private: l.result(privatePart, one.Reported.Private, marking.Private),
			Final: one.Final, Notices: one.Notices, CreatedAt: one.CreatedAt, SubmittedAt: one.SubmittedAt,
		}
		if one.CVMetric == l.metric.Name {
			described[i].CV = one.CVScore
		}
		if marking.Problem != "" {
			described[i].Notices = append(described[i].Notices, "It cannot be scored: "+marking.Problem+".")
		}
		if one.Digest != "" && firstWith[one.Digest] == nil {
			firstWith[one.Digest] = &one.ID
		}
	}
	return described
}

func (l ledger) result(part string, reported, marked *float64) api.PartResult {
	result := api.PartResult{Score: cmp.Or(reported, marked), Reported: reported != nil}
	for _, board := range l.leaderboards {
		if board.Part == part && result.Score != nil {
			result.Standing = leaderboard.Stand(board, *result.Score, l.metric)
		}
	}
	return result
}

// cvCorrelation counts a set of duplicates once.
func cvCorrelation(submissions []api.Submission, scoreOf func(api.Submission) *float64) *float64 {
	var cv, scores []float64
	counted := map[int64]bool{}
	for _, one := range submissions {
		if original := *cmp.Or(one.DuplicateOf, &one.ID); one.CV != nil && scoreOf(one) != nil && !counted[original] {
			cv, scores, counted[original] = append(cv, *one.CV), append(scores, *scoreOf(one)), true
		}
	}
	return leaderboard.RankCorrelation(cv, scores)
}

func (s *server) describeSubmissions(ctx context.Context, competition int64, ids []int64) ([]api.Submission, error) {
	l, err := s.ledger(ctx, competition)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(l.describe(false), func(one api.Submission) bool { return !slices.Contains(ids, one.ID) }), nil
}

func (s *server) describeSubmission(ctx context.Context, competition, id int64) (*api.Submission, error) {
	described, err := s.describeSubmissions(ctx, competition, []int64{id})
	if err != nil {
		return nil, err
	}
	if len(described) == 0 {
		return nil, fmt.Errorf("submission %d %w", id, store.ErrNotFound)
	}
	return &described[0], nil
}
