package server

import (
	"cmp"
	"context"
	"slices"

	"podium/server/api"
	"podium/store"
	"podium/trainer/blend"
)

func (s *server) queueBlend(ctx context.Context, competition int64, request api.NewBlend) (*api.Run, error) {
	defer s.lock(competition)()
	c, err := s.readyCompetition(ctx, competition)
	if err != nil {
		return nil, err
	}
	run, err := s.blendRun(ctx, c, request)
	if err != nil {
		return nil, err
	}
	if err := s.store.CreateRuns(ctx, []*store.Run{run}); err != nil {
		return nil, err
	}
	return new(s.describeRun(run, nil)), nil
}

// blendRun checks that some runs can be blended, and returns the run that would do so, unsaved.
func (s *server) blendRun(ctx context.Context, c *store.Competition, request api.NewBlend) (*store.Run, error) {
	method, ids := cmp.Or(blend.Method(request.Method), blend.HillClimbing), slices.Compact(slices.Sorted(slices.Values(request.Runs)))
	if err := method.Check(len(ids)); err != nil {
		return nil, invalid("%w", err)
	}
	members, err := s.blendable(ctx, c, ids)
	if err != nil {
		return nil, err
	}
	run, err := runTemplate(c, api.NewRuns{Name: request.Name, FoldScheme: members[0].FoldScheme.Name})
	if err != nil {
		return nil, err
	}
	if run.Device, err = s.workers.Resolve(ctx, "cpu"); err != nil {
		return nil, err
	}
	run.Kind, run.Report.Blend = store.BlendRun, &store.Blend{Method: string(method)}
	run.Name = cmp.Or(run.Name, method.Title(len(members)))
	for _, member := range members {
		run.AddMember(member)
	}
	return &run, nil
}

// blendable loads runs that must all be finished runs of a competition, on the same folds.
func (s *server) blendable(ctx context.Context, c *store.Competition, ids []int64) ([]*store.Run, error) {
	var runs []*store.Run
	for _, id := range ids {
		run, err := s.store.Run(ctx, id)
		runs = append(runs, run)
		switch first := runs[0]; {
		case err != nil:
			return nil, err
		case run.CompetitionID != c.ID:
			return nil, invalid("run %d belongs to another competition", id)
		case run.CheckPredicted() != nil:
			return nil, run.CheckPredicted()
		case run.FoldScheme.Hash != first.FoldScheme.Hash:
			return nil, invalid("a blend's runs must share their folds, but run %d is on %q and run %d on %q",
				first.ID, first.FoldScheme.Name, id, run.FoldScheme.Name)
		case c.Data.Test != "" && (run.File(store.TestFile) == "" || !run.Data.SameTestRows(c.Data)):
			return nil, invalid("run %d has no predictions for the competition's present test file; leave it out, or make it again", id)
		}
	}
	return runs, nil
}
