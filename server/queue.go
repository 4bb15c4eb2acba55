package server

import (
	"cmp"
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"podium/kernels"
	"podium/server/api"
	"podium/store"
)

// queueRoutes show and steer the queue. Each answers with the queue as it then is.
func (s *server) queueRoutes(routes huma.API) {
	route(routes, "GET /queue", "Get the workers and the queue", func(ctx context.Context, _ *struct{}) (*api.Queue, error) {
		return s.describeQueue(ctx)
	})
	route(routes, "PATCH /queue", "Pause or resume the queue", thenQueue(s, func(ctx context.Context, input *struct{ Body api.QueueChange }) error {
		return s.store.PauseQueue(ctx, input.Body.Paused)
	}))
	route(routes, "PATCH /runs/{id}/schedule", "Reschedule a run", thenQueue(s, s.reschedule))
	route(routes, "POST /runs/{id}/retry", "Retry a run", thenQueue(s, s.retry))
}

func thenQueue[Input any](s *server, change func(context.Context, *Input) error) func(context.Context, *Input) (*api.Queue, error) {
	return func(ctx context.Context, input *Input) (*api.Queue, error) {
		if err := change(ctx, input); err != nil {
			return nil, err
		}
		return s.describeQueue(ctx)
	}
}

func (s *server) reschedule(ctx context.Context, input *withBody[api.ScheduleChange]) (err error) {
	change := input.Body
	if change.Device != "" {
		device, err := s.deviceFor(ctx, input.ID, change.Device)
		if err == nil {
			err = s.store.MoveRun(ctx, input.ID, device)
		}
		if err != nil {
			return err
		}
	}
	if change.Priority != "" {
		err = s.store.Prioritize(ctx, input.ID, change.Priority)
	}
	if err == nil && change.Paused != nil {
		err = s.store.PauseRun(ctx, input.ID, *change.Paused)
	}
	return err
}

func (s *server) retry(ctx context.Context, input *withBody[*api.Retry]) error {
	device, err := s.deviceFor(ctx, input.ID, cmp.Or(input.Body, new(api.Retry)).Device)
	if err != nil {
		return err
	}
	return s.store.RetryRun(ctx, input.ID, device)
}

// deviceFor resolves a device for a run, by default the run's own.
func (s *server) deviceFor(ctx context.Context, id int64, name string) (kernels.Info, error) {
	run, err := s.store.Run(ctx, id)
	if err != nil {
		return kernels.Info{}, err
	}
	if run.Device.ID == "" {
		return kernels.Info{}, run.ErrUntrained("jobs")
	}
	device, err := s.workers.Resolve(ctx, cmp.Or(name, run.Device.ID))
	if err != nil {
		return device, invalid("%w", err)
	}
	return device, nil
}

func (s *server) describeQueue(ctx context.Context) (*api.Queue, error) {
	backlog, err := s.store.Backlog(ctx)
	if err != nil {
		return nil, err
	}
	queue := &api.Queue{Paused: backlog.Paused, Shared: s.store.IsShared(), Workers: s.workers.Roster(), Stopped: backlog.Stopped}
	for _, entry := range backlog.Entries {
		queue.Entries = append(queue.Entries, api.QueueEntry{BacklogEntry: entry, Workers: s.workers.Count(entry.Device)})
	}
	taken, err := s.store.TakenJobs(ctx)
	for _, job := range taken {
		holder := s.workers.Holder(job)
		if i := slices.IndexFunc(queue.Workers, func(w api.Worker) bool { return w.ID == holder }); i >= 0 && job.State == store.Running {
			beat := s.workers.Progress(job)
			queue.Workers[i].Jobs = append(queue.Workers[i].Jobs, api.WorkerJob{RunID: job.RunID, Title: job.Title(), Trees: beat.Trees, MaxTrees: beat.MaxTrees})
		}
	}
	return queue, err
}
