package api

import (
	"time"

	"podium/store"
	"podium/trainer/tune"
)

// NewSweep asks for a search over some parameters.
type NewSweep struct {
	Name string `json:"name,omitempty"`
	store.SweepSettings
}

// NewAutopilot asks for the best submission that some minutes allow.
type NewAutopilot struct {
	Minutes    float64 `json:"minutes" exclusiveMinimum:"0" maximum:"10080"`
	Device     string  `json:"device,omitempty" doc:"cpu, gpu, gpu:N or auto. The default is auto."`
	FoldScheme string  `json:"fold_scheme,omitempty" doc:"A fold scheme's name. The default is the competition's first."`
}

// A Sweep is what lists show of a search or an autopilot.
type Sweep struct {
	ID            int64               `json:"id"`
	CompetitionID int64               `json:"competition_id"`
	Kind          string              `json:"kind" enum:"search,autopilot"`
	Name          string              `json:"name"`
	State         store.State         `json:"state" enum:"running,finished,failed,cancelled"`
	Error         string              `json:"error" doc:"Why the sweep failed."`
	Metric        string              `json:"metric"`
	Settings      store.SweepSettings `json:"settings"`
	CreatedAt     time.Time           `json:"created_at"`
	Seconds       float64             `json:"seconds" doc:"How long it has run. Time without a server does not count."`
	Progress      float64             `json:"progress" doc:"The share of the budget that is used, from 0 to 1."`
	EndedTrials   int                 `json:"ended_trials"`
	BestScore     *float64            `json:"best_score"`
	BestRunID     *int64              `json:"best_run_id" doc:"A search's best run, or the run whose submission autopilot chose."`
}

// SweepDetail is the whole of a sweep.
type SweepDetail struct {
	Sweep
	HigherIsBetter bool             `json:"higher_is_better"`
	Trials         []Trial          `json:"trials"`
	Importances    []tune.Influence `json:"importances" doc:"A search's parameters, from the one that mattered most. Empty while there are too few trials."`
}

// A Trial is a step of a sweep.
type Trial struct {
	tune.Trial
	RunID  *int64 `json:"run_id" doc:"Null if the parameters were refused, or the run has been deleted."`
	Device string `json:"device"`
}
