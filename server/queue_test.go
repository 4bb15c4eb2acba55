package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/server/api"
	"podium/store"
)

// awaitQueue returns the queue once it is as wanted.
func (s *site) awaitQueue(wanted string, satisfies func(*api.Queue) bool) *api.Queue {
	s.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		queue, err := s.Queue(s.t.Context())
		if err == nil && satisfies(queue) {
			return queue
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s: %+v, %v", wanted, queue, err)
		}
	}
}

func TestPriorityOrdersRunsAndAPauseOutlastsARestart(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	c := s.create(shop())
	s.must(s.PauseQueue(ctx, true))
	runs := s.queue(c.ID, quick("depth", []any{2, 3, 4, 5}))
	s.must(s.Reschedule(ctx, runs[0].ID, api.ScheduleChange{Priority: store.LowPriority}))
	s.must(s.Reschedule(ctx, runs[3].ID, api.ScheduleChange{Paused: new(true)}))
	s.stop()
	s.start()
	s.must(s.Reschedule(ctx, runs[2].ID, api.ScheduleChange{Priority: store.HighPriority}))
	var listed []int64
	for _, entry := range s.awaitQueue("a worker", func(queue *api.Queue) bool { return len(queue.Workers) > 0 }).Entries {
		listed = append(listed, entry.RunID)
	}
	order := []int64{runs[2].ID, runs[1].ID, runs[0].ID, runs[3].ID}
	if !slices.Equal(listed, order) {
		t.Errorf("the queue lists %v, want %v", listed, order)
	}

	s.must(s.PauseQueue(ctx, false))
	var starts []time.Time
	for _, id := range order[:3] {
		starts = append(starts, *s.ended(id, store.Finished).StartedAt)
	}
	if !slices.IsSortedFunc(starts, time.Time.Compare) || strings.Contains(s.log(runs[3].ID), "Started") {
		t.Errorf("the runs started at %v, and the paused one has the log:\n%s", starts, s.log(runs[3].ID))
	}
	s.must(s.Reschedule(ctx, runs[3].ID, api.ScheduleChange{Paused: new(false)}))
	s.ended(runs[3].ID, store.Finished)
	s.refused(s.Reschedule(ctx, runs[3].ID, api.ScheduleChange{Paused: new(true)}), http.StatusConflict, "not in the queue")
	s.refused(s.RetryRun(ctx, runs[3].ID, ""), http.StatusConflict, "only a failed or cancelled run")
}

// slow asks for a run whose folds last long enough to be interrupted.
func slow(settings ...any) api.NewRuns {
	return quick(append([]any{"iterations", 1500, "early_stopping_rounds", 0, "learning_rate", 0.01, "depth", 6}, settings...)...)
}

func TestAPausedFitGoesOnFromItsCheckpoint(t *testing.T) {
	s, ctx := newSiteWith(t, checkpointsAtOnce), t.Context()
	c := s.create(shop())
	before := s.storedFiles()
	undisturbed := s.train(c.ID, slow())
	filesOfARun := s.storedFiles() - before

	run := s.queue(c.ID, slow())[0]
	// A fold may end, and take its checkpoint with it, just before the pause.
	for round := 1; !strings.Contains(s.log(run.ID), "goes on from its checkpoint"); round++ {
		s.firstTree(run.ID)
		time.Sleep(time.Duration(round) * 10 * time.Millisecond)
		s.must(s.Reschedule(ctx, run.ID, api.ScheduleChange{Paused: new(true)}))
		s.must(s.Reschedule(ctx, run.ID, api.ScheduleChange{Paused: new(false)}))
		s.firstTree(run.ID)
	}
	if got := s.ended(run.ID, store.Finished); got.Fingerprint != undisturbed.Fingerprint {
		t.Errorf("the fingerprints are %s and %s", got.Fingerprint, undisturbed.Fingerprint)
	}
	s.stop()
	s.start()
	if s.storedFiles() > before+2*filesOfARun {
		t.Errorf("%d files are kept, where a run has %d and the competition %d", s.storedFiles(), filesOfARun, before)
	}
}

func TestACancelledRunCanBeRetried(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	c := s.create(shop())
	undisturbed := s.train(c.ID, quick("refit", true))
	s.must(s.PauseQueue(ctx, true))
	run := s.queue(c.ID, quick("refit", true))[0]
	s.must(s.CancelRun(ctx, run.ID))
	s.must(s.PauseQueue(ctx, false))
	if stopped := call[api.Queue](s, "GET /queue", nil).Stopped; len(stopped) != 1 || stopped[0].RunID != run.ID {
		t.Errorf("the stopped runs are %+v", stopped)
	}
	s.refused(s.RetryRun(ctx, run.ID, "gpu:0@nowhere"), http.StatusUnprocessableEntity, "no worker offers it")
	s.must(s.RetryRun(ctx, run.ID, ""))
	if got := s.ended(run.ID, store.Finished); got.Fingerprint != undisturbed.Fingerprint {
		t.Errorf("the fingerprints are %s and %s", got.Fingerprint, undisturbed.Fingerprint)
	}
}
