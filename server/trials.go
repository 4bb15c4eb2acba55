package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"podium/server/api"
	"podium/server/setup"
	"podium/store"
	"podium/trainer/params"
	"podium/trainer/tune"
)

// A runBuilder makes a trial's run, or refuses to.
type runBuilder func(context.Context, *store.Competition) (*store.Run, error)

// training builds a run with some parameters, on top of those that all trials share.
func (h *helm) training(chosen map[string]any, deviceID string) runBuilder {
	return func(ctx context.Context, c *store.Competition) (*store.Run, error) {
		template, err := runTemplate(c, api.NewRuns{FoldScheme: h.sweep.Settings.FoldScheme})
		if err != nil {
			return nil, err
		}
		device, err := h.workers.Resolve(ctx, deviceID)
		if err != nil {
			return nil, err
		}
		point, err := checkedParams(c, params.Overlaid(h.sweep.Settings.Params, chosen))
		return runAt(template, point, device), err
	}
}

// launch saves a trial and queues its run. If the run is refused, as for parameters that contradict, only the trial fails.
func (h *helm) launch(ctx context.Context, facts tune.Trial, name string, build runBuilder) error {
	defer h.lock(h.sweep.CompetitionID)()
	c, err := h.readyCompetition(ctx, h.sweep.CompetitionID)
	if err != nil {
		return err
	}
	if c.Data.Metric != h.sweep.Metric {
		return fmt.Errorf("the competition's metric was changed from %s to %s", h.sweep.Metric, c.Data.Metric)
	}
	trial := &store.Trial{SweepID: h.sweep.ID, Facts: facts}
	h.sweep.Trials = append(h.sweep.Trials, trial)
	run, err := build(ctx, c)
	if errors.As(err, new(setup.Refusal)) {
		trial.Facts.State, trial.Facts.Note = tune.Failed, err.Error()
		return h.store.AddTrial(ctx, trial, nil, 0)
	} else if err != nil {
		return err
	}
	folds, family := run.FoldScheme.Count, "autopilot"
	if h.sweep.Kind == store.SearchSweep {
		folds, family = searchOf(h.sweep).FirstFolds(folds), "sweep"
	}
	trial.Device, run.Name, run.Marks.Tags = run.Device.ID, name, []string{fmt.Sprintf("%s-%d", family, h.sweep.ID)}
	return h.store.AddTrial(ctx, trial, run, folds)
}

// A pruner says after how many folds a trial is stopped, or 0.
type pruner func(number int, scores []float64, folds int, trials []tune.Trial) int

// review ends a running trial if its run has ended, its first folds are poor, or late says that it is out of time.
func (h *helm) review(ctx context.Context, trial *store.Trial, prunesAfter pruner, late func(*store.Run, []*store.Job) bool) error {
	facts := &trial.Facts
	run, err := h.store.Run(ctx, *cmp.Or(trial.RunID, new(int64)))
	if errors.Is(err, store.ErrNotFound) {
		facts.State, facts.Note = tune.Stopped, "its run was deleted"
		return h.store.EndTrial(ctx, trial)
	} else if err != nil {
		return err
	}
	jobs, err := h.store.Jobs(ctx, run.ID)
	if err != nil {
		return err
	}
	scores := firstFoldScores(jobs)
	switch folds := prunesAfter(facts.Number, scores, run.FoldScheme.Count, h.sweep.History()); {
	case folds > 0 && run.State != store.Finished:
		scores = scores[:folds]
		facts.State, facts.Note = tune.Pruned, fmt.Sprintf("behind most earlier trials after fold %d", folds)
	case run.State == store.Finished && run.Score == nil:
		facts.State, facts.Note = tune.Failed, "the metric is not defined for its predictions"
	case run.State == store.Finished:
		facts.State, facts.Score = tune.Complete, run.Score
	case run.State == store.Failed:
		facts.State, facts.Note = tune.Failed, run.Error
	case run.State == store.Cancelled:
		facts.State, facts.Note = tune.Stopped, "its run was cancelled"
	case late != nil && late(run, jobs):
		facts.State, facts.Note = tune.Stopped, "it would not have finished in time"
	case len(jobs) < run.FoldScheme.Count && !slices.ContainsFunc(jobs, func(job *store.Job) bool { return job.State != store.Finished }):
		return h.store.QueueLaterFolds(ctx, run)
	default:
		return nil
	}
	facts.FoldScores, facts.Cost = scores, costOf(run, jobs)
	return h.store.EndTrial(ctx, trial)
}

// firstFoldScores stops at the first fold without a score, since which of the later ones have one is chance.
func firstFoldScores(jobs []*store.Job) (scores []float64) {
	for _, job := range jobs {
		if job.Kind != store.FoldJob || job.Result == nil || job.Result.Score == nil {
			break
		}
		scores = append(scores, *job.Result.Score)
	}
	return scores
}

// costOf carries the finished folds' times over to all folds. It leaves out reading, which a worker does only once.
func costOf(run *store.Run, jobs []*store.Job) (cost tune.Cost) {
	folds, finished := float64(run.FoldScheme.Count), 0.0
	for _, job := range jobs {
		if job.Kind == store.FoldJob && job.Result != nil {
			seconds := job.Result.Seconds
			finished++
			cost.Seconds += seconds.Total - seconds.Read
			cost.Setup += seconds.Total - seconds.Read - seconds.Boost - seconds.Predict
			cost.Rounds += float64(max(job.Result.Grown, 1))
		}
	}
	if finished > 0 {
		cost = tune.Cost{Seconds: cost.Seconds * folds / finished, Setup: cost.Setup * folds / finished, Rounds: cost.Rounds / finished}
	}
	switch {
	case run.State != store.Finished:
	case finished == 0:
		cost.Seconds = run.FinishedAt.Sub(run.CreatedAt).Seconds()
	default:
		cost.Seconds = max(cost.Seconds, run.Seconds.Total-run.Seconds.Read)
	}
	return cost
}
