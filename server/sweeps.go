package server

import (
	"cmp"
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/tune"
)

const (
	mostTrials    = 1000
	defaultWindow = 4
)

func (s *server) sweepRoutes(routes huma.API) {
	route(routes, "POST /competitions/{id}/sweeps", "Start a sweep", s.startSearch, created)
	route(routes, "POST /competitions/{id}/autopilot", "Start autopilot", s.startAutopilot, created)
	route(routes, "GET /competitions/{id}/sweeps", "List sweeps", s.listSweeps)
	route(routes, "GET /sweeps/{id}", "Get a sweep", s.getSweep)
	route(routes, "POST /sweeps/{id}/cancel", "Cancel a sweep", func(ctx context.Context, input *byID) (*api.SweepDetail, error) {
		if err := s.store.EndSweep(ctx, input.ID, store.Cancelled, ""); err != nil {
			return nil, err
		}
		return s.sweepDetail(ctx, input.ID)
	})
	deletion(routes, "DELETE /sweeps/{id}", "Delete a sweep", s.store.DeleteSweep)
}

func (s *server) startSearch(ctx context.Context, input *withBody[api.NewSweep]) (*api.SweepDetail, error) {
	settings := input.Body.SweepSettings
	settings.Method, settings.Window = cmp.Or(settings.Method, tune.TPE), cmp.Or(settings.Window, defaultWindow)
	if len(settings.Devices) == 0 {
		for _, device := range s.workers.Pools() {
			settings.Devices = append(settings.Devices, device.ID)
		}
	}
	sweep := &store.Sweep{CompetitionID: input.ID, Kind: store.SearchSweep, Name: input.Body.Name, Settings: settings}
	return s.startSweep(ctx, sweep, completeSearch)
}

func (s *server) startAutopilot(ctx context.Context, input *withBody[api.NewAutopilot]) (*api.SweepDetail, error) {
	request := input.Body
	settings := store.SweepSettings{Minutes: request.Minutes, Devices: []string{cmp.Or(request.Device, "auto")}, FoldScheme: request.FoldScheme}
	sweep := &store.Sweep{CompetitionID: input.ID, Kind: store.AutopilotSweep, Settings: settings}
	return s.startSweep(ctx, sweep, func(c *store.Competition, _ *store.SweepSettings) error {
		if c.Data.Test == "" {
			return store.Conflict("autopilot makes a submission, and the competition has no test file; add one first")
		}
		return nil
	})
}

// startSweep settles a sweep's name, folds and devices, and saves it if check passes. steerSweeps does the rest.
func (s *server) startSweep(ctx context.Context, sweep *store.Sweep, check func(*store.Competition, *store.SweepSettings) error) (*api.SweepDetail, error) {
	defer s.lock(sweep.CompetitionID)()
	c, err := s.readyCompetition(ctx, sweep.CompetitionID)
	if err != nil {
		return nil, err
	}
	settings := &sweep.Settings
	template, err := runTemplate(c, api.NewRuns{Name: sweep.Name, FoldScheme: settings.FoldScheme})
	if err != nil {
		return nil, err
	}
	devices, err := s.resolveDevices(ctx, settings.Devices)
	if err != nil {
		return nil, err
	}
	if isAutomatic(settings.Devices) {
		template.Device = devices[0]
		if err := s.placeRuns(ctx, &template); err != nil {
			return nil, err
		}
		devices[0] = template.Device
	}
	sweep.Name, sweep.Metric, settings.FoldScheme, settings.Devices = template.Name, template.Metric, template.FoldScheme.Name, nil
	for _, device := range devices {
		settings.Devices = append(settings.Devices, device.ID)
	}
	if err := check(c, settings); err != nil {
		return nil, err
	}
	if err := s.store.CreateSweep(ctx, sweep); err != nil {
		return nil, err
	}
	return s.sweepDetail(ctx, sweep.ID)
}

