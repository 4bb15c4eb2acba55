package server

import (
	"cmp"
	"context"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/store"
	"podium/trainer/choose"
)

// choiceRoutes help to choose a run's columns, and adjust its predictions.
func (s *server) choiceRoutes(routes huma.API) {
	route(routes, "POST /competitions/{id}/feature-search", "Search for features", func(ctx context.Context, input *studyOf[api.NewFeatureSearch]) (*api.TaskOf[choose.Finding], error) {
		return s.searchFeatures(ctx, input.ID, input.Body, input.Wait)
	})
	route(routes, "POST /runs/{id}/permutation-importance", "Rank the columns of a run", s.rankColumns)
	route(routes, "POST /runs/{id}/adjustments", "Adjust the predictions of a run", s.adjustRun, created)
}

// imaginedRun checks a run as if to queue it.
func (s *server) imaginedRun(ctx context.Context, competition int64, request api.RunToStudy) (*store.Run, error) {
	c, err := s.readyCompetition(ctx, competition)
	if err != nil {
		return nil, err
	}
	run, err := runTemplate(c, api.NewRuns{FoldScheme: request.FoldScheme})
	if err != nil {
		return nil, err
	}
	point, err := checkedParams(c, request.Params)
	if err != nil {
		return nil, err
	}
	run.Params = given(point)
	return &run, s.store.FindInputs(ctx, &run)
}

// startOnRun starts a task that works on a run's data, folds and parameters.
func startOnRun[Result any](ctx context.Context, s *server, kind string, run *store.Run, device string, wait float64) (*api.TaskOf[Result], error) {
	chosen, err := s.resolveDevices(ctx, []string{cmp.Or(device, "auto")})
	if err != nil {
		return nil, err
	}
	request, files := api.StudiedRun{Params: run.Params, Scheme: run.FoldScheme.Scheme, Inputs: map[string]string{}}, map[string]string{}
	for _, file := range run.Files {
		files[file.Role] = file.Hash
	}
	for _, input := range store.InputRuns(files) {
		for _, role := range []string{store.InputFile(input, store.OutOfFoldFile), store.InputFile(input, store.TestFile)} {
			request.Inputs[role] = files[role]
		}
	}
	task := store.Task{CompetitionID: run.CompetitionID, Kind: kind, Data: run.Data, Folds: run.FoldScheme.Hash, Device: chosen[0].ID}
	return startTask[Result](ctx, s, task, request, wait)
}

func (s *server) searchFeatures(ctx context.Context, competition int64, request api.NewFeatureSearch, wait float64) (*api.TaskOf[choose.Finding], error) {
	run, err := s.imaginedRun(ctx, competition, request.RunToStudy)
	if err != nil {
		return nil, err
	}
	if err := choose.CheckSearch(run.Params, run.FoldScheme.Count); err != nil {
		return nil, invalid("%w", err)
	}
	return startOnRun[choose.Finding](ctx, s, "feature_search", run, request.Device, wait)
}

func (s *server) rankColumns(ctx context.Context, input *struct {
	ID     int64  `path:"id"`
	Device string `query:"device" doc:"cpu, gpu, gpu:N or auto, which is the default."`
	Waiting
}) (*api.TaskOf[choose.Ranking], error) {
	run, err := s.store.Run(ctx, input.ID)
	switch {
	case err != nil:
		return nil, err
	case run.Kind != store.TrainedRun:
		return nil, run.ErrUntrained("columns to rank")
	case run.State != store.Finished:
		return nil, run.ErrUnfinished()
	}
	return startOnRun[choose.Ranking](ctx, s, "permutation_importance", run, input.Device, input.Wait)
}
