package api

import (
	"time"

	"podium/kernels"
	"podium/store"
)

// A Worker is the process that does one device's jobs.
type Worker struct {
	ID      string       `json:"id"`
	Machine string       `json:"machine" doc:"local is the server's own."`
	Device  kernels.Info `json:"device" doc:"Its id is the name that asks for this worker alone."`
	Version string       `json:"version"`
	Since   time.Time    `json:"since" doc:"When this server first heard from it."`
	Problem string       `json:"problem,omitempty" doc:"Why it takes no jobs."`
	Jobs    []WorkerJob  `json:"jobs"`
}

// A WorkerJob is a job in a worker's hands.
type WorkerJob struct {
	RunID    int64  `json:"run_id,omitempty"`
	Title    string `json:"title"`
	Trees    int    `json:"trees"`
	MaxTrees int    `json:"max_trees"`
}

// A Queue is the workers, and the work that there is for them.
type Queue struct {
	Paused  bool                 `json:"paused"`
	Shared  bool                 `json:"shared" doc:"Whether the records are in PostgreSQL, so that other machines can join."`
	Workers []Worker             `json:"workers"`
	Entries []QueueEntry         `json:"entries" doc:"Tasks, then runs: those that are running, those that wait in the order of their turn, and those that are paused."`
	Stopped []store.BacklogEntry `json:"stopped" doc:"The runs that failed or were cancelled last."`
}

// A QueueEntry is an unfinished run or task.
type QueueEntry struct {
	store.BacklogEntry
	Workers int `json:"workers" doc:"How many workers answer to its device."`
}

// A QueueChange pauses or resumes all fits.
type QueueChange struct {
	Paused bool `json:"paused"`
}

// A ScheduleChange changes what it names of an unfinished run.
type ScheduleChange struct {
	Priority store.Priority `json:"priority,omitempty" enum:"high,normal,low"`
	Paused   *bool          `json:"paused,omitempty"`
	Device   string         `json:"device,omitempty" doc:"The device for what is left of the run. The model is the same on any."`
}

// A Retry queues a failed or cancelled run again.
type Retry struct {
	Device string `json:"device,omitempty" doc:"The default is the run's own."`
}
