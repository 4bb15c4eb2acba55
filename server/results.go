package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"podium/server/api"
	"podium/store"
)

var downloads = []string{store.SubmissionFile, store.OutOfFoldFile, store.TestFile, store.ModelFile}

// resultRoutes serve the bulky parts of a run.
func (s *server) resultRoutes(routes huma.API) {
	route(routes, "GET /runs/{id}/curves", "Get the curves of a run", s.curves)
	route(routes, "GET /runs/{id}/features", "List the features of a run", s.features)
	route(routes, "GET /runs/{id}/borders", "Get the borders of a feature", s.borders)
	route(routes, "GET /runs/{id}/log", "Get the log of a run", func(ctx context.Context, input *byID) ([]store.LogLine, error) {
		return s.store.Log(ctx, input.ID)
	})
	route(routes, "GET /runs/{id}/shap", "Get the SHAP summary of a run", s.explanation, func(operation *huma.Operation) {
		operation.Description = "The first request has a worker compute it. Ask again, or wait, until its state is finished."
	})
	register(routes, "GET /runs/{id}/files/{role}", "Download a file of a run", s.download)
}

func (s *server) curves(ctx context.Context, input *byID) (*api.Curves, error) {
	folds, err := s.store.Folds(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	curves := new(api.Curves)
	for _, job := range folds {
		curve := job.Curve
		if job.State != store.Finished {
			curve = s.workers.Curve(job)
		}
		curves.Name = cmp.Or(curves.Name, curve.Name)
		curves.Folds = append(curves.Folds, api.FoldCurve{Fold: job.Fold + 1, Train: curve.Train, Valid: curve.Valid})
	}
	curves.Name = cmp.Or(curves.Name, "loss")
	return curves, nil
}

// decodeFile reads a run's JSON file into a value, which stays as it is if the run has no such file yet.
func (s *server) decodeFile(ctx context.Context, id int64, role string, into any) error {
	run, err := s.store.Run(ctx, id)
	if err != nil || run.File(role) == "" {
		return err
	}
	return s.decodeJSON(run.File(role), into)
}

func (s *server) features(ctx context.Context, input *byID) (features api.Features, err error) {
	err = s.decodeFile(ctx, input.ID, store.FeaturesFile, &features)
	for i := range features.Features {
		features.Features[i].Borders = nil
	}
	return features, err
}

func (s *server) borders(ctx context.Context, input *struct {
	ID      int64  `path:"id"`
	Feature string `query:"feature" required:"true"`
}) ([]float64, error) {
	var all api.Features
	if err := s.decodeFile(ctx, input.ID, store.FeaturesFile, &all); err != nil {
		return nil, err
	}
	position := slices.IndexFunc(all.Features, func(feature api.Feature) bool { return feature.Name == input.Feature })
	if position < 0 {
		return nil, fmt.Errorf("feature %q of run %d %w", input.Feature, input.ID, store.ErrNotFound)
	}
	return all.Features[position].Borders, nil
}

func (s *server) explanation(ctx context.Context, input *struct {
	ID int64 `path:"id"`
	Waiting
}) (explanation api.Explanation, err error) {
	err = s.await(ctx, input.Wait, func() (bool, error) {
		// The job comes first: once it is finished, its file is there.
		job, err := s.store.Explain(ctx, input.ID, "cpu")
		if err != nil {
			return false, err
		}
		explanation.State, explanation.Error = job.State, job.Error
		err = s.decodeFile(ctx, input.ID, store.SHAPFile, &explanation.Summary)
		return !job.State.Active(), err
	})
	return explanation, err
}

func (s *server) download(ctx context.Context, input *struct {
	ID   int64  `path:"id"`
	Role string `path:"role" enum:"submission,oof,test,model"`
}) (*huma.StreamResponse, error) {
	run, err := s.store.Run(ctx, input.ID)
	switch {
	case err != nil:
		return nil, err
	case run.File(store.OutOfFoldFile) == "":
		return nil, run.CheckPredicted()
	case run.Kind != store.TrainedRun && input.Role == store.ModelFile:
		return nil, run.ErrUntrained("model file")
	case run.File(input.Role) == "":
		return nil, huma.Error404NotFound(fmt.Sprintf("run %d has no test predictions, as it was made without a test file", run.ID))
	}
	name, contentType := fmt.Sprintf("run-%d-%s.csv", run.ID, input.Role), "text/csv; charset=utf-8"
	if input.Role == store.ModelFile {
		name, contentType = fmt.Sprintf("run-%d.podium", run.ID), "application/octet-stream"
	}
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		c := humagin.Unwrap(ctx)
		c.Header("Content-Type", contentType)
		c.Header("Content-Disposition", `attachment; filename="`+name+`"`)
		http.ServeFile(c.Writer, c.Request, s.store.Path(run.File(input.Role)))
	}}, nil
}
