package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/riverqueue/river"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/server/client"
	"podium/store"
)

// WorkerOptions say what a worker serves.
type WorkerOptions struct {
	// Database is the SQLite file or the PostgreSQL URL that holds the queue.
	Database string
	Server   string
	Device   string
}

type worker struct {
	river.WorkerDefaults[store.Ticket]
	server *client.Client
	lanes  *lanes
	cache  cache
	// faults takes an error after which the device cannot be trusted.
	faults chan error
}

// Work takes a device's jobs until ctx ends, standard input closes or the device fails. It does not wait for
// the jobs in hand: the process is meant to end with it, and the server queues them again.
func Work(ctx context.Context, options WorkerOptions) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()

	device, err := devices.Resolve(ctx, options.Device)
	if err != nil {
		return err
	}
	w := &worker{server: client.NewForWorker(options.Server, os.Getenv(client.TokenVariable)), cache: cache{budget: cacheBytes, patience: cachePatience}, faults: make(chan error)}
	if w.lanes, err = openLanes(device); err != nil {
		return err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, w)
	queue, err := store.OpenQueue(cmp.Or(options.Database, os.Getenv(DatabaseVariable)), &river.Config{
		Workers: workers,
		Queues: map[string]river.QueueConfig{
			// One more fit than there are lanes keeps the device busy while another is being delivered.
			store.Queue(device.ID, store.FoldJob):     {MaxWorkers: w.lanes.count + 1},
			store.Queue(device.ID, store.AssembleJob): {MaxWorkers: 1},
			store.Queue(device.ID, store.ExplainJob):  {MaxWorkers: 1},
			store.Queue(device.ID, store.BlendJob):    {MaxWorkers: 1},
			store.Queue(device.ID, store.TaskJob):     {MaxWorkers: 2},
		},
		FetchCooldown: river.FetchCooldownMin,
		JobTimeout:    -1,
		// The server's own records keep the history.
		CompletedJobRetentionPeriod: time.Minute,
		Logger:                      slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})),
	})
	if err != nil {
		return err
	}
	// Jobs must not see the end of ctx, or they would report it as their own failure.
	if err := queue.Start(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	fmt.Println(readyLine)
	select {
	case <-ctx.Done():
		return nil
	case fault := <-w.faults:
		return fault
	}
}

// Work does one job. Its own failure goes to the server, and only a failure to say so goes to River.
func (w *worker) Work(ctx context.Context, queued *river.Job[store.Ticket]) error {
	j := &job{worker: w, path: fmt.Sprintf("/jobs/%d/%d", queued.Args.Job, queued.Args.Attempt)}
	err := j.do(ctx)
	if err == nil || isStale(err) {
		return nil
	}
	if errors.Is(err, kernels.ErrBroken) {
		// The server takes this for a death: the jobs in hand start again, each alone, and the one to blame fails in the end.
		w.faults <- err
		return nil
	}
	if err = w.server.Call(ctx, http.MethodPost, j.path+"/fail", api.JobFailure{Cause: err.Error()}, nil); isStale(err) {
		return nil
	}
	return err
}

// isStale says whether the server no longer wants a job, as when its run has been cancelled.
func isStale(err error) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && refusal.Status == http.StatusConflict
}

// catch turns a panic into an error, so that only the job fails.
func catch(err *error) {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "a job failed: %v\n%s", cause, debug.Stack())
		*err = fmt.Errorf("a fault in Podium: %v", cause)
	}
}
