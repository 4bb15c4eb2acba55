package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"podium/server/api"
	"podium/server/setup"
	"podium/store"
	"podium/trainer/choose"
	"podium/trainer/table"
	"podium/trainer/tune"
)

// turnAutopilot keeps one step running.
func (h *helm) turnAutopilot(ctx context.Context) (over bool, err error) {
	pilot := tune.Autopilot{Goal: goalOf(h.sweep), Seconds: 60 * h.sweep.Settings.Minutes}
	for _, trial := range runningTrials(h.sweep) {
		deadline := pilot.Deadline(trial.Facts.Stage, h.sweep.History())
		if trial.Facts.Task != nil {
			// A search may take half of the time that was left, since its features need runs to be of use.
			err = h.reviewSearch(ctx, trial, (trial.Facts.Task.Began+deadline)/2)
		} else {
			err = h.review(ctx, trial, pilot.PrunesAfter, func(run *store.Run, jobs []*store.Job) bool { return h.overruns(run, jobs, deadline-h.spent()) })
		}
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
	if step.Stage == tune.Features {
		return false, h.launchSearch(ctx, step.Trial)
	}
	build := h.training(step.Params, h.sweep.Settings.Devices[0])
	if step.Stage == tune.Blend {
		build = h.blending(step)
	}
	return false, h.launch(ctx, step.Trial, fmt.Sprintf("Autopilot %d: %s", h.sweep.ID, step.Title), build)
}

func (h *helm) launchSearch(ctx context.Context, facts tune.Trial) error {
	var request api.NewFeatureSearch
	request.Params, request.FoldScheme, request.Device = facts.Params, h.sweep.Settings.FoldScheme, h.sweep.Settings.Devices[0]
	task, err := h.searchFeatures(ctx, h.sweep.CompetitionID, request, 0)
	switch {
	case errors.As(err, new(setup.Refusal)):
		facts.State, facts.Note = tune.Failed, err.Error()
	case err != nil:
		return err
	default:
		facts.Task = &tune.Errand{ID: task.ID, Began: h.spent()}
	}
	trial := &store.Trial{SweepID: h.sweep.ID, Device: request.Device, Facts: facts}
	h.sweep.Trials = append(h.sweep.Trials, trial)
	return h.store.AddTrial(ctx, trial, nil, 0)
}

// reviewSearch ends the feature search's step if its task has ended, or the sweep's seconds have passed a deadline.
func (h *helm) reviewSearch(ctx context.Context, trial *store.Trial, deadline float64) error {
	facts := &trial.Facts
	task, err := awaitTask[choose.Finding](ctx, h.server, facts.Task.ID, 0)
	switch {
	case err != nil:
		return err
	case task.Result != nil:
		facts.State, facts.Note = tune.Complete, fmt.Sprintf("kept %d of %d candidates", len(task.Result.Features), task.Result.Tried)
		facts.Params = map[string]any{"recipe": task.Result.Recipe}
	case task.State == store.Failed:
		facts.State, facts.Note = tune.Failed, task.Error
	case task.State == store.Cancelled:
		facts.State, facts.Note = tune.Stopped, "its task was cancelled"
	case h.spent() >= deadline:
		facts.State, facts.Note = tune.Stopped, "it would not have finished in time"
	default:
		return nil
	}
	facts.Cost.Seconds = h.spent() - facts.Task.Began
	return h.store.EndTrial(ctx, trial)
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
		if column.Role == "feature" {
			t.Features++
		}
		switch profile := column.Profile; {
		case column.Role == "target" && profile.Mean != nil && len(c.Data.Targets) == 1:
			t.LeastTarget, t.MeanTarget, t.GreatestTarget = *profile.Min, *profile.Mean, *profile.Max
		case column.Role == "feature" && column.Kind == table.Categorical:
			t.Categoricals++
		case column.Role == "feature" && column.Kind == table.Text:
			t.Texts++
		}
	}
	return t
}
