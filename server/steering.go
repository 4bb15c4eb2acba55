package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"podium/store"
	"podium/trainer/tune"
)

const (
	// steeringInterval bounds how late a deadline is noticed.
	steeringInterval = 100 * time.Millisecond
	// A restart gives back at most clockSeconds of a sweep's time.
	clockSeconds = 1
	// Two trials a worker keep it busy while one of them is assembled.
	trialsPerWorker = 2
	// A search gives up if this many runs fail before any completes.
	mostFailures = 5
)

// A helm steers one running sweep. Each decision is saved before the next, so a new server goes on from the records.
type helm struct {
	*server
	sweep *store.Sweep
	// began is when the sweep would have begun, had it never paused.
	began time.Time
	// turn reviews the running trials and starts the next ones. It says whether the sweep is over.
	turn func(context.Context) (over bool, err error)
}

// steerSweeps moves every running sweep on, whenever the records change, until ctx ends.
func (s *server) steerSweeps(ctx context.Context) {
	helms := map[int64]*helm{}
	for ctx.Err() == nil {
		changed := s.store.Changed()
		running, err := s.store.RunningSweeps(ctx)
		maps.DeleteFunc(helms, func(id int64, _ *helm) bool { return !slices.Contains(running, id) })
		var tick <-chan time.Time
		for _, id := range running {
			if helms[id] == nil {
				helms[id] = &helm{server: s}
			}
			tick = time.After(steeringInterval)
			if cause := helms[id].steer(ctx, id); cause != nil && ctx.Err() == nil {
				delete(helms, id)
				if store.Unavailable(cause) {
					// The sweep goes on from its records once the database is back.
					continue
				}
				// A sweep that was cancelled or deleted meanwhile refuses this too, which is no fault.
				failure := s.store.EndSweep(ctx, id, store.Failed, cause.Error())
				if !errors.Is(failure, store.ErrNotFound) && !errors.As(failure, new(store.Conflict)) {
					err = errors.Join(err, failure)
				}
			}
		}
		if err != nil && ctx.Err() == nil {
			if !store.Unavailable(err) {
				slog.Error("could not steer the sweeps", "error", err)
			}
			tick = time.After(time.Second)
		}
		select {
		case <-changed:
		case <-tick:
		case <-ctx.Done():
		}
	}
}

func (h *helm) steer(ctx context.Context, id int64) (err error) {
	if h.sweep == nil {
		if h.sweep, err = h.store.FindSweep(ctx, id); err != nil {
			return err
		}
		h.began, h.turn = time.Now().Add(-time.Duration(h.sweep.Spent*float64(time.Second))), h.turnSearch
		if h.sweep.Kind == store.AutopilotSweep {
			h.turn = h.turnAutopilot
		}
	}
	over, err := h.turn(ctx)
	if err == nil && (over || h.spent() > h.sweep.Spent+clockSeconds) {
		h.sweep.Spent = h.spent()
		err = h.store.SaveSpent(ctx, id, h.sweep.Spent)
	}
	if err != nil || !over {
		return err
	}
	if history := h.sweep.History(); goalOf(h.sweep).Best(history) == nil {
		cause := "the time ran out"
		for _, trial := range history {
			cause = cmp.Or(trial.Note, cause)
		}
		return fmt.Errorf("no trial was completed: %s", cause)
	}
	return h.store.EndSweep(ctx, id, store.Finished, "")
}

func (h *helm) spent() float64 { return time.Since(h.began).Seconds() }

func (h *helm) turnSearch(ctx context.Context) (over bool, err error) {
	search, settings := searchOf(h.sweep), h.sweep.Settings
	for _, trial := range runningTrials(h.sweep) {
		if err := h.review(ctx, trial, search.PrunesAfter, nil); err != nil {
			return false, err
		}
	}
	if settings.Minutes > 0 && h.spent() >= 60*settings.Minutes || h.onlyFails() {
		return true, nil
	}
	for len(h.sweep.Trials) < cmp.Or(settings.Trials, mostTrials) {
		device, free := h.idlestDevice()
		if !free {
			return false, nil
		}
		next, ready := search.Next(h.sweep.History())
		if !ready {
			return false, nil
		}
		name := fmt.Sprintf("%s, trial %d", cmp.Or(h.sweep.Name, fmt.Sprintf("Sweep %d", h.sweep.ID)), next.Number)
		if err := h.launch(ctx, next, name, h.training(next.Params, device)); err != nil {
			return false, err
		}
	}
	return len(runningTrials(h.sweep)) == 0, nil
}

// onlyFails says whether the first trials that got a run have all failed.
func (h *helm) onlyFails() bool {
	failures := 0
	for _, trial := range h.sweep.Trials {
		if trial.Facts.State != tune.Failed {
			break
		}
		if trial.RunID != nil {
			failures++
		}
	}
	return failures >= mostFailures
}

// idlestDevice returns the device whose workers have room for the most trials, and whether that is any.
func (h *helm) idlestDevice() (device string, free bool) {
	room := map[string]int{}
	for _, device := range h.sweep.Settings.Devices {
		room[device] = trialsPerWorker * h.workers.Count(device)
	}
	for _, trial := range runningTrials(h.sweep) {
		room[trial.Device]--
	}
	device = slices.MaxFunc(h.sweep.Settings.Devices, func(a, b string) int { return room[a] - room[b] })
	return device, room[device] > 0
}
