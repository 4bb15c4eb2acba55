package server_test

import (
	"fmt"
	"net/http"
	"reflect"
	"testing"
	"time"

	"podium/server/api"
	"podium/store"
	"podium/trainer/tune"
)

func (s *site) startSweep(settings store.SweepSettings) int64 {
	s.t.Helper()
	settings.Devices = []string{"cpu"}
	return call[api.SweepDetail](s, "POST /competitions/1/sweeps", api.NewSweep{SweepSettings: settings}).ID
}

// sweepEnded waits for a sweep's end, which must be in a state.
func (s *site) sweepEnded(id int64, state store.State) *api.SweepDetail {
	s.t.Helper()
	sweep, err := s.Sweep(s.t.Context(), id, patience)
	s.must(err)
	if sweep.State != state {
		s.t.Fatalf("sweep %d is %s, want %s: %s", id, sweep.State, state, sweep.Error)
	}
	return sweep
}

// reaches waits until a sweep has started a trial, and returns it.
func (s *site) reaches(id int64, number int) api.Trial {
	s.t.Helper()
	for {
		sweep, err := s.Sweep(s.t.Context(), id, 10*time.Millisecond)
		s.must(err)
		if len(sweep.Trials) >= number {
			return sweep.Trials[number-1]
		} else if sweep.State != store.Running {
			s.t.Fatalf("the sweep is %s before trial %d: %s", sweep.State, number, sweep.Error)
		}
	}
}

func TestASweepRepeatsAcrossARestart(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	settings := store.SweepSettings{
		Space:  tune.Space{{Name: "learning_rate"}, {Name: "grow_policy"}},
		Params: map[string]any{"iterations": 10, "depth": 3}, Trials: 16, Seed: 5, Window: 2,
	}
	calm := s.sweepEnded(s.startSweep(settings), store.Finished)
	id := s.startSweep(settings)
	s.reaches(id, 5)
	s.stop()
	s.start()
	interrupted := s.sweepEnded(id, store.Finished)

	if runs := call[[]api.Run](s, "GET /competitions/1/runs", nil); len(runs) != 32 {
		t.Errorf("two sweeps of 16 trials made %d runs", len(runs))
	}
	pruned := 0
	for i, trial := range interrupted.Trials {
		if trial.Cost = calm.Trials[i].Cost; !reflect.DeepEqual(trial.Trial, calm.Trials[i].Trial) {
			t.Errorf("got %+v, and without the restart %+v", trial.Trial, calm.Trials[i].Trial)
		}
		if trial.State == tune.Pruned {
			pruned++
			if run := s.ended(*trial.RunID, store.Cancelled); len(run.Folds) > 2 {
				t.Errorf("pruned trial %d had %d folds queued", trial.Number, len(run.Folds))
			}
		} else if *trial.Score < *interrupted.BestScore {
			t.Errorf("trial %d beats the best", trial.Number)
		}
	}
	if pruned == 0 || interrupted.Importances[0].Name != "learning_rate" {
		t.Errorf("%d trials were pruned, and the importances are %v", pruned, interrupted.Importances)
	}
}

func TestAGridGoesOnPastAContradiction(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	sweep := s.sweepEnded(s.startSweep(store.SweepSettings{Method: tune.Grid, Params: quick().Params, Space: tune.Space{
		{Name: "bootstrap_type", Values: []any{"No", "MVS"}}, {Name: "subsample", Values: []any{0.5, 1}},
	}}), store.Finished)
	var states []tune.State
	for _, trial := range sweep.Trials {
		states = append(states, trial.State)
	}
	if fmt.Sprint(states) != "[failed complete complete complete]" {
		t.Errorf("got %v", states)
	}
	s.must(s.try(fmt.Sprintf("DELETE /sweeps/%d", sweep.ID), nil, nil))
	s.ended(*sweep.BestRunID, store.Finished)
}

func TestASweepStopsItsRuns(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	settings := store.SweepSettings{Space: tune.Space{{Name: "rsm"}}, Params: endless().Params, Trials: 5}
	id := s.startSweep(settings)
	s.must(s.try(fmt.Sprintf("DELETE /runs/%d", *s.reaches(id, 1).RunID), nil, nil))
	third := s.reaches(id, 3)
	s.must(s.CancelSweep(t.Context(), id))
	s.ended(*third.RunID, store.Cancelled)
	s.refused(s.CancelSweep(t.Context(), id), http.StatusConflict, "already ended")

	settings.Minutes = 0.005
	for _, trial := range s.sweepEnded(s.startSweep(settings), store.Failed).Trials {
		s.ended(*trial.RunID, store.Cancelled)
	}
}

func TestBadSweepsAreRefused(t *testing.T) {
	s := newSite(t)
	s.create(form{"train.csv": shop()["train.csv"]})
	depth := tune.Space{{Name: "depth"}}
	for cause, settings := range map[string]store.SweepSettings{
		"needs a budget":        {Space: depth},
		"both varied and fixed": {Space: depth, Trials: 1, Params: map[string]any{"depth": 3}},
		"rsm":                   {Space: tune.Space{{Name: "rsm", Min: new(0.5), Max: new(2.0)}}, Trials: 1},
		"does not suit":         {Space: tune.Space{{Name: "loss_function"}}, Trials: 1},
		"no fold scheme":        {Space: depth, Trials: 1, FoldScheme: "other"},
		"at most 1000":          {Method: tune.Grid, Space: tune.Space{{Name: "rsm", Steps: 40}, {Name: "subsample", Steps: 40}}},
	} {
		s.refused(s.try("POST /competitions/1/sweeps", api.NewSweep{SweepSettings: settings}, nil), http.StatusUnprocessableEntity, cause)
	}
	_, err := s.StartAutopilot(t.Context(), 1, api.NewAutopilot{Minutes: 1})
	s.refused(err, http.StatusConflict, "no test file")
}

func TestAutopilotAlwaysHasASubmission(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	started, err := s.StartAutopilot(t.Context(), 1, api.NewAutopilot{Minutes: 1e-6, Device: "cpu"})
	s.must(err)
	pilot := s.sweepEnded(started.ID, store.Finished)
	if rows := s.rows(*pilot.BestRunID, "submission"); len(pilot.Trials) != 1 || len(rows) != testRows+1 {
		t.Errorf("%d steps gave a submission of %d lines", len(pilot.Trials), len(rows))
	}
}

func TestAutopilotTrainsAndBlends(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	started, err := s.StartAutopilot(t.Context(), 1, api.NewAutopilot{Minutes: 60, Device: "cpu"})
	s.must(err)
	step := s.reaches(started.ID, 1)
	for step.Stage != tune.Blend {
		step = s.reaches(started.ID, step.Number+1)
	}
	blend := s.ended(*step.RunID, store.Finished)
	s.must(s.CancelSweep(t.Context(), started.ID))
	// Guessing scores a log loss of 0.69.
	if len(blend.Blend.Members) != 3 || *blend.Score > 0.35 {
		t.Errorf("a blend of %d runs scores %v", len(blend.Blend.Members), *blend.Score)
	}
}