// completeSearch fills in a search's ranges and budget, and refuses what no trial could run.
func completeSearch(c *store.Competition, settings *store.SweepSettings) (err error) {
	if settings.Space, err = settings.Space.Complete(); err != nil {
		return invalid("%w", err)
	}
	size, unbounded := settings.Space.GridSize(), settings.Trials == 0 && settings.Minutes == 0
	switch {
	case settings.Method != tune.Grid && unbounded:
		return invalid("a sweep needs a budget: give trials, minutes or both")
	case settings.Method == tune.Grid && size > mostTrials:
		return invalid("a sweep can have at most %d trials, and this grid has more; shorten its lists, or search it with tpe", mostTrials)
	case settings.Method == tune.Grid:
		settings.Trials = min(cmp.Or(settings.Trials, size), size)
	}
	for _, d := range settings.Space {
		if _, fixed := settings.Params[d.Name]; fixed {
			return invalid("%s is both varied and fixed: keep one", d.Name)
		}
		for _, value := range d.Extremes() {
			if err := checkVariedValue(c, settings, d.Name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkVariedValue accepts a value that suits the shared parameters, alone or beside some value of another dimension.
func checkVariedValue(c *store.Competition, settings *store.SweepSettings, name string, value any) error {
	_, refusal := checkedParams(c, params.Overlaid(settings.Params, map[string]any{name: value}))
	for _, other := range settings.Space {
		if refusal != nil && other.Name != name && slices.ContainsFunc(other.Extremes(), func(beside any) bool {
			_, err := checkedParams(c, params.Overlaid(settings.Params, map[string]any{name: value, other.Name: beside}))
			return err == nil
		}) {
			return nil
		}
	}
	return refusal
}

func checkedParams(c *store.Competition, settings map[string]any) (params.Params, error) {
	point, err := params.Parse(settings)
	if err != nil {
		return point, invalid("%w", err)
	}
	return point, checkPoint(c, point)
}

func (s *server) listSweeps(ctx context.Context, input *byID) ([]api.Sweep, error) {
	records, err := s.store.Sweeps(ctx, input.ID)
	sweeps := make([]api.Sweep, len(records))
	for i, record := range records {
		sweeps[i] = describeSweep(record)
	}
	return sweeps, err
}

func (s *server) getSweep(ctx context.Context, input *struct {
	ID   int64   `path:"id"`
	Wait float64 `query:"wait" minimum:"0" maximum:"600" doc:"Seconds for which to hold the answer back, until the sweep has ended."`
}) (*api.SweepDetail, error) {
	err := s.await(ctx, input.Wait, func() (bool, error) {
		running, err := s.store.RunningSweeps(ctx)
		return !slices.Contains(running, input.ID), err
	})
	if err != nil {
		return nil, err
	}
	return s.sweepDetail(ctx, input.ID)
}

func (s *server) sweepDetail(ctx context.Context, id int64) (*api.SweepDetail, error) {
	record, err := s.store.FindSweep(ctx, id)
	if err != nil {
		return nil, err
	}
	sweep := &api.SweepDetail{Sweep: describeSweep(record), HigherIsBetter: goalOf(record).HigherIsBetter}
	for _, trial := range record.Trials {
		sweep.Trials = append(sweep.Trials, api.Trial{Trial: trial.Facts, RunID: trial.RunID, Device: trial.Device})
	}
	if record.Kind == store.SearchSweep {
		sweep.Importances = searchOf(record).Importances(record.History())
	}
	return sweep, nil
}

func describeSweep(r *store.Sweep) api.Sweep {
	sweep := api.Sweep{
		ID: r.ID, CompetitionID: r.CompetitionID, Kind: r.Kind, Name: r.Name, State: r.State, Error: r.Error,
		Metric: r.Metric, Settings: r.Settings, CreatedAt: r.CreatedAt, Seconds: r.Spent,
		EndedTrials: len(r.Trials) - len(runningTrials(r)),
	}
	sweep.Progress = float64(sweep.EndedTrials) / float64(cmp.Or(r.Settings.Trials, mostTrials))
	if r.Settings.Minutes > 0 {
		sweep.Progress = min(max(sweep.Progress, r.Spent/60/r.Settings.Minutes), 1)
	}
	if r.State == store.Finished {
		sweep.Progress = 1
	}
	choose := goalOf(r).Best
	if r.Kind == store.AutopilotSweep {
		choose = tune.Autopilot{Goal: goalOf(r)}.Result
	}
	if best := choose(r.History()); best != nil {
		sweep.BestScore, sweep.BestRunID = best.Score, r.Trials[best.Number-1].RunID
	}
	return sweep
}

func runningTrials(sweep *store.Sweep) []*store.Trial {
	return slices.DeleteFunc(slices.Clone(sweep.Trials), func(trial *store.Trial) bool { return trial.Facts.State != tune.Running })
}

func goalOf(sweep *store.Sweep) tune.Goal {
	scoring, _ := metric.Lookup(sweep.Metric) // it was a ready competition's
	return tune.Goal{HigherIsBetter: scoring.HigherIsBetter}
}

func searchOf(sweep *store.Sweep) tune.Search {
	s := sweep.Settings
	return tune.Search{Goal: goalOf(sweep), Method: s.Method, Space: s.Space, Seed: s.Seed, Window: s.Window, Prune: !s.KeepPoor}
}
