package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"podium/kernels/devices"
	"podium/server/api"
	"podium/store"
	"podium/trainer/insight"
	"podium/trainer/lab"
	"podium/trainer/metric"
)

// A map takes the best runs only. Files for test are compared whole, so it takes fewer of those.
const mostMappedRuns, mostMappedFiles = 200, 60

type insightTask[Found any] = api.TaskOf[api.Insight[Found]]

// insightRoutes start the tasks that use clusters, item sets, neighbours and spring maps.
func (s *server) insightRoutes(routes huma.API) {
	route(routes, "POST /runs/{id}/failures", "Find where a run fails", s.failures)
	route(routes, "POST /runs/{id}/clusters", "Measure a run by cluster", s.errorsByCluster)
	route(routes, "POST /runs/{id}/contrast", "Find where a run beats another", s.contrast)
	route(routes, "POST /competitions/{id}/map", "Map runs and submissions", s.mapPredictions)
	route(routes, "POST /competitions/{id}/row-map", "Map rows", s.mapRows)
	route(routes, "POST /competitions/{id}/duplicates", "Find duplicates", s.duplicates)
	route(routes, "GET /tasks/{id}/times", "List the times of a task on each device", s.taskTimes)
}

// inquire starts a task on the device that was asked for, or on the one that will finish first.
// Such a task does not wait behind fits, so the queue has no say.
func inquire[Found any](ctx context.Context, s *server, task store.Task, where api.OnDevice, effort lab.Work, inquiry api.Inquiry, wait float64) (*insightTask[Found], error) {
	name, reason := cmp.Or(strings.TrimSpace(where.Device), "auto"), ""
	device, err := s.workers.Resolve(ctx, name)
	if err != nil {
		return nil, invalid("%w", err)
	}
	if pools := s.workers.Pools(); devices.IsAuto(name) && len(pools) > 1 {
		offers, best := make([]lab.Offer, len(pools)), 0
		for i, pool := range pools {
			offers[i].Device = pool
		}
		best, reason = lab.Choose(offers, effort)
		device = pools[best]
	}
	task.Device = device.ID
	started, err := startTask[api.Insight[Found]](ctx, s, task, inquiry, wait)
	if err == nil {
		started.DeviceReason = reason
	}
	return started, err
}

func (s *server) taskTimes(ctx context.Context, input *byID) (times []insight.Timing, _ error) {
	tasks, err := s.store.TaskOnEachDevice(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		var timing insight.Timing
		if task.Job.State == store.Finished {
			if err := s.decodeJSON(task.Job.Output, &timing); err != nil {
				return nil, err
			}
		}
		if timing.Device != "" {
			times = append(times, timing)
		}
	}
	return times, nil
}

// taskOnRuns describes a task on the first run's data, and the runs' out-of-fold predictions.
func (s *server) taskOnRuns(ctx context.Context, kind string, ids ...int64) (task store.Task, inquiry api.Inquiry, _ error) {
	for _, id := range ids {
		run, err := s.store.Run(ctx, id)
		switch {
		case err != nil:
			return task, inquiry, err
		case run.File(store.OutOfFoldFile) == "":
			return task, inquiry, store.Conflict(fmt.Sprintf("run %d has no out-of-fold predictions", id))
		case task.Kind == "":
			task = store.Task{CompetitionID: run.CompetitionID, Kind: kind, Data: run.Data, Folds: run.FoldScheme.Hash}
		case run.CompetitionID != task.CompetitionID:
			return task, inquiry, invalid("runs %d and %d belong to different competitions", ids[0], id)
		}
		inquiry.Entrants = append(inquiry.Entrants, entrantOf(run, task.Data.Metric))
	}
	return task, inquiry, nil
}

func entrantOf(run *store.Run, metric string) api.Entrant {
	entrant := api.Entrant{ID: run.ID, File: run.File(store.SubmissionFile), OutOfFold: run.File(store.OutOfFoldFile), Folds: run.FoldScheme.Hash}
	if run.Metric == metric {
		entrant.Thresholds = run.Report.Thresholds
	}
	return entrant
}

func (s *server) failures(ctx context.Context, input *studyOf[api.OnDevice]) (*insightTask[insight.Failures], error) {
	task, inquiry, err := s.taskOnRuns(ctx, "failures", input.ID)
	if err != nil {
		return nil, err
	}
	return inquire[insight.Failures](ctx, s, task, input.Body, insight.SliceEffort(task.Data.Cells), inquiry, input.Wait)
}

func (s *server) errorsByCluster(ctx context.Context, input *studyOf[api.NewClusters]) (*insightTask[insight.ClusterErrors], error) {
	task, inquiry, err := s.taskOnRuns(ctx, "clusters", input.ID)
	if err != nil {
		return nil, err
	}
	inquiry.Columns, inquiry.Clusters = input.Body.Columns, input.Body.Clusters
	effort := insight.ClusterEffort(task.Data.Cells, inquiry.Clusters)
	return inquire[insight.ClusterErrors](ctx, s, task, input.Body.OnDevice, effort, inquiry, input.Wait)
}

