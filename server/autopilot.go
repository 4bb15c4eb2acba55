package server

import (
	"context"
	"fmt"
	"slices"

	"podium/server/api"
	"podium/store"
	"podium/trainer/table"
	"podium/trainer/tune"
)

// turnAutopilot keeps one step running.
func (h *helm) turnAutopilot(ctx context.Context) (over bool, err error) {
	pilot := tune.Autopilot{Goal: goalOf(h.sweep), Seconds: 60 * h.sweep.Settings.Minutes}
	for _, trial := range runningTrials(h.sweep) {
		left := pilot.Deadline(trial.Facts.Stage, h.sweep.History()) - h.spent()
		err := h.review(ctx, trial, pilot.PrunesAfter, func(run *store.Run, jobs []*store.Job) bool { return h.overruns(run, jobs, left) })
		if err != nil || trial.Facts.State == tune.Running {
			return false, err
		}
	}
	c, err := h.store.Competition(ctx, h.sweep.CompetitionID)
	if err != nil {
		return false, err
	}
	pilot.Table = tableOf(c)
	step := pilot.Next(h.sweep.History(), h.spent())
	if step == nil {
		return true, nil
	}
	build := h.training(step.Params, h.sweep.Settings.Devices[0])
	if step.Stage == tune.Blend {
		build = h.blending(step)
	}
	return false, h.launch(ctx, step.Trial, fmt.Sprintf("Autopilot %d: %s", h.sweep.ID, step.Title), build)
}

// overruns says whether a run has no seconds left, or its finished folds show that it needs clearly more.
func (h *helm) overruns(run *store.Run, jobs []*store.Job, left float64) bool {
	if left <= 0 || !slices.ContainsFunc(jobs, func(job *store.Job) bool { return job.Result != nil }) {
		return left <= 0
	}
	_, needed := h.workers.Estimate(run, jobs)
	return needed != nil && *needed > 1.25*left
}

func (h *helm) blending(step *tune.Step) runBuilder {
	return func(ctx context.Context, c *store.Competition) (*store.Run, error) {
		// The records know which runs have been deleted meanwhile.
		saved, err := h.store.FindSweep(ctx, h.sweep.ID)
		if err != nil {
			return nil, err
		}
		request := api.NewBlend{Method: string(step.Method)}
		for _, number := range step.Members {
			if id := saved.Trials[number-1].RunID; id != nil {
				request.Runs = append(request.Runs, *id)
			}
		}
		return h.blendRun(ctx, c, request)
	}
}

func tableOf(c *store.Competition) tune.Table {
	t := tune.Table{Task: c.Data.Task, Rows: c.TrainRows, Classes: len(c.Data.Classes)}
	for _, column := range c.Survey.Columns {
		switch profile := column.Profile; {
		case column.Role == "target" && profile.Mean != nil:
			t.LeastTarget, t.MeanTarget, t.GreatestTarget = *profile.Min, *profile.Mean, *profile.Max
		case column.Role == "feature" && column.Kind == table.Categorical:
			t.Categoricals++
		case column.Role == "feature" && column.Kind == table.Text:
			t.Texts++
		}
	}
	return t
}
