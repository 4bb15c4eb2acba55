package store

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestATaskIsDoneOnceAndGoesWithItsCompetition(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := Open(ctx, t.TempDir())
	check(err)
	defer s.Close()
	c := &Competition{Name: "c"}
	check(s.SaveCompetition(ctx, c))
	start := func(request string) *Task {
		task, err := s.StartTask(ctx, Task{CompetitionID: c.ID, Kind: "study", Request: []byte(request)})
		check(err)
		return task
	}

	first := start("1")
	if again, other := start("1"), start("2"); again.Job.Ticket() != first.Job.Ticket() || other.ID == first.ID {
		t.Errorf("the same request gave %+v, and another %+v", again, other)
	}
	check(s.CancelTask(ctx, first.ID))
	revived := start("1")
	if err := s.FinishJob(ctx, first.Job.Ticket(), &Delivery{}); !errors.Is(err, ErrStale) {
		t.Errorf("a cancelled attempt's result gave %v", err)
	}

	batch := s.NewBatch()
	hash, _, err := batch.Put(strings.NewReader("{}"))
	check(err)
	check(s.FinishJob(ctx, revived.Job.Ticket(), &Delivery{Files: map[string]string{OutputFile: hash}}))
	batch.Close()
	if done := start("1"); done.Job.State != Finished || done.Job.Output != hash {
		t.Errorf("a finished task came back as %+v", done.Job)
	}
	_, err = os.Stat(s.Path(hash))
	check(err)
	check(s.DeleteCompetition(ctx, c.ID))
	check(s.EmptyTrash(ctx))
	if _, err := os.Stat(s.Path(hash)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the result outlived its competition: %v", err)
	}
}
