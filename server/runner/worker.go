package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/server/client"
	"podium/store"
)

const (
	presenceInterval = time.Second
	// requestPatience bounds a request that must not hold up what follows it.
	requestPatience = 4 * time.Second
)

// A worker is the process that does one device's jobs.
type worker struct {
	presence   api.Presence
	server     *link
	lanes      *lanes
	cache      cache
	assembling sync.Mutex
	// quit ends the process, with an error after which it is of no use.
	quit context.CancelCauseFunc
}

// A refusal is a reason for which a worker cannot serve its server, however often it starts.
type refusal struct{ error }

// runWorker takes a device's jobs until ctx ends, standard input closes, the device fails or the server turns it away.
// It does not wait for the jobs in hand: the process is meant to end with it, and the server queues them again.
func runWorker(ctx context.Context, options WorkerOptions, brief brief) error {
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		quit(nil)
	}()
	volunteerForOOMKill()

	device, err := devices.Resolve(ctx, options.Device)
	if err != nil {
		return err
	}
	w := &worker{
		presence: api.Presence{ID: brief.ID, Machine: brief.Machine, Device: device, Version: devices.Version()},
		server:   &link{client: options.client(), files: brief.fileSource()},
		cache:    cache{budget: cacheBytes, patience: cachePatience},
		quit:     quit,
	}
	if w.lanes, err = openLanes(device); err != nil {
		return err
	}
	w.quit(w.serve(ctx, options.Database))

	if err = context.Cause(ctx); errors.As(err, new(refusal)) {
		fmt.Println(refusedPrefix + strings.Join(strings.Fields(err.Error()), " "))
		return nil
	} else if !errors.Is(err, context.Canceled) {
		return err
	}
	if brief.Machine != api.OwnMachine {
		// Whoever started this process would say so too, but may have been killed.
		depart(w.server.client, brief.ID, stopped)
	}
	return nil
}

// serve says every second that the worker is there, and takes tickets once the server has welcomed it.
func (w *worker) serve(ctx context.Context, database string) error {
	queue, err := store.OpenQueue(database)
	if err != nil {
		return refusal{err}
	}
	var workspace, lastTrouble string
	for taking := false; ; {
		welcomed, err := w.announce(ctx)
		if err == nil && !taking {
			workspace, err = w.join(ctx, queue, welcomed)
			taking = err == nil
		}
		trouble := ""
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.As(err, new(refusal)):
			return err
		case err != nil:
			trouble = err.Error()
		case welcomed != workspace:
			return refusal{errOtherDatabase}
		}
		if trouble != "" && lastTrouble == "" {
			fmt.Fprintf(os.Stderr, "%s is waiting: %s\n", w.presence.Name(), trouble)
		} else if trouble == "" && lastTrouble != "" {
			fmt.Fprintf(os.Stderr, "%s is connected\n", w.presence.Name())
		}
		lastTrouble = trouble
		fmt.Println(aliveLine)
		if !sleep(ctx, presenceInterval) {
			return nil
		}
	}
}

var errOtherDatabase = errors.New("the database is not the one that this server uses; give the worker the server's --database")

// announce returns the server's workspace.
func (w *worker) announce(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	var welcome api.Welcome
	err := w.server.client.Call(ctx, http.MethodPost, "/presence", w.presence, &welcome)
	switch {
	case hasStatus(err, http.StatusNotFound):
		err = refusal{fmt.Errorf("the server is not Podium %s (%w)", w.presence.Version, err)}
	case err != nil && !isOutage(err):
		err = refusal{err}
	}
	return welcome.Workspace, err
}

// join starts taking tickets, if the queue is that of a workspace. It returns the queue's own.
func (w *worker) join(ctx context.Context, queue *store.TicketQueue, wanted string) (string, error) {
	briefly, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	workspace, err := queue.Workspace(briefly)
	if err == nil && workspace != wanted {
		err = errOtherDatabase
	}
	if err == nil {
		// Jobs must not see the end of ctx, or they would report it as their own failure.
		err = queue.Take(ctx, w.presence.Names(), func(ticket store.Ticket) { w.take(context.WithoutCancel(ctx), ticket) })
	}
	if err != nil && !store.Unavailable(err) && briefly.Err() == nil {
		err = refusal{err}
	}
	return workspace, err
}

// take does a job, and returns when the worker is ready for another of its kind: for a fit, once the device has room.
func (w *worker) take(ctx context.Context, ticket store.Ticket) {
	j := &job{worker: w, path: api.JobPath(ticket), seated: make(chan struct{}), hurry: make(chan struct{}, 1)}
	if w.server.Call(ctx, http.MethodPost, j.path+"/claim", w.presence, &j.Assignment) != nil {
		// Either the job is no longer wanted, or the server finds it silent and queues it again.
		return
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if j.run(ctx); j.receipt.Next != nil {
			w.take(ctx, *j.receipt.Next)
		}
	}()
	select {
	case <-j.seated:
		w.lanes.awaitRoom(ctx)
	case <-ended:
	}
}

// run does a job, and reports its failure.
func (j *job) run(ctx context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go j.beat(ctx, cancel)
	switch err := j.do(ctx); {
	case err == nil || ctx.Err() != nil || isStale(err):
	case errors.Is(err, kernels.ErrBroken):
		// The server takes this for a death: the jobs in hand start again, each alone, and the one to blame fails in the end.
		j.quit(err)
	default:
		// If even this is refused, the job falls silent and is queued again.
		_ = j.server.Call(ctx, http.MethodPost, j.path+"/fail", api.JobFailure{Cause: err.Error()}, nil)
	}
}

// depart tells a server that a worker has ended. Unheard, the server notices the silence.
func depart(server *client.Client, id string, departure api.Departure) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Call(ctx, http.MethodPost, "/presence/"+id+"/end", departure, nil)
}

// catch turns a panic into an error, so that only the job fails.
func catch(err *error) {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "a job failed: %v\n%s", cause, debug.Stack())
		*err = fmt.Errorf("a fault in Podium: %v", cause)
	}
}
