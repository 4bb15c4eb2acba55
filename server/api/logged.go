package api

import (
	"time"

	"podium/store"
)

// Logged is what lists show of a run that an MLflow client logs.
type Logged struct {
	MLflowID string         `json:"mlflow_id"`
	ParentID int64          `json:"parent_id,omitempty" doc:"The run that this one is nested in."`
	HeardAt  time.Time      `json:"heard_at" doc:"When the client last logged something, to within five seconds."`
	Silent   bool           `json:"silent" doc:"The run has not ended, and its client has logged nothing for two minutes."`
	Unscored bool           `json:"unscored" doc:"Its predictions wait for a worker, or for the competition's data."`
	Misfit   string         `json:"misfit" doc:"Why its oof or test artifact could not be used."`
	Metrics  []LoggedMetric `json:"metrics"`
}

// A LoggedMetric sums up one of a logged run's curves. A value that is not finite is null.
type LoggedMetric struct {
	Key     string   `json:"key"`
	Last    *float64 `json:"last" doc:"The value at the highest step."`
	Lowest  *float64 `json:"lowest"`
	Highest *float64 `json:"highest"`
	Step    int64    `json:"step" doc:"The highest."`
	Calls   int64    `json:"calls" doc:"How many points were sent, repeats too."`
}

// A Logbook is the rest of a logged run, but for its curves and artifacts.
type Logbook struct {
	Author   string            `json:"author"`
	Tags     map[string]string `json:"tags"`
	Datasets []LoggedDataset   `json:"datasets"`
	Parent   *Relative         `json:"parent,omitempty"`
	Children []Relative        `json:"children"`
}

// A LoggedDataset is a data set that a client says it used.
type LoggedDataset struct {
	Name    string `json:"name"`
	Digest  string `json:"digest"`
	Context string `json:"context"`
	Profile string `json:"profile"`
}

// A Relative is a run that another is nested in, or the other way round.
type Relative struct {
	ID            int64       `json:"id"`
	CompetitionID int64       `json:"competition_id"`
	Name          string      `json:"name"`
	State         store.State `json:"state" enum:"queued,running,finished,failed,cancelled"`
}

// A LoggedCurve is a metric's values by step. A long one keeps its ends, and the lowest and highest value of each stretch.
type LoggedCurve struct {
	Points    int       `json:"points" doc:"How many there are before thinning."`
	NotFinite int       `json:"not_finite" doc:"How many of those are NaN or infinite, and so are left out."`
	ByOrder   bool      `json:"by_order" doc:"All points have one step, so steps counts them from 0 instead."`
	Steps     []int64   `json:"steps"`
	Values    []float64 `json:"values"`
}

// An Artifact is a file that was logged for a run, or for one of its models.
type Artifact struct {
	Model string `json:"model" doc:"The name of the logged model that it belongs to, if any."`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	URL   string `json:"url" doc:"The path on this server from which it downloads."`
	Hash  string `json:"hash" doc:"SHA-256 of the content."`
	Image bool   `json:"image"`
}

// ScoringTask is the kind of task that scores a logged run's predictions. Its request is a []Predicted.
const ScoringTask = "scoring"

// Predicted is an artifact that holds predictions.
type Predicted struct {
	Role string `json:"role"`
	Name string `json:"name"`
	Hash string `json:"hash"`
}

// ScoredPart names the Scored in the zip archive that a scoring task delivers. The other entries are a run's files, by role.
const ScoredPart = "scored"

// Scored is what a worker made of a logged run's predictions.
type Scored struct {
	Outcome store.Outcome `json:"outcome"`
	Report  store.Report  `json:"report"`
	Misfit  string        `json:"misfit"`
	Log     []string      `json:"log"`
}
