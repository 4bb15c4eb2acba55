package runner

import (
	"bytes"
	"context"
	"fmt"
	"mime/multipart"
	"sync/atomic"
	"time"

	"podium/trainer"
)

// checkpointShare keeps the time that goes into saving and sending checkpoints under one part in so many.
const checkpointShare = 20

// useCheckpoints has a fit go on from the job's checkpoint, and send the server a new one from time to time.
func (j *job) useCheckpoints(ctx context.Context, options *trainer.Options) error {
	if j.Checkpoint != "" {
		var state bytes.Buffer
		if err := j.server.Download(ctx, "/files/"+j.Checkpoint, &state); err != nil {
			return err
		}
		options.Resume = state.Bytes()
	}
	// due is nil while a checkpoint is on its way.
	var due atomic.Pointer[time.Time]
	due.Store(new(time.Now().Add(j.CheckpointInterval)))
	options.Checkpoint = func(save func() ([]byte, error)) error {
		start := time.Now()
		if at := due.Load(); at == nil || start.Before(*at) {
			return nil
		}
		state, err := save()
		if err != nil {
			return err
		}
		due.Store(nil)
		j.mutex.Lock()
		path := fmt.Sprintf("%s/checkpoint?trees=%d", j.path, j.heartbeat.Trees)
		j.mutex.Unlock()
		go func() {
			// Training goes on meanwhile, and also if this fails: the last checkpoint then stands.
			_ = j.server.client.Upload(ctx, path, func(form *multipart.Writer) error { return form.WriteField("state", string(state)) }, nil)
			due.Store(new(time.Now().Add(max(j.CheckpointInterval, checkpointShare*time.Since(start)))))
		}()
		return nil
	}
	return nil
}
