package store

import (
	"errors"
	"os"
	"strings"
	"testing"

	"podium/kernels"
	"podium/store/storetest"
	"podium/trainer/folds"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, folder string) *Store {
	s, err := OpenOn(t.Context(), folder, storetest.Database(t, folder))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// queueRun returns the jobs of a new run with two folds.
func queueRun(t *testing.T, s *Store) []*Job {
	c := &Competition{Name: "c", FoldSchemes: []FoldScheme{{Scheme: folds.Scheme{Count: 2}}}}
	must(t, s.SaveCompetition(t.Context(), c))
	run := &Run{CompetitionID: c.ID, FoldScheme: c.FoldSchemes[0], Device: kernels.Info{ID: "gpu:0"}, Params: map[string]any{}}
	must(t, s.CreateRuns(t.Context(), []*Run{run}))
	jobs, err := s.Jobs(t.Context(), run.ID)
	must(t, err)
	return jobs
}

func TestOnlyTheLatestAttemptDelivers(t *testing.T) {
	t.Parallel()
	s, ctx := open(t, t.TempDir()), t.Context()
	jobs := queueRun(t, s)
	old := jobs[0].Ticket()
	must(t, s.StartJob(ctx, old, kernels.Info{}, ""))
	must(t, s.Requeue(ctx, old, "it froze", Suspect))
	latest := Ticket{Job: old.Job, Attempt: old.Attempt + 1}
	deliver := func(ticket Ticket, trees int) error {
		return s.FinishJob(ctx, ticket, &Delivery{Result: &FitResult{Trees: trees}})
	}

	refusals := []error{deliver(old, 1), s.FailJob(ctx, old, "late")}
	must(t, errors.Join(deliver(latest, 2), deliver(jobs[1].Ticket(), 2)))
	for i, err := range append(refusals, deliver(latest, 3)) {
		if !errors.Is(err, ErrStale) {
			t.Errorf("write %d: got %v, want ErrStale", i, err)
		}
	}
	jobs, err := s.Jobs(ctx, jobs[0].RunID)
	must(t, err)
	if len(jobs) != 3 || jobs[0].Result.Trees != 2 || jobs[2].Kind != AssembleJob {
		t.Errorf("%d jobs, and the first has %+v", len(jobs), jobs[0].Result)
	}
}

func TestFilesLastWhileHeldOrNamed(t *testing.T) {
	t.Parallel()
	s := open(t, t.TempDir())
	put := func(batch *Batch) string {
		hash, _, err := batch.Put(strings.NewReader("same"))
		must(t, err)
		return hash
	}
	first, second := s.NewBatch(), s.NewBatch()
	hash := put(first)
	put(second)
	expect := func(when string, want bool) {
		t.Helper()
		must(t, s.Sweep(t.Context()))
		if _, err := os.Stat(s.Path(hash)); (err == nil) != want {
			t.Fatalf("%s: %v", when, err)
		}
	}
	first.Close()
	expect("held by another batch", true)
	job := queueRun(t, s)[0]
	must(t, s.FinishJob(t.Context(), job.Ticket(), &Delivery{Files: map[string]string{OutputFile: hash}}))
	second.Close()
	expect("named by a job", true)
	must(t, s.CancelRun(t.Context(), job.RunID))
	expect("after the run was cancelled", false)
	must(t, os.WriteFile(s.Path(hash), nil, 0o600))
	expect("left by a crash", false)
}

func TestNewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	database := storetest.Database(t, folder)
	s, err := OpenOn(t.Context(), folder, database)
	must(t, err)
	must(t, s.writer.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)").Error)
	must(t, s.Close())
	if _, err := OpenOn(t.Context(), folder, database); err == nil || !strings.Contains(err.Error(), "newer Podium") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAJobThatGetsNoFurtherFails(t *testing.T) {
	t.Parallel()
	s, ctx := open(t, t.TempDir()), t.Context()
	jobs := queueRun(t, s)
	must(t, s.FinishJob(ctx, jobs[1].Ticket(), &Delivery{Result: &FitResult{}, Files: map[string]string{OutputFile: "fold"}}))
	ticket, deaths := jobs[0].Ticket(), 0
	for ; s.StartJob(ctx, ticket, kernels.Info{}, "1") == nil; ticket.Attempt++ {
		deaths++
		must(t, s.SaveCheckpoint(ctx, ticket, Checkpoint{Hash: "state", Version: "1", Trees: min(deaths, 20)}))
		must(t, s.Requeue(ctx, ticket, "it crashed\x00", Guilty))
	}
	if deaths != 20+MaxDeaths-2 {
		t.Errorf("it failed at death %d", deaths)
	}

	must(t, s.RetryRun(ctx, jobs[0].RunID, kernels.Info{ID: "cpu"}))
	jobs, err := s.Jobs(ctx, jobs[0].RunID)
	must(t, err)
	if first := jobs[0]; first.State != Queued || first.Device != "cpu" || first.CheckpointFor("1") != "state" || first.CheckpointFor("2") != "" || jobs[1].Output != "fold" {
		t.Errorf("after a retry the jobs are %+v and %+v", first, jobs[1])
	}
}

func TestARunWithoutAWorkerIsNotRunning(t *testing.T) {
	t.Parallel()
	s, ctx := open(t, t.TempDir()), t.Context()
	job := queueRun(t, s)[0]
	expect := func(want State) {
		t.Helper()
		must(t, s.Strand(ctx, job.Device))
		run, err := s.Run(ctx, job.RunID)
		if must(t, err); run.State != want {
			t.Errorf("the run is %s, want %s", run.State, want)
		}
	}
	must(t, s.StartJob(ctx, job.Ticket(), kernels.Info{}, ""))
	expect(Running)
	must(t, s.Requeue(ctx, job.Ticket(), "it fell silent", Suspect))
	expect(Queued)
}
