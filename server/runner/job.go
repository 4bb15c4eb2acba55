package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"sync"
	"time"

	"podium/kernels"
	"podium/server/api"
	"podium/store"
)

// heartbeatInterval is also how often curves move, and how soon a cancelled job stops.
const heartbeatInterval = 250 * time.Millisecond

// A job is one attempt in a worker's hands.
type job struct {
	*worker
	api.Assignment
	path string
	// seat is the job's place on the device, and lease its hold on the cache.
	seat  *seat
	lease *lease
	// readSeconds is the time that the job spent loading what the cache lacked.
	readSeconds float64
	log         []string
	receipt     api.Receipt

	mutex      sync.Mutex
	heartbeat  api.Heartbeat
	peakMemory int64
	// grown counts the rounds of all seeds.
	grown int
	// hurry asks for a heartbeat ahead of time.
	hurry chan struct{}
	// seated announces that the job has its place on the device.
	seated chan struct{}
}

// A product is what a job made: its results, and a way to write each of its files.
type product struct {
	store.Delivery
	files map[string]func(io.Writer) error
}

func (j *job) do(ctx context.Context) (err error) {
	defer catch(&err)
	j.lease = j.cache.lease()
	defer j.lease.end()

	made, err := j.make(ctx, j.Alone)
	if errors.Is(err, kernels.ErrNoMemory) && j.seat != nil && j.seat.width < int64(j.lanes.count) {
		j.log = append(j.log, j.Title+" started again with the device to itself, since memory ran out.")
		made, err = j.make(ctx, true)
	}
	if err != nil {
		return err
	}
	made.Log, made.Assembles = j.log, true
	return j.deliver(ctx, made)
}

func (j *job) make(ctx context.Context, alone bool) (*product, error) {
	if j.Kind.Trains() || j.Kind == store.MeasureJob {
		seat, err := j.lanes.take(ctx, j.Data.Cells, alone)
		if err != nil {
			return nil, err
		}
		defer seat.leave()
		if j.seat == nil {
			close(j.seated)
		}
		j.seat = seat
	}
	if j.Kind == store.AssembleJob {
		// An assembly holds all of a run's models, so they take turns.
		j.assembling.Lock()
		defer j.assembling.Unlock()
	}
	// From here on, a death of the worker counts against this job.
	if err := j.server.Call(ctx, http.MethodPost, j.path+"/start", j.presence, nil); err != nil {
		return nil, err
	}
	switch j.Kind {
	case store.AssembleJob:
		return j.assemble(ctx)
	case store.ExplainJob:
		return j.explain(ctx)
	case store.BlendJob:
		return j.blend(ctx)
	case store.MeasureJob:
		return j.measure(ctx)
	case store.TaskJob:
		return j.doTask(ctx)
	}
	return j.fit(ctx)
}

// beat sends heartbeats until the job ends, and ends it if the server no longer wants it.
func (j *job) beat(ctx context.Context, cancel context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-j.hurry:
		case <-time.After(heartbeatInterval):
		}
		j.measureMemory()
		if err := j.server.Call(ctx, http.MethodPost, j.path+"/heartbeat", j.nextHeartbeat(), nil); isStale(err) {
			cancel(err)
		}
	}
}

// nextHeartbeat takes the part of the curve that has not been sent.
func (j *job) nextHeartbeat() api.Heartbeat {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	heartbeat := j.heartbeat
	j.heartbeat.From += len(heartbeat.Curve.Train)
	j.heartbeat.Curve.Train, j.heartbeat.Curve.Valid = nil, nil
	return heartbeat
}

// measureMemory returns the most memory that the process has been seen to hold during the job.
func (j *job) measureMemory() int64 {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.peakMemory = max(j.peakMemory, residentBytes())
	return j.peakMemory
}

func (j *job) deliver(ctx context.Context, made *product) error {
	return j.server.Upload(ctx, j.path+"/finish", func(form *multipart.Writer) error {
		made.files[api.DeliveryPart] = asJSON(made.Delivery)
		for role, write := range made.files {
			part, err := form.CreateFormField(role)
			if err != nil {
				return err
			}
			// A broken connection must not pass for the job's own failure, however an encoder words it.
			watched := &watchedWriter{Writer: part}
			if err := write(watched); err != nil {
				return cmp.Or(watched.err, err)
			}
		}
		return nil
	}, &j.receipt)
}

// A watchedWriter keeps its first error.
type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.err = cmp.Or(w.err, err)
	return n, err
}

func asJSON(value any) func(io.Writer) error {
	return func(w io.Writer) error { return json.NewEncoder(w).Encode(value) }
}
