package client

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"podium/server/api"
)

// CompetitionNamed finds a competition by its name.
func (c *Client) CompetitionNamed(ctx context.Context, name string) (*api.Competition, error) {
	var competitions []api.Competition
	if err := c.Call(ctx, http.MethodGet, "/competitions", nil, &competitions); err != nil {
		return nil, err
	}
	var names []string
	for _, competition := range competitions {
		if competition.Name == name {
			return &competition, nil
		}
		names = append(names, competition.Name)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("there is no competition named %q; make it with podium import", name)
	}
	return nil, fmt.Errorf("there is no competition named %q; the server has %q", name, names)
}

// QueueRuns queues a run, or a grid of them.
func (c *Client) QueueRuns(ctx context.Context, competition int64, request api.NewRuns) (runs []api.Run, err error) {
	err = c.Call(ctx, http.MethodPost, fmt.Sprintf("/competitions/%d/runs", competition), request, &runs)
	return runs, err
}

// Runs lists a competition's runs, newest first.
func (c *Client) Runs(ctx context.Context, competition int64) (runs []api.Run, err error) {
	err = c.Call(ctx, http.MethodGet, fmt.Sprintf("/competitions/%d/runs", competition), nil, &runs)
	return runs, err
}

// Run returns a run as soon as it has ended, or as it is after some patience.
func (c *Client) Run(ctx context.Context, id int64, patience time.Duration) (run *api.RunDetail, err error) {
	err = c.Call(ctx, http.MethodGet, fmt.Sprintf("/runs/%d?wait=%g", id, patience.Seconds()), nil, &run)
	return run, err
}
