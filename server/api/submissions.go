package api

import (
	"time"

	"podium/server/leaderboard"
)

// A Board is a competition's submissions, and what is known of its leaderboards.
type Board struct {
	Submissions   []Submission  `json:"submissions" doc:"Oldest first."`
	Leaderboards  []Leaderboard `json:"leaderboards"`
	CVPublic      *float64      `json:"cv_public" doc:"The rank correlation of cross-validation and public scores, leaving out duplicates. It needs three submissions."`
	CVPrivate     *float64      `json:"cv_private"`
	PrivateHidden bool          `json:"private_hidden" doc:"Whether the solution's private scores are being held back."`
	Marking       *Task         `json:"marking,omitempty" doc:"Present while submissions are scored against a new solution or by a new metric."`
}

// A Submission is a file of predictions for test, with its scores.
type Submission struct {
	ID          int64      `json:"id"`
	Name        string     `json:"name" doc:"The file's name."`
	Description string     `json:"description"`
	RunID       *int64     `json:"run_id"`
	HasFile     bool       `json:"has_file" doc:"False if only its scores were imported."`
	DuplicateOf *int64     `json:"duplicate_of" doc:"The first submission that predicts exactly the same."`
	CV          *float64   `json:"cv" doc:"Its run's score, if that is by the competition's metric."`
	Public      PartResult `json:"public"`
	Private     PartResult `json:"private"`
	Final       bool       `json:"final"`
	Notices     []string   `json:"notices"`
	CreatedAt   time.Time  `json:"created_at"`
	SubmittedAt *time.Time `json:"submitted_at" doc:"When Kaggle got it."`
}

// A PartResult is a submission's on one part of test.
type PartResult struct {
	Score    *float64              `json:"score" doc:"As typed or imported, or else from the solution."`
	Reported bool                  `json:"reported" doc:"Whether it was typed or imported."`
	Standing *leaderboard.Standing `json:"standing,omitempty"`
}

// A Leaderboard describes an imported one.
type Leaderboard struct {
	Part    string `json:"part" enum:"public,private"`
	Name    string `json:"name"`
	Teams   int    `json:"teams"`
	Partial bool   `json:"partial" doc:"Only the first page was imported, so medals are not known."`
}

// NewSubmission asks for a run's submission.
type NewSubmission struct {
	RunID int64 `json:"run_id"`
}

// SubmissionChange edits a submission. What it leaves out stays as it is.
type SubmissionChange struct {
	Name        string   `json:"name,omitempty"`
	Description *string  `json:"description,omitempty" maxLength:"2000"`
	Public      *float64 `json:"public,omitempty"`
	Private     *float64 `json:"private,omitempty"`
	Clear       []string `json:"clear,omitempty" enum:"public,private" doc:"The typed or imported scores to forget."`
	Final       *bool    `json:"final,omitempty" doc:"At most two submissions are final."`
}

// Chosen names the submissions to compare.
type Chosen struct {
	Submissions []int64 `json:"submissions" minItems:"2" maxItems:"30" uniqueItems:"true" doc:"The first that has a run is the bootstrap's baseline."`
}

// A SubmissionComparison says how alike submissions are, and whether one is really better.
type SubmissionComparison struct {
	Submissions []int64 `json:"submissions"`
	leaderboard.Similarity
	Bootstrap *Bootstrap `json:"bootstrap,omitempty" doc:"Present if at least two of the submissions have runs."`
}

// A Bootstrap compares out-of-fold predictions with those of a baseline, which comes first.
type Bootstrap struct {
	Submissions []int64            `json:"submissions"`
	Gains       []leaderboard.Gain `json:"gains"`
	Rows        int                `json:"rows" doc:"The rows of train that all of the runs validated."`
	Draws       int                `json:"draws"`
}

// NewShakeUp asks for a shake-up.
type NewShakeUp struct {
	Submissions []int64 `json:"submissions,omitempty" maxItems:"30" uniqueItems:"true" doc:"The default is the 30 best by cross-validation that have runs and are not duplicates."`
	PublicShare float64 `json:"public_share,omitempty" minimum:"0" exclusiveMaximum:"1" doc:"The share of test that is public. The default is the solution's, or else 0.3."`
}

// A ShakeUp is how some submissions fare on resampled leaderboards.
type ShakeUp struct {
	Submissions []int64 `json:"submissions"`
	leaderboard.Shake
	Recommended []int64 `json:"recommended" doc:"The two submissions whose better private score is best on average, the stronger first."`
}

// A Study is what a worker needs for a task on submissions.
type Study struct {
	Entrants []Entrant
	// Solution is a file's hash, for marking.
	Solution string
	// PublicRows and PrivateRows are for a shake-up.
	PublicRows, PrivateRows int
}

// An Entrant is a submission in a study. Its strings are file hashes; OutOfFold and Folds are empty without a run.
type Entrant struct {
	ID                     int64
	File, OutOfFold, Folds string
	Thresholds             []float64
}
