package server_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"podium/store"
)

// A test orders a fault by making a file of that name in the data folder.
const (
	killOnce    = "kill-once"
	freezeOnce  = "freeze-once"
	crashAlways = "crash-always"
)

// A saboteur carries a worker's requests, and strikes when the worker is about to hand in a job.
type saboteur struct {
	folder string
	frozen atomic.Bool
}

func (s *saboteur) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.HasSuffix(request.URL.Path, "/finish") {
		if os.Remove(filepath.Join(s.folder, killOnce)) == nil {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
		}
		if _, err := os.Stat(filepath.Join(s.folder, crashAlways)); err == nil {
			fmt.Fprintln(os.Stderr, "fatal error: out of memory\na stack trace follows")
			os.Exit(2)
		}
		if os.Remove(filepath.Join(s.folder, freezeOnce)) == nil {
			s.frozen.Store(true)
		}
	}
	if s.frozen.Load() {
		select {}
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (s *site) order(fault string) { s.must(os.WriteFile(filepath.Join(s.folder, fault), nil, 0o600)) }

func TestRunSurvivesItsWorker(t *testing.T) {
	t.Parallel()
	for fault, cause := range map[string]string{killOnce: "was killed", freezeOnce: "no sign of life"} {
		t.Run(fault, func(t *testing.T) {
			s := newSite(t)
			c := s.create(shop())
			undisturbed := s.train(c.ID, quick())
			s.order(fault)
			run := s.train(c.ID, quick())
			if run.Fingerprint != undisturbed.Fingerprint || !strings.Contains(s.log(run.ID), cause) {
				t.Errorf("fingerprints %s and %s, and the log:\n%s", undisturbed.Fingerprint, run.Fingerprint, s.log(run.ID))
			}
		})
	}
}

func TestJobThatKeepsKillingItsWorkerFails(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	s.order(crashAlways)
	if run := s.ended(s.queue(c.ID, quick())[0].ID, store.Failed); !strings.Contains(run.Error, "fatal error: out of memory") {
		t.Errorf("error: %q", run.Error)
	}
	s.must(os.Remove(filepath.Join(s.folder, crashAlways)))
	s.train(c.ID, quick())
}

func TestRestartsAreNotHeldAgainstARun(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	interrupted, waiting := s.queue(c.ID, endless())[0], s.queue(c.ID, quick())[0]
	for range store.MaxDeaths + 1 {
		s.firstTree(interrupted.ID)
		s.stop()
		s.start()
	}
	s.must(s.try(fmt.Sprintf("POST /runs/%d/cancel", interrupted.ID), nil, nil))
	s.ended(waiting.ID, store.Finished)
}
