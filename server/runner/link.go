package runner

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"time"

	"podium/server/client"
)

const (
	firstRetryDelay = 50 * time.Millisecond
	lastRetryDelay  = time.Second
)

// A link is a worker's way to its server. Its requests wait out a server, a database or a network that is away,
// for as long as their context lasts.
type link struct {
	client *client.Client
	files  fileSource
}

// An ownError arose in the worker, so that asking the server again would not help.
type ownError struct{ error }

func (e ownError) Unwrap() error { return e.error }

// isOutage says whether a request may succeed if it is made again.
func isOutage(err error) bool {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		// A proxy's answers for a server that is away, the server's for its database, and a full disk.
		return refusal.Status >= http.StatusBadGateway
	}
	return err != nil && !errors.As(err, new(ownError)) && !errors.As(err, new(*json.UnmarshalTypeError))
}

// patiently repeats an attempt while it fails for a reason that passes.
func patiently(ctx context.Context, passes func(error) bool, attempt func() error) error {
	for delay := firstRetryDelay; ; delay = min(2*delay, lastRetryDelay) {
		if err := attempt(); !passes(err) {
			return err
		}
		if !sleep(ctx, delay) {
			return context.Cause(ctx)
		}
	}
}

// sleep says whether the time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// Call is the client's.
func (l *link) Call(ctx context.Context, method, path string, body, result any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return patiently(ctx, isOutage, func() error { return l.client.Call(ctx, method, path, json.RawMessage(encoded), result) })
}

// Upload is the client's, and may call write more than once.
func (l *link) Upload(ctx context.Context, path string, write func(*multipart.Writer) error, result any) error {
	return patiently(ctx, isOutage, func() error {
		return l.client.Upload(ctx, path, func(form *multipart.Writer) error {
			if err := write(form); err != nil {
				return ownError{err}
			}
			return nil
		}, result)
	})
}

// Download is the client's, for an answer that is the same each time.
func (l *link) Download(ctx context.Context, path string, to io.Writer) error {
	w := &resumingWriter{to: to}
	return patiently(ctx, isOutage, func() error {
		w.skip = w.written
		return l.client.Download(ctx, path, w)
	})
}

// A resumingWriter passes over what an earlier attempt has written.
type resumingWriter struct {
	to            io.Writer
	written, skip int64
}

func (w *resumingWriter) Write(p []byte) (int, error) {
	skipped := int(min(w.skip, int64(len(p))))
	w.skip -= int64(skipped)
	n, err := w.to.Write(p[skipped:])
	w.written += int64(n)
	if err != nil {
		err = ownError{err}
	}
	return skipped + n, err
}

// Fetch returns the path of the file with a hash, which the caller opens at once and leaves as it is.
func (l *link) Fetch(ctx context.Context, hash string) (string, error) {
	return l.files.fetch(ctx, hash, func(to io.Writer) error { return l.Download(ctx, "/files/"+hash, to) })
}

// hasStatus says whether an error is the server's refusal with a status.
func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && refusal.Status == status
}

// isStale says whether the server no longer wants a job, as when its run has been cancelled.
func isStale(err error) bool { return hasStatus(err, http.StatusConflict) }
