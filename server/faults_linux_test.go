package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/store"
)

// fillDisk makes the next file that the server stores meet a full disk.
func (s *site) fillDisk() {
	s.stop()
	s.start()
	s.must(os.Symlink("/dev/full", filepath.Join(s.folder, "reserve")))
}

func TestAFullDiskFailsARunThatCanBeRetried(t *testing.T) {
	s := newSite(t)
	s.fillDisk()
	_, err := s.upload("/competitions", shop())
	s.refused(err, http.StatusInsufficientStorage, "disk is full")

	c := s.create(shop())
	undisturbed := s.train(c.ID, quick())
	s.fillDisk()
	run := s.ended(s.queue(c.ID, quick())[0].ID, store.Failed)
	s.must(s.RetryRun(t.Context(), run.ID, ""))
	if got := s.ended(run.ID, store.Finished); got.Fingerprint != undisturbed.Fingerprint || !strings.Contains(run.Error, "disk is full") {
		t.Errorf("it failed with %q, and the fingerprints are %s and %s", run.Error, got.Fingerprint, undisturbed.Fingerprint)
	}
}
