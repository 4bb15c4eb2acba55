package api

import (
	"encoding/json"
	"fmt"
	"time"

	"podium/kernels"
	"podium/store"
	"podium/trainer/folds"
)

// WorkerPrefix is the path of the routes that only workers may call. They are not in the OpenAPI document.
const WorkerPrefix = Prefix + "/worker"

// JobPath is where the routes for one attempt at a job lie, under WorkerPrefix.
func JobPath(ticket store.Ticket) string {
	return fmt.Sprintf("/jobs/%d/%d", ticket.Job, ticket.Attempt)
}

// OwnMachine names the server's machine.
const OwnMachine = "local"

// A Presence says who a worker is. It sends one every second, and with each job that it claims or starts.
type Presence struct {
	// ID is the process's own, and new each time that it starts.
	ID      string       `json:"id"`
	Machine string       `json:"machine"`
	Device  kernels.Info `json:"device"`
	Version string       `json:"version"`
}

// Name is the device name that asks for this worker alone.
func (p Presence) Name() string {
	if p.Machine == OwnMachine && p.Device.Kind == "gpu" {
		return p.Device.ID
	}
	return p.Device.ID + "@" + p.Machine
}

// Names lists the device names that the worker answers to.
func (p Presence) Names() []string { return []string{p.Device.Kind, p.Name()} }

// A Welcome answers a Presence.
type Welcome struct {
	Workspace string `json:"workspace"`
}

// A Departure is how a worker ended.
type Departure struct {
	// Cause is worded to follow "its worker".
	Cause string      `json:"cause"`
	Blame store.Blame `json:"blame"`
}

// An Assignment is all that a worker needs to know for a job.
type Assignment struct {
	Kind   store.JobKind  `json:"kind"`
	Fold   int            `json:"fold"`
	Title  string         `json:"title"`
	Data   store.Data     `json:"data"`
	Params map[string]any `json:"params"`
	// Folds is the hash of the frozen folds, which Scheme made.
	Folds  string       `json:"folds"`
	Scheme folds.Scheme `json:"scheme"`
	// Alone is set once a worker has died on the job: it then shares the device with no other.
	Alone bool `json:"alone"`
	// Checkpoint is the hash of the state that a fit goes on from, if any. It saves the next after CheckpointInterval.
	Checkpoint         string        `json:"checkpoint"`
	CheckpointInterval time.Duration `json:"checkpoint_interval"`
	// Fits lists the run's fits for the steps that follow the folds: the folds in order, then any refit.
	Fits []FinishedFit `json:"fits"`
	// Notices are those that the run has so far.
	Notices []string `json:"notices"`
	// A blend has Blend, and its members' files by role.
	Blend *store.Blend      `json:"blend"`
	Files map[string]string `json:"files"`
	// A task has its kind and its request, and of the above only Data and Folds.
	Task    string          `json:"task"`
	Request json.RawMessage `json:"request"`
}

// A FinishedFit is an earlier job's result, and the hash of its output.
type FinishedFit struct {
	store.FitResult
	Output string `json:"output"`
}

// A Heartbeat says that a worker still has a job, and how far it is.
type Heartbeat struct {
	Trees    int     `json:"trees"`
	MaxTrees int     `json:"max_trees"`
	Seconds  float64 `json:"seconds"`
	// Done is the share of the work, for a job that is not counted in trees.
	Done float64 `json:"done"`
	// Curve replaces the rounds from From on.
	From  int         `json:"from"`
	Curve store.Curve `json:"curve"`
}

// A JobFailure is why a job cannot be done.
type JobFailure struct {
	Cause string `json:"cause"`
}

// A Receipt answers a delivery.
type Receipt struct {
	// Next is the ticket of a job that follows from it, for the same worker.
	Next *store.Ticket `json:"next"`
}

// DeliveryPart names the part that holds a store.Delivery, in the multipart body that finishes a job.
// The other parts are files, named for their roles.
const DeliveryPart = "delivery"
