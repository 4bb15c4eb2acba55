package api

import (
	"time"

	"podium/store"
)

// A Task is long work that makes no run.
type Task struct {
	ID           int64       `json:"id"`
	Kind         string      `json:"kind"`
	State        store.State `json:"state" enum:"queued,running,finished,failed,cancelled"`
	Error        string      `json:"error" doc:"Why the task failed."`
	Progress     float64     `json:"progress" doc:"From 0 to 1."`
	DeviceReason string      `json:"device_reason,omitempty" doc:"Why auto chose its device. Only the answer that starts a task has it."`
	CreatedAt    time.Time   `json:"created_at"`
}

// A TaskOf is a task, with its result once it has finished.
type TaskOf[Result any] struct {
	Task
	Result *Result `json:"result,omitempty"`
}
