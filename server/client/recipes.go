package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"podium/server/api"
	"podium/trainer/choose"
)

// SearchFeatures starts a feature search, unless the same has been asked before, and reports its progress until it ends.
// If ctx ends first, the search is cancelled.
func (c *Client) SearchFeatures(ctx context.Context, competition int64, request api.NewFeatureSearch, progress func(float64)) (*choose.Finding, error) {
	const patience = 500 * time.Millisecond
	var task api.TaskOf[choose.Finding]
	err := c.Call(ctx, http.MethodPost, fmt.Sprintf("/competitions/%d/feature-search", competition), request, &task)
	for err == nil && task.State.Active() {
		progress(task.Progress)
		err = c.Call(ctx, http.MethodGet, fmt.Sprintf("/tasks/%d?wait=%g", task.ID, patience.Seconds()), nil, &task)
	}
	switch {
	case ctx.Err() != nil && task.ID != 0:
		return nil, errors.Join(ctx.Err(), c.Call(context.WithoutCancel(ctx), http.MethodPost, fmt.Sprintf("/tasks/%d/cancel", task.ID), nil, nil))
	case err == nil && task.Result == nil:
		return nil, errors.New(cmp.Or(task.Error, "the search was cancelled"))
	}
	return task.Result, err
}
