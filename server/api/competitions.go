// Package api defines what the server's routes take and return. The OpenAPI document is made from it.
package api

import (
	"time"

	"podium/store"
	"podium/trainer/folds"
	"podium/trainer/metric"
)

// Prefix is the path under which the API lies.
const Prefix = "/api/v1"

// System describes the server.
type System struct {
	Version string `json:"version"`
	Limits  Limits `json:"limits"`
}

// Limits are the sizes past which the server refuses a request.
type Limits struct {
	UploadBytes   int64 `json:"upload_bytes"`
	UnpackedBytes int64 `json:"unpacked_bytes" doc:"What an upload's zip archives may unpack to."`
	Files         int   `json:"files" doc:"Tables in one competition."`
	Classes       int   `json:"classes"`
	Folds         int   `json:"folds"`
	GridRuns      int   `json:"grid_runs" doc:"Runs from one request."`
	NameLength    int   `json:"name_length"`
}

// A Competition is what lists show of one.
type Competition struct {
	ID        int64         `json:"id"`
	Name      string        `json:"name"`
	Problem   string        `json:"problem" doc:"What must be corrected before a run can start. Empty when it is ready."`
	IDColumn  string        `json:"id_column"`
	Targets   []string      `json:"targets"`
	Task      metric.Task   `json:"task" enum:"binary,multiclass,regression"`
	Classes   []string      `json:"classes"`
	Metric    metric.Metric `json:"metric"`
	TrainRows int           `json:"train_rows"`
	TestRows  int           `json:"test_rows"`
	Best      *store.Best   `json:"best,omitempty"`
	Runs      RunCounts     `json:"runs"`
	CreatedAt time.Time     `json:"created_at"`
}

// RunCounts counts a competition's runs by state.
type RunCounts struct {
	Queued    int `json:"queued"`
	Running   int `json:"running"`
	Finished  int `json:"finished"`
	Failed    int `json:"failed"`
	Cancelled int `json:"cancelled"`
}

// CompetitionDetail is the whole of a competition.
type CompetitionDetail struct {
	Competition
	store.Survey
	Version     int                     `json:"version" doc:"The version of the data that new runs use."`
	Renames     map[string]string       `json:"renames" doc:"By a column's name in test, the name that it has been given."`
	Files       []store.CompetitionFile `json:"files"`
	FoldSchemes []store.FoldScheme      `json:"fold_schemes" doc:"The first is the default."`
}

// CompetitionChange corrects a competition. What it leaves out stays as it is.
type CompetitionChange struct {
	Name string `json:"name,omitempty"`
	store.Choices
	Roles map[string]store.FileRole `json:"roles,omitempty" doc:"By file id or name: train, test, sample_submission, solution, labels, extra_rows, lookup, features, history, unused, or an empty string to infer it again."`
}

// NewFoldScheme asks for folds. Without a name, one is made from the scheme.
type NewFoldScheme struct {
	Name string `json:"name,omitempty"`
	folds.Scheme
}
