package client

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"podium/server/api"
)

// StartAutopilot starts autopilot on a competition.
func (c *Client) StartAutopilot(ctx context.Context, competition int64, request api.NewAutopilot) (sweep *api.SweepDetail, err error) {
	err = c.Call(ctx, http.MethodPost, fmt.Sprintf("/competitions/%d/autopilot", competition), request, &sweep)
	return sweep, err
}

// Sweep returns a sweep as soon as it has ended, or as it is after some patience.
func (c *Client) Sweep(ctx context.Context, id int64, patience time.Duration) (sweep *api.SweepDetail, err error) {
	err = c.Call(ctx, http.MethodGet, fmt.Sprintf("/sweeps/%d?wait=%g", id, patience.Seconds()), nil, &sweep)
	return sweep, err
}

// CancelSweep stops a sweep and its running trials.
func (c *Client) CancelSweep(ctx context.Context, id int64) error {
	return c.Call(ctx, http.MethodPost, fmt.Sprintf("/sweeps/%d/cancel", id), nil, nil)
}
