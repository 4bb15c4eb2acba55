package runner

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"podium/kernels"
	"podium/server/api"
	"podium/store"
	"podium/trainer"
)

func TestCacheIsBoundedAndReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cache{budget: 20, patience: time.Minute}
		loaded := ""
		use := func(keys ...string) {
			l := c.lease()
			defer l.end()
			for _, key := range keys {
				_, _ = cached(l, key, func() (string, int64, error) {
					if loaded += key; key == "!" {
						return "", 0, errors.New("unreadable")
					}
					return key, 10, nil
				})
			}
		}
		expect := func(when, want string) {
			t.Helper()
			if loaded != want {
				t.Errorf("%s: loaded %q, want %q", when, loaded, want)
			}
			loaded = ""
		}
		use("a", "b", "c", "a")
		use("a", "b", "c")
		expect("one job's inputs stay, even past the budget", "abc")
		use("d")
		use("b", "c", "a")
		expect("the least recently used goes", "da")
		time.Sleep(59 * time.Second)
		use("a")
		time.Sleep(59 * time.Second)
		use("a")
		expect("use puts the release off", "")
		time.Sleep(61 * time.Second)
		use("a", "!", "!")
		expect("after idling, and after an error", "a!!")
	})
}

func TestFitsSideBySideShareTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, err := openLanes(kernels.Info{ID: "cpu", Kind: "cpu", Threads: 4})
		if err != nil {
			t.Fatal(err)
		}
		seconds := make([]float64, 3)
		for i, fit := range []struct{ cells, seconds int }{{1, 2}, {1, 4}, {1 << 30, 8}} {
			go func() {
				seat, _ := l.take(t.Context(), fit.cells, false)
				time.Sleep(time.Duration(fit.seconds) * time.Second)
				seconds[i] = seat.seconds()
				seat.leave()
			}()
			synctest.Wait()
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		// The small fits overlap for two seconds, and the large one waits to have the device alone.
		if want := []float64{1, 3, 8}; !slices.Equal(seconds, want) {
			t.Errorf("got %v, want %v", seconds, want)
		}
	})
}

func TestHeartbeatsRebuildTheCurveAndTheEstimate(t *testing.T) {
	s, record := &Supervisor{live: map[store.Ticket]*liveJob{}}, &store.Job{State: store.Running}
	j := &job{seat: &seat{lanes: new(lanes)}, hurry: make(chan struct{}, 1)}
	for _, step := range []struct {
		trees  int
		curves [][]float64
	}{{1, [][]float64{{9}}}, {3, [][]float64{{9, 8}, {9, 8, 7}}}, {7, [][]float64{{6, 5, 4, 3}}}} {
		last := step.curves[len(step.curves)-1]
		for _, curve := range step.curves {
			j.progress(trainer.Progress{Trees: step.trees - len(last) + len(curve), MaxTrees: 100, Train: curve, Valid: curve})
		}
		s.Hear(record.Ticket(), j.nextHeartbeat())
		if got, want := s.Curve(record), appendPoints(nil, last); !slices.Equal(got.Train, want) || !slices.Equal(got.Valid, want) {
			t.Errorf("at %d trees: got %v, want %v", step.trees, got, want)
		}
	}

	s.Hear(record.Ticket(), api.Heartbeat{Trees: 20, MaxTrees: 1000, Seconds: 2})
	finished := &store.Job{ID: 1, State: store.Finished, Result: &store.FitResult{Grown: 40, Seconds: trainer.Seconds{Total: 4}}}
	run := &store.Run{Refit: true}
	run.FoldScheme.Count = 2
	if progress, left := s.Estimate(run, []*store.Job{finished, record}); progress != 0.5 || *left != 6 {
		t.Errorf("one and a half fits of three: progress %v and %v seconds left", progress, *left)
	}
}
