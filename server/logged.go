package server

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/server/mlflow"
	"podium/store"
)

// silence is how long a client may log nothing before its run is shown as silent.
const silence = 2 * time.Minute

// loggedRoutes show what MLflow clients have logged.
func (s *server) loggedRoutes(routes huma.API) {
	route(routes, "GET /runs/{id}/logbook", "Get the tags and relatives of a logged run", s.logbook)
	route(routes, "GET /runs/{id}/logged-curve", "Get a curve of a logged run", s.loggedCurve)
	route(routes, "GET /runs/{id}/artifacts", "List the artifacts of a logged run", s.artifacts)
	route(routes, "POST /runs/{id}/finish", "End a logged run that its client has left open", func(ctx context.Context, input *byID) (*api.RunDetail, error) {
		if err := s.store.FinishLoggedRun(ctx, input.ID); err != nil {
			return nil, err
		}
		return s.loadRunDetail(ctx, input.ID)
	})
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// describeLogged adds what only a logged run has.
func describeLogged(run *api.Run, logbook *store.Logbook) {
	run.Logged = &api.Logged{
		MLflowID: logbook.Key().String(), ParentID: logbook.ParentID, HeardAt: logbook.HeardAt, Unscored: logbook.Unscored > 0,
		Misfit: logbook.Misfit, Silent: run.State.Active() && time.Since(logbook.HeardAt) > silence,
	}
	for _, series := range logbook.Series {
		summary := api.LoggedMetric{Key: series.Key, Lowest: series.Lowest, Highest: series.Highest, Step: series.Step, Calls: series.Calls}
		if last := series.Bits.Float(); isFinite(last) {
			summary.Last = &last
		}
		run.Logged.Metrics = append(run.Logged.Metrics, summary)
	}
	if !run.State.Active() && run.FinishedAt != nil {
		run.Seconds.Total = max(0, run.FinishedAt.Sub(*run.StartedAt).Seconds())
	}
}

func (s *server) logbook(ctx context.Context, input *byID) (*api.Logbook, error) {
	logbook, err := s.store.Logbook(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	described := &api.Logbook{Author: logbook.Author, Tags: logbook.Tags}
	for _, use := range logbook.Lineage.Datasets {
		data := use.Dataset
		described.Datasets = append(described.Datasets, api.LoggedDataset{Name: data.Name, Digest: data.Digest, Context: use.Context(), Profile: data.Profile})
	}
	relatives, err := s.store.Relatives(ctx, logbook)
	for _, run := range relatives {
		relative := api.Relative{ID: run.ID, CompetitionID: run.CompetitionID, Name: run.Name, State: run.State}
		if run.ID == logbook.ParentID {
			described.Parent = &relative
		} else {
			described.Children = append(described.Children, relative)
		}
	}
	return described, err
}

func (s *server) loggedCurve(ctx context.Context, input *struct {
	ID     int64  `path:"id"`
	Key    string `query:"key" required:"true" pattern:"^[^\\x00]*$"`
	Points int    `query:"points" minimum:"4" maximum:"100000" default:"1000" doc:"The most points to return."`
}) (*api.LoggedCurve, error) {
	if _, err := s.store.Logbook(ctx, input.ID); err != nil {
		return nil, err
	}
	points, err := s.store.History(ctx, input.ID, input.Key, 0, 0)
	if err != nil {
		return nil, err
	}
	if len(points) == 0 {
		return nil, fmt.Errorf("the metric %q of run %d %w", input.Key, input.ID, store.ErrNotFound)
	}
	return thinCurve(points, input.Points), nil
}

func (s *server) artifacts(ctx context.Context, input *byID) (described []api.Artifact, err error) {
	logbook, err := s.store.Logbook(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	run, err := s.store.TrackedRun(ctx, logbook.Key(), store.RunParts{})
	if err != nil {
		return nil, err
	}
	add := func(competition int64, folder store.Folder, model string) error {
		artifacts, err := s.store.Artifacts(ctx, folder, "")
		for _, one := range artifacts {
			described = append(described, api.Artifact{
				Model: model, Path: one.Path, Bytes: one.Bytes, Hash: one.Hash,
				URL: mlflow.ArtifactURL(competition, folder, one.Path), Image: mlflow.IsImage(one.Path),
			})
		}
		return err
	}
	if err := add(run.CompetitionID, store.Folder{Key: run.Key}, ""); err != nil {
		return nil, err
	}
	models, err := s.store.ModelsOfRun(ctx, run.ID)
	for _, model := range models {
		if err := add(model.CompetitionID, store.Folder{Key: model.Key(), OfModel: true}, model.Name); err != nil {
			return nil, err
		}
	}
	return described, err
}
