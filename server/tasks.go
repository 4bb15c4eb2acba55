package server

import (
	"context"
	"encoding/json"
	"os"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/store"
)

// Waiting is the part of an input that lets a route hold its answer back until work has ended.
type Waiting struct {
	Wait float64 `query:"wait" minimum:"0" maximum:"600" doc:"Seconds for which to hold the answer back, until it is ready."`
}

func (s *server) taskRoutes(routes huma.API) {
	route(routes, "GET /tasks/{id}", "Get a task", func(ctx context.Context, input *struct {
		ID int64 `path:"id"`
		Waiting
	}) (*api.TaskOf[any], error) {
		return awaitTask[any](ctx, s, input.ID, input.Wait)
	})
	route(routes, "POST /tasks/{id}/cancel", "Cancel a task", func(ctx context.Context, input *byID) (*api.TaskOf[any], error) {
		if err := s.store.CancelTask(ctx, input.ID); err != nil {
			return nil, err
		}
		return awaitTask[any](ctx, s, input.ID, 0)
	})
}

// startTask has a worker do a task for a request, unless one already does or did, and waits for some seconds.
func startTask[Result any](ctx context.Context, s *server, task store.Task, request any, wait float64) (_ *api.TaskOf[Result], err error) {
	if task.Request, err = json.Marshal(request); err != nil {
		return nil, err
	}
	started, err := s.store.StartTask(ctx, task)
	if err != nil {
		return nil, err
	}
	return awaitTask[Result](ctx, s, started.ID, wait)
}

// awaitTask describes a task once it has ended or some seconds have passed.
func awaitTask[Result any](ctx context.Context, s *server, id int64, wait float64) (*api.TaskOf[Result], error) {
	var task *store.Task
	err := s.await(ctx, wait, func() (_ bool, err error) {
		task, err = s.store.Task(ctx, id)
		return !task.Job.State.Active(), err
	})
	if err != nil {
		return nil, err
	}
	described := &api.TaskOf[Result]{Task: api.Task{
		ID: id, Kind: task.Kind, State: task.Job.State, Error: task.Job.Error, CreatedAt: task.CreatedAt,
		Progress: s.workers.Progress(&task.Job).Done,
	}}
	if task.Job.State != store.Finished {
		return described, nil
	}
	described.Progress = 1
	return described, s.decodeJSON(task.Job.Output, &described.Result)
}

// decodeJSON reads the file with a hash into a value.
func (s *server) decodeJSON(hash string, into any) error {
	content, err := os.ReadFile(s.store.Path(hash))
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}
