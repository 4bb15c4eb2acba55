package api

import (
	"time"

	"podium/store"
	"podium/trainer/model"
)

// ParameterText is NAME=VALUE settings, or a dictionary or constructor call pasted from Python.
type ParameterText struct {
	Text string `json:"text"`
}

// ParsedParameters is what a ParameterText sets, under Podium's names.
type ParsedParameters struct {
	Params  map[string]any `json:"params"`
	Notices []string       `json:"notices"`
}

// NewRuns asks for a run for every combination of the listed values and devices.
type NewRuns struct {
	Name       string           `json:"name,omitempty"`
	Params     map[string]any   `json:"params,omitempty" doc:"Values or their text, under Podium's names or a peer's. A list for a parameter that takes one value joins the grid."`
	Grid       map[string][]any `json:"grid,omitempty" doc:"Values to try, for any parameter."`
	Devices    []string         `json:"devices,omitempty" doc:"Each is cpu, gpu, gpu:N or auto. The default is auto."`
	FoldScheme string           `json:"fold_scheme,omitempty" doc:"A fold scheme's name. The default is the competition's first."`
}

// A Run is what lists show of one.
type Run struct {
	ID            int64          `json:"id"`
	CompetitionID int64          `json:"competition_id"`
	Kind          string         `json:"kind" enum:"trained,blend,uploaded,logged"`
	Name          string         `json:"name"`
	State         store.State    `json:"state" enum:"queued,running,finished,failed,cancelled"`
	Error         string         `json:"error" doc:"Why the run failed."`
	Device        string         `json:"device" doc:"Empty for an uploaded or logged run."`
	DeviceKind    string         `json:"device_kind,omitempty" enum:"cpu,gpu"`
	DeviceName    string         `json:"device_name"`
	Metric        string         `json:"metric"`
	FoldScheme    string         `json:"fold_scheme"`
	Params        map[string]any `json:"params" doc:"The parameters that were asked for, under Podium's names, or those that were logged."`
	DataVersion   int            `json:"data_version,omitempty" doc:"The version of the competition's data that it was made on."`
	Logged        *Logged        `json:"logged,omitempty"`
	store.Outcome
	store.Marks
	Progress    float64    `json:"progress" doc:"From 0 to 1. An estimate, as early stopping may end a fold at any time."`
	SecondsLeft *float64   `json:"seconds_left"`
	CreatedAt   time.Time  `json:"created_at"`
	StartedAt   *time.Time `json:"started_at,omitempty"`
	FinishedAt  *time.Time `json:"finished_at,omitempty"`
}

// RunDetail is the whole of a run, but for its curves, features and log.
type RunDetail struct {
	Run
	store.Report
	Driver    string   `json:"driver"`
	Version   string   `json:"version" doc:"The version of Podium that trained it."`
	Folds     []Fold   `json:"folds"`
	Downloads []string `json:"downloads" enum:"submission,oof,test,model"`
}

// A Fold is one of a run's fits.
type Fold struct {
	Fold  int         `json:"fold" doc:"Counts from 1."`
	State store.State `json:"state" enum:"queued,running,finished,failed,cancelled"`
	store.FitResult
}

// Curves holds each fold's loss by round, as far as it has come.
type Curves struct {
	Name  string      `json:"name" doc:"What the validation curves measure. Training curves measure the loss."`
	Folds []FoldCurve `json:"folds"`
}

// A FoldCurve is one fold's part of Curves.
type FoldCurve struct {
	Fold  int       `json:"fold" doc:"Counts from 1."`
	Train []float32 `json:"train"`
	Valid []float32 `json:"valid"`
}

// Features describes what a run's trees could split on. Both lists start with the most important.
type Features struct {
	Features []Feature          `json:"features"`
	Columns  []model.Importance `json:"columns" doc:"Gain by column of the table."`
}

// A Feature is a binned column, as the first fold that had it binned it.
type Feature struct {
	Name       string    `json:"name"`
	Kind       string    `json:"kind"`
	Bins       int       `json:"bins"`
	Importance float64   `json:"importance" doc:"Share of the gain of all splits, as a mean over folds."`
	Borders    []float64 `json:"borders,omitempty" hidden:"true"`
}

// An Explanation is TreeSHAP of the last fold's model, on a sample of the rows that it was validated on.
type Explanation struct {
	State store.State `json:"state" enum:"queued,running,finished,failed"`
	Error string      `json:"error"`
	model.Summary
}

// A Comparison says whether runs made the same model, and if not, why not.
type Comparison struct {
	SameModel   bool                  `json:"same_model"`
	Verdict     string                `json:"verdict"`
	Differences []string              `json:"differences" enum:"origin,data,folds,parameters,seed,version"`
	Parameters  []ParameterDifference `json:"parameters"`
	Runs        []RunDetail           `json:"runs"`
}

// A ParameterDifference is a parameter on which runs disagree, with its value in each of them,
// or null where Podium did not train the run.
type ParameterDifference struct {
	Name   string `json:"name"`
	Values []any  `json:"values"`
}
