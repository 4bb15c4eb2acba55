package server

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/store"
	"podium/trainer/params"
)

func (s *server) runRoutes(routes huma.API) {
	route(routes, "POST /competitions/{id}/runs", "Queue runs", func(ctx context.Context, input *withBody[api.NewRuns]) ([]api.Run, error) {
		return s.queueRuns(ctx, input.ID, input.Body)
	}, created)
	route(routes, "GET /competitions/{id}/runs", "List runs", s.listRuns)
	route(routes, "GET /runs/{id}", "Get a run", s.getRun)
	route(routes, "POST /runs/{id}/cancel", "Cancel a run", s.cancelRun)
	route(routes, "POST /runs/{id}/clone", "Queue a run again with changes", s.cloneRun, created)
	deletion(routes, "DELETE /runs/{id}", "Delete a run", s.store.DeleteRun)
	route(routes, "POST /competitions/{id}/blends", "Queue a blend", func(ctx context.Context, input *withBody[api.NewBlend]) (*api.Run, error) {
		return s.queueBlend(ctx, input.ID, input.Body)
	}, created)
	s.outsideRoutes(routes)
	s.markRoutes(routes)
	s.taskRoutes(routes)
	s.trashRoutes(routes)
	s.loggedRoutes(routes)
}

func (s *server) listRuns(ctx context.Context, input *byID) ([]api.Run, error) {
	runs, err := s.store.Runs(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	return s.describeRuns(ctx, runs)
}

// await calls look after every change, until it is satisfied or some seconds have passed.
func (s *server) await(ctx context.Context, seconds float64, look func() (satisfied bool, err error)) error {
	timeout := time.After(time.Duration(seconds * float64(time.Second)))
	for {
		saved, progressed := s.store.Changed(), s.workers.Progressed()
		if satisfied, err := look(); satisfied || err != nil {
			return err
		}
		select {
		case <-saved:
		case <-progressed:
		case <-timeout:
			return nil
		case <-s.stopping:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *server) getRun(ctx context.Context, input *struct {
	ID    int64   `path:"id"`
	Wait  float64 `query:"wait" minimum:"0" maximum:"600" doc:"Seconds for which to hold the answer back, until the run has come as far as until says."`
	Until string  `query:"until" enum:"end,first_tree" default:"end"`
}) (run *api.RunDetail, err error) {
	err = s.await(ctx, input.Wait, func() (bool, error) {
		// This comes first: once no score is due, the run has it.
		due, err := s.isScoreDue(ctx, input.ID)
		if err != nil {
			return false, err
		}
		record, err := s.store.Run(ctx, input.ID)
		if err == nil {
			run, err = s.runDetail(ctx, record)
		}
		return err != nil || !run.State.Active() && !due || input.Until == "first_tree" && run.Progress > 0, err
	})
	return run, err
}

func (s *server) cancelRun(ctx context.Context, input *byID) (*api.RunDetail, error) {
	if err := s.store.CancelRun(ctx, input.ID); err != nil {
		return nil, err
	}
	return s.loadRunDetail(ctx, input.ID)
}

func (s *server) loadRunDetail(ctx context.Context, id int64) (*api.RunDetail, error) {
	run, err := s.store.Run(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.runDetail(ctx, run)
}

func (s *server) cloneRun(ctx context.Context, input *withBody[*api.NewRuns]) ([]api.Run, error) {
	original, err := s.store.Run(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	if original.Kind != store.TrainedRun {
		return nil, original.ErrUntrained("parameters to train with")
	}
	request := *cmp.Or(input.Body, &api.NewRuns{})
	for name, values := range axesOf(request) {
		// Under a peer's name, a change would contradict the original's setting unless that goes.
		for _, value := range values {
			if change, err := params.Parse(map[string]any{name: value}); err == nil {
				maps.DeleteFunc(original.Params, func(name string, _ any) bool { return change.IsSet(name) })
			}
		}
	}
	maps.Copy(original.Params, request.Params)
	request.Params = original.Params
	request.Name = cmp.Or(request.Name, original.Name)
	request.FoldScheme = cmp.Or(request.FoldScheme, original.FoldScheme.Name)
	if len(request.Devices) == 0 {
		request.Devices = []string{original.Device.ID}
	}
	return s.queueRuns(ctx, original.CompetitionID, request)
}

func (s *server) describeRuns(ctx context.Context, records []*store.Run) ([]api.Run, error) {
	runs := make([]api.Run, len(records))
	for i, record := range records {
		var jobs []*store.Job
		if record.State == store.Running && record.Logbook == nil {
			var err error
			if jobs, err = s.store.Jobs(ctx, record.ID); err != nil {
				return nil, err
			}
		}
		runs[i] = s.describeRun(record, jobs)
	}
	return runs, nil
}

func (s *server) describeRun(r *store.Run, jobs []*store.Job) api.Run {
	run := api.Run{
		ID: r.ID, CompetitionID: r.CompetitionID, Kind: r.Kind, Name: r.Name, State: r.State, Error: r.Error,
		Device: r.Device.ID, DeviceKind: r.Device.Kind, DeviceName: r.Device.Name,
		Metric: r.Metric, FoldScheme: r.FoldScheme.Name, Params: r.Params, Outcome: r.Outcome, Marks: r.Marks, DataVersion: r.Data.Version,
		CreatedAt: r.CreatedAt, StartedAt: r.StartedAt, FinishedAt: r.FinishedAt,
	}
	if r.Logbook != nil {
		describeLogged(&run, r.Logbook)
	}
	switch {
	case r.State == store.Finished:
		run.Progress = 1
	case r.State == store.Running && r.Logbook == nil:
		run.Progress, run.SecondsLeft = s.workers.Estimate(r, jobs)
	}
	return run
}

func (s *server) runDetail(ctx context.Context, r *store.Run) (*api.RunDetail, error) {
	jobs, err := s.store.Jobs(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	run := &api.RunDetail{Run: s.describeRun(r, jobs), Report: r.Report, Driver: r.Device.Driver, Version: r.Version}
	for _, job := range jobs {
		if job.Kind != store.FoldJob {
			continue
		}
		fold := api.Fold{Fold: job.Fold + 1, State: job.State}
		if job.Result != nil {
			fold.FitResult = *job.Result
		} else {
			fold.Grown = s.workers.Progress(job).Trees
		}
		// Thresholds come from all folds, so a label metric's fold scores are only final once the run is.
		if job.Fold < len(r.Report.FoldScores) {
			fold.Score = r.Report.FoldScores[job.Fold]
		}
		run.Folds = append(run.Folds, fold)
	}
	if r.Kind != store.TrainedRun {
		for fold, score := range r.Report.FoldScores {
			run.Folds = append(run.Folds, api.Fold{Fold: fold + 1, State: store.Finished, FitResult: store.FitResult{Score: score}})
		}
	}
	for _, role := range downloads {
		if r.File(role) != "" {
			run.Downloads = append(run.Downloads, role)
		}
	}
	return run, nil
}