func (s *server) contrast(ctx context.Context, input *studyOf[api.NewContrast]) (*insightTask[insight.Contrast], error) {
	task, inquiry, err := s.taskOnRuns(ctx, "contrast", input.ID, input.Body.Against)
	if err != nil {
		return nil, err
	}
	return inquire[insight.Contrast](ctx, s, task, input.Body.OnDevice, insight.SliceEffort(task.Data.Cells), inquiry, input.Wait)
}

func (s *server) duplicates(ctx context.Context, input *studyOf[api.NewDuplicates]) (*insightTask[insight.Duplicates], error) {
	task, err := s.taskOn(ctx, input.ID, "duplicates")
	if err != nil {
		return nil, err
	}
	c, err := s.readyCompetition(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	effort := insight.DuplicatesEffort(c.Data.Cells, c.TestRows, input.Body.All)
	return inquire[insight.Duplicates](ctx, s, task, input.Body.OnDevice, effort, api.Inquiry{All: input.Body.All}, input.Wait)
}

func (s *server) mapRows(ctx context.Context, input *studyOf[api.NewRowMap]) (*insightTask[insight.RowMap], error) {
	const kind = "row_map"
	c, err := s.readyCompetition(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	task, inquiry := store.Task{CompetitionID: c.ID, Kind: kind, Data: c.Data, Folds: c.FoldSchemes[0].Hash}, api.Inquiry{}
	if run := input.Body.Run; run != 0 {
		if task, inquiry, err = s.taskOnRuns(ctx, kind, run); err != nil {
			return nil, err
		}
		if task.CompetitionID != c.ID {
			return nil, invalid("run %d belongs to another competition", run)
		}
	}
	inquiry.Columns, inquiry.Clusters, inquiry.Rows = input.Body.Columns, input.Body.Clusters, input.Body.Rows
	return inquire[insight.RowMap](ctx, s, task, input.Body.OnDevice, insight.MapEffort(min(inquiry.Rows, c.TrainRows+c.TestRows)), inquiry, input.Wait)
}

func (s *server) mapPredictions(ctx context.Context, input *studyOf[api.NewPredictionMap]) (*insightTask[api.PredictionMap], error) {
	c, err := s.readyCompetition(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	inquiry, most := api.Inquiry{OnTest: input.Body.On == store.TestFile, Rows: c.TrainRows}, mostMappedRuns
	if inquiry.OnTest {
		most = mostMappedFiles
		if err := s.addLoneSubmissions(ctx, c.ID, &inquiry, most/2); err != nil {
			return nil, err
		}
	}
	if err := s.addBestRuns(ctx, c, &inquiry, most); err != nil {
		return nil, err
	}
	if len(inquiry.Entrants) < 2 {
		return nil, store.Conflict("a map needs two scored runs or, on test, two runs or submissions with a file")
	}
	task := store.Task{CompetitionID: c.ID, Kind: "map", Data: c.Data}
	return inquire[api.PredictionMap](ctx, s, task, input.Body.OnDevice, insight.MapEffort(len(inquiry.Entrants)), inquiry, input.Wait)
}

// addLoneSubmissions adds the newest submissions that no run stands for, until the map has so many points.
func (s *server) addLoneSubmissions(ctx context.Context, competition int64, inquiry *api.Inquiry, most int) error {
	submissions, err := s.store.Submissions(ctx, competition)
	slices.SortFunc(submissions, func(a, b *store.Submission) int { return cmp.Compare(b.ID, a.ID) })
	for _, one := range submissions {
		switch {
		case one.RunID != nil || one.Hash == "":
		case len(inquiry.Entrants) == most:
			inquiry.Map.LeftOut++
		default:
			inquiry.Entrants = append(inquiry.Entrants, api.Entrant{ID: one.ID, File: one.Hash})
			inquiry.Map.Points = append(inquiry.Map.Points, api.MappedPrediction{Submission: one.ID})
		}
	}
	return err
}

// addBestRuns adds the runs that were scored by the competition's metric, until the map has so many points.
func (s *server) addBestRuns(ctx context.Context, c *store.Competition, inquiry *api.Inquiry, most int) error {
	scoring, err := metric.Lookup(c.Data.Metric)
	if err != nil {
		return err
	}
	runs, err := s.store.Runs(ctx, c.ID)
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(run *store.Run) bool { return run.Score == nil || run.Metric != c.Data.Metric })
	slices.SortStableFunc(runs, func(a, b *store.Run) int {
		if scoring.HigherIsBetter {
			a, b = b, a
		}
		return cmp.Compare(*a.Score, *b.Score)
	})
	for i, listed := range runs {
		if len(inquiry.Entrants) == most {
			inquiry.Map.LeftOut += len(runs) - i
			break
		}
		run, err := s.store.Run(ctx, listed.ID)
		if err != nil {
			return err
		}
		if entrant := entrantOf(run, ""); entrant.OutOfFold != "" && (entrant.File != "" || !inquiry.OnTest) {
			inquiry.Entrants = append(inquiry.Entrants, entrant)
			inquiry.Map.Points = append(inquiry.Map.Points, api.MappedPrediction{Run: run.ID})
		}
	}
	return nil
}
