package server_test

import (
	"archive/zip"
	"os"
	"strings"
	"testing"

	"podium/store"
)

// The folder is Podium 0.1.0's, which was killed with one run finished, one half done and two queued.
// The fingerprints are those that it went on to give.
func TestAFolderOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	s := &site{t: t, folder: t.TempDir()}
	archive, err := zip.OpenReader("testdata/folder-0.1.0.zip")
	s.must(err)
	defer archive.Close()
	s.must(os.CopyFS(s.folder, archive))
	s.start()
	defer s.stop()

	for id, want := range map[int64]string{1: "0f65dd478ac9365e", 2: "129efa277565f48a", 3: "f612e524a33c5bcf", 4: "65f67d46dc0bfebf"} {
		if run := s.ended(id, store.Finished); !strings.HasPrefix(run.Fingerprint, want) {
			t.Errorf("run %d has the fingerprint %s, want %s", id, run.Fingerprint, want)
		}
		if rows := s.rows(id, store.SubmissionFile); len(rows) != 21 {
			t.Errorf("the submission of run %d has %d lines", id, len(rows))
		}
	}
	if log := s.log(2); strings.Count(log, "Fold 1 kept") != 1 || !strings.Contains(log, "Fold 3 starts again") {
		t.Errorf("the half-done run has the log:\n%s", log)
	}
}
