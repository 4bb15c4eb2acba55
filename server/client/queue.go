package client

import (
	"context"
	"fmt"
	"net/http"

	"podium/server/api"
)

// Queue returns the workers and their work.
func (c *Client) Queue(ctx context.Context) (queue *api.Queue, err error) {
	err = c.Call(ctx, http.MethodGet, "/queue", nil, &queue)
	return queue, err
}

// PauseQueue pauses or resumes all fits.
func (c *Client) PauseQueue(ctx context.Context, paused bool) error {
	return c.Call(ctx, http.MethodPatch, "/queue", api.QueueChange{Paused: paused}, nil)
}

// Reschedule changes an unfinished run's priority or device, or pauses or resumes it.
func (c *Client) Reschedule(ctx context.Context, run int64, change api.ScheduleChange) error {
	return c.Call(ctx, http.MethodPatch, fmt.Sprintf("/runs/%d/schedule", run), change, nil)
}

// RetryRun queues a failed or cancelled run again, on its own device unless another is named.
func (c *Client) RetryRun(ctx context.Context, run int64, device string) error {
	return c.Call(ctx, http.MethodPost, fmt.Sprintf("/runs/%d/retry", run), api.Retry{Device: device}, nil)
}

// CancelRun stops a run.
func (c *Client) CancelRun(ctx context.Context, run int64) error {
	return c.Call(ctx, http.MethodPost, fmt.Sprintf("/runs/%d/cancel", run), nil, nil)
}
