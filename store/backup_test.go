package store

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"podium/store/storetest"
)

// finishWith ends a job with a file of some content as its output.
func finishWith(t *testing.T, s *Store, job *Job, content string) (hash string) {
	batch := s.NewBatch()
	defer batch.Close()
	hash, _, err := batch.Put(strings.NewReader(content))
	must(t, err)
	must(t, s.FinishJob(t.Context(), job.Ticket(), &Delivery{Result: &FitResult{Trees: 7}, Files: map[string]string{OutputFile: hash}}))
	return hash
}

func describeRun(t *testing.T, s *Store, id int64) string {
	run, err := s.Run(t.Context(), id)
	must(t, err)
	jobs, err := s.Jobs(t.Context(), id)
	must(t, err)
	for _, job := range jobs {
		job.RiverID = 0
	}
	text, err := json.Marshal([]any{run, jobs})
	must(t, err)
	return string(text)
}

func TestABackupOfAnOpenStoreIsRestoredOnEitherDatabase(t *testing.T) {
	t.Parallel()
	folder, ctx := t.TempDir(), t.Context()
	s := open(t, folder)
	job := queueRun(t, s)[0]
	hash := finishWith(t, s, job, "a fold's model")
	gone := &Competition{Name: "gone"}
	must(t, s.SaveCompetition(ctx, gone))
	must(t, s.writer.Exec("DELETE FROM competitions WHERE id = ?", gone.ID).Error)
	var saved bytes.Buffer
	contents, err := Backup(ctx, folder, storetest.Database(t, folder), &saved)
	if err != nil || contents.Files != 1 || contents.Lost != 0 {
		t.Fatalf("got %+v, %v", contents, err)
	}

	other := t.TempDir()
	for target, database := range map[string]string{filepath.Join(t.TempDir(), "new"): "", other: storetest.Database(t, other)} {
		_, err := Restore(ctx, target, database, bytes.NewReader(saved.Bytes()))
		must(t, err)
		restored, err := OpenOn(ctx, target, database)
		must(t, err)
		if got, want := describeRun(t, restored, job.RunID), describeRun(t, s, job.RunID); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		content, _ := os.ReadFile(restored.Path(hash))
		next := &Competition{Name: "next"}
		must(t, restored.SaveCompetition(ctx, next))
		if string(content) != "a fold's model" || next.ID != gone.ID+1 {
			t.Errorf("the file holds %q, and the id after %d is %d", content, gone.ID, next.ID)
		}
		if _, err := Restore(ctx, target, database, bytes.NewReader(saved.Bytes())); err == nil || !strings.Contains(err.Error(), "not empty") {
			t.Errorf("restoring over it gave %v", err)
		}
		must(t, restored.Close())
	}
}

// onFirstWrite interrupts a backup while it saves its first file.
type onFirstWrite struct {
	bytes.Buffer
	interrupt func()
}

func (w *onFirstWrite) Write(p []byte) (int, error) {
	if w.Len() == 0 {
		w.interrupt()
	}
	return w.Buffer.Write(p)
}

func TestABackupOutlastsFilesThatAreDeletedUnderIt(t *testing.T) {
	t.Parallel()
	folder, ctx := t.TempDir(), t.Context()
	s := open(t, folder)
	jobs := queueRun(t, s)
	for i, job := range jobs {
		finishWith(t, s, job, strings.Repeat("ab"[i:i+1], 4<<20))
	}
	var cancelErr error
	saved := &onFirstWrite{interrupt: func() { cancelErr = s.CancelRun(ctx, jobs[0].RunID) }}
	contents, err := Backup(ctx, folder, storetest.Database(t, folder), saved)
	if err != nil || cancelErr != nil || contents.Files != 1 || contents.Lost != 0 {
		t.Fatalf("got %+v, %v, %v", contents, err, cancelErr)
	}
	target := t.TempDir()
	_, err = Restore(ctx, target, "", saved)
	must(t, err)
	restored, err := Open(ctx, target)
	must(t, err)
	defer restored.Close()
	if run, err := restored.Run(ctx, jobs[0].RunID); err != nil || run.State != Cancelled {
		t.Errorf("the records are from before the files went: %+v, %v", run, err)
	}
}

func TestABadBackupRestoresNothing(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := open(t, folder)
	must(t, os.Remove(s.Path(finishWith(t, s, queueRun(t, s)[0], "lost"))))
	var saved, foreign bytes.Buffer
	if contents, err := Backup(t.Context(), folder, storetest.Database(t, folder), &saved); err != nil || contents.Lost != 1 {
		t.Fatalf("got %+v, %v", contents, err)
	}
	packer, err := zstd.NewWriter(&foreign)
	must(t, err)
	must(t, tar.NewWriter(packer).WriteHeader(&tar.Header{Name: "files/../../outside"}))
	must(t, packer.Close())
	for want, content := range map[string]io.Reader{
		"cut short":           bytes.NewReader(saved.Bytes()[:saved.Len()-2]),
		"not a Podium backup": strings.NewReader("id,y\n1,2\n"),
		"holds no records":    strings.NewReader(""),
		`holds "files/../..`:  &foreign,
	} {
		target := t.TempDir()
		_, err := Restore(t.Context(), target, "", content)
		if left, _ := os.ReadDir(target); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("got %v and the files %v, want %s", err, left, want)
		}
	}
}

func TestMoveTakesAStoppedWorkspaceToAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	folder, second, ctx := t.TempDir(), t.TempDir(), t.Context()
	database := storetest.Postgres(t, folder)
	refused := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	s, err := Open(ctx, folder)
	must(t, err)
	job := queueRun(t, s)[0]
	must(t, s.writer.Exec("UPDATE runs SET name = ?", "a\x00b\xff").Error)
	refused(Move(ctx, folder, database), "another podium serve")
	must(t, s.Close())
	must(t, Move(ctx, folder, database))
	_, err = Open(ctx, folder)
	refused(err, "its records are in PostgreSQL")

	s, err = Open(ctx, second)
	must(t, err)
	must(t, s.Close())
	refused(Move(ctx, second, database), "already holds a workspace")
	if run, err := open(t, folder).Run(ctx, job.RunID); err != nil || run.Name != "a\uFFFDb\uFFFD" {
		t.Errorf("got %+v, %v", run, err)
	}
}
