package server

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"podium/server/api"
	"podium/store"
)

// scoreLoggedRuns has workers score the predictions that clients log, one run after another, until ctx ends.
// The records say what is due, so a new server goes on where the last one stopped.
func (s *server) scoreLoggedRuns(ctx context.Context) {
	for ctx.Err() == nil {
		changed := s.store.Changed()
		due, err := s.store.UnscoredRuns(ctx)
		for _, id := range due {
			// A run may have been deleted meanwhile, which is no fault.
			if failure := s.scoreLoggedRun(ctx, id); !errors.Is(failure, store.ErrNotFound) {
				err = errors.Join(err, failure)
			}
		}
		var retry <-chan time.Time
		if err != nil && ctx.Err() == nil {
			slog.Error("could not score a logged run", "error", err)
			changed, retry = nil, time.After(5*time.Second)
		}
		select {
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// isScoreDue says whether a run's predictions are about to be scored.
func (s *server) isScoreDue(ctx context.Context, run int64) (bool, error) {
	due, err := s.store.UnscoredRuns(ctx)
	return slices.Contains(due, run), err
}

func (s *server) scoreLoggedRun(ctx context.Context, id int64) error {
	logbook, err := s.store.Logbook(ctx, id)
	if err != nil {
		return err
	}
	run, err := s.store.Run(ctx, id)
	if err != nil {
		return err
	}
	c, err := s.readyCompetition(ctx, run.CompetitionID)
	if err != nil {
		return err
	}
	artifacts, err := s.store.Artifacts(ctx, store.Folder{Key: logbook.Key()}, "")
	if err != nil {
		return err
	}
	files := s.store.NewBatch()
	defer files.Close()
	scoring := &store.Scoring{Seen: logbook.Unscored}
	predicted := predictionsAmong(artifacts)
	switch template, err := runTemplate(c, api.NewRuns{FoldScheme: logbook.Tags[store.FoldSchemeTag]}); {
	case predicted == nil:
	case err != nil:
		scoring.Key, scoring.Misfit = err.Error(), fmt.Sprintf("the tag %s does not fit: %v", store.FoldSchemeTag, err)
	default:
		asked, _ := json.Marshal([]any{predicted, template.FoldScheme, template.Data}) // The store keeps them as JSON.
		if scoring.Key = fmt.Sprintf("%x", sha256.Sum256(asked)); scoring.Key == logbook.ScoringKey {
			break
		}
		if err := s.askForScore(ctx, &template, predicted, files, scoring); err != nil {
			return err
		}
	}
	if scoring.Misfit != "" {
		scoring.Log = append(scoring.Log, "Could not use the predictions: "+scoring.Misfit+".")
	}
	return s.store.SaveScoring(ctx, id, scoring)
}

// predictionsAmong picks the out-of-fold predictions, and then any for test. Of several, it takes the one nearest
// the top folder, and of those the latest.
func predictionsAmong(artifacts []store.Artifact) (predicted []api.Predicted) {
	slices.SortFunc(artifacts, func(a, b store.Artifact) int {
		return cmp.Or(strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), cmp.Compare(b.ID, a.ID))
	})
	for _, role := range []string{store.OutOfFoldFile, store.TestFile} {
		i := slices.IndexFunc(artifacts, func(artifact store.Artifact) bool { return store.PredictionRole(artifact.Path) == role })
		if i < 0 {
			break
		}
		predicted = append(predicted, api.Predicted{Role: role, Name: artifacts[i].Path, Hash: artifacts[i].Hash})
	}
	return predicted
}

// askForScore waits for a worker, and fills a scoring with what that delivers.
func (s *server) askForScore(ctx context.Context, template *store.Run, predicted []api.Predicted, files *store.Batch, scoring *store.Scoring) error {
	request, err := json.Marshal(predicted)
	if err != nil {
		return err
	}
	task, err := s.store.StartTask(ctx, store.Task{
		CompetitionID: template.CompetitionID, Kind: api.ScoringTask, Request: request, Data: template.Data, Folds: template.FoldScheme.Hash,
	})
	for err == nil && task.Job.State.Active() {
		err = cmp.Or(s.await(ctx, time.Hour.Seconds(), func() (_ bool, err error) {
			task, err = s.store.Task(ctx, task.ID)
			return !task.Job.State.Active(), err
		}), ctx.Err())
	}
	if err != nil {
		return err
	}
	if task.Job.State != store.Finished {
		// Under another key, the next change to the run or its competition tries again.
		scoring.Misfit = cmp.Or(task.Job.Error, "scoring was cancelled; log the file again to score it")
		scoring.Key = scoring.Misfit
	} else if err := s.unpackScore(task.Job.Output, template, files, scoring); err != nil {
		return err
	}
	return s.store.ForgetTask(ctx, task.ID)
}

func (s *server) unpackScore(hash string, run *store.Run, files *store.Batch, scoring *store.Scoring) error {
	delivered, err := zip.OpenReader(s.store.Path(hash))
	if err != nil {
		return err
	}
	defer delivered.Close()
	var scored api.Scored
	for _, entry := range delivered.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if entry.Name == api.ScoredPart {
			err = json.NewDecoder(content).Decode(&scored)
		} else {
			hash, _, err = files.Put(content)
			run.Files = append(run.Files, store.RunFile{Role: entry.Name, Hash: hash})
		}
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	scoring.Misfit, scoring.Log = scored.Misfit, scored.Log
	if run.Outcome, run.Report = scored.Outcome, scored.Report; len(run.Files) > 0 {
		scoring.Run = *run
	}
	return nil
}
