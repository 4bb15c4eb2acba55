package server

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"mime/multipart"
	"os"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"podium/server/api"
	"podium/server/reader"
	"podium/server/setup"
	"podium/store"
)

// outsideRoutes let a model from another library use a competition's folds, and come back as a run.
func (s *server) outsideRoutes(routes huma.API) {
	register(routes, "GET /competitions/{id}/folds.csv", "Download the folds", s.downloadFolds)
	route(routes, "POST /competitions/{id}/predictions", "Make a run of predictions from elsewhere", s.uploadRun, created)
	routes.OpenAPI().Paths["/competitions/{id}/predictions"].Post.RequestBody = formBody(map[string]*huma.Schema{
		store.OutOfFoldFile: {Type: huma.TypeString, Format: "binary", Description: "Out-of-fold predictions, by id."},
		store.TestFile:      {Type: huma.TypeString, Format: "binary", Description: "Test predictions, by id. They may be left out."},
		"name":              {Type: huma.TypeString, Description: "The default is the out-of-fold file's name."},
		"fold_scheme":       {Type: huma.TypeString, Description: "A fold scheme's name. The default is the competition's first."},
	})
}

// streamCSV answers with a download. Its name must need no quoting.
func streamCSV(name string, write func(io.Writer) error) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		c := humagin.Unwrap(ctx)
		c.Header("Content-Type", "text/csv; charset=utf-8")
		c.Header("Content-Disposition", `attachment; filename="`+name+`"`)
		if err := write(c.Writer); err != nil {
			slog.Warn("a download broke off", "file", name, "error", err)
		}
	}}
}

// outsideRun returns the run that a request would start from.
func (s *server) outsideRun(ctx context.Context, competition int64, request api.NewRuns) (store.Run, error) {
	c, err := s.readyCompetition(ctx, competition)
	if err != nil {
		return store.Run{}, err
	}
	return runTemplate(c, request)
}

func (s *server) downloadFolds(ctx context.Context, input *struct {
	ID         int64  `path:"id"`
	FoldScheme string `query:"fold_scheme" doc:"A fold scheme's name. The default is the competition's first."`
}) (*huma.StreamResponse, error) {
	run, err := s.outsideRun(ctx, input.ID, api.NewRuns{FoldScheme: input.FoldScheme})
	if err != nil {
		return nil, err
	}
	batch := s.store.NewBatch()
	hash, err := reader.ListFolds(ctx, s.store, batch, reader.Predictions{Data: run.Data, Folds: run.FoldScheme.Hash})
	if err != nil {
		batch.Close()
		return nil, err
	}
	return streamCSV("folds.csv", func(w io.Writer) error {
		defer batch.Close()
		file, err := os.Open(s.store.Path(hash))
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}), nil
}

// receivePredictions stores an upload's files by role, and reads its other fields.
func (s *server) receivePredictions(upload *Upload, batch *store.Batch) (request api.NewRuns, files map[string]setup.Outside, err error) {
	files = map[string]setup.Outside{}
	fields := map[string]*string{"name": &request.Name, "fold_scheme": &request.FoldScheme}
	err = eachPart(upload.request, func(part *multipart.Part) error {
		switch field := part.FormName(); {
		case fields[field] != nil:
			text, err := io.ReadAll(io.LimitReader(part, maxFieldBytes))
			*fields[field] = string(text)
			return err
		case field == store.OutOfFoldFile || field == store.TestFile:
			hash, _, err := batch.Put(part)
			files[field] = setup.Outside{Path: s.store.Path(hash), Name: cmp.Or(part.FileName(), field)}
			return err
		default:
			return invalid("unknown field %q; there are oof, test, name and fold_scheme", field)
		}
	})
	if _, sent := files[store.OutOfFoldFile]; err == nil && !sent {
		err = invalid("a run needs its out-of-fold predictions, as a file in the field oof")
	}
	return request, files, err
}

// uploadRun checks the files while the user waits, so that a refusal leaves nothing behind.
func (s *server) uploadRun(ctx context.Context, input *struct {
	ID int64 `path:"id"`
	Upload
}) (*api.RunDetail, error) {
	batch := s.store.NewBatch()
	defer batch.Close()
	request, files, err := s.receivePredictions(&input.Upload, batch)
	if err != nil {
		return nil, err
	}
	defer s.lock(input.ID)()
	run, err := s.outsideRun(ctx, input.ID, request)
	if err != nil {
		return nil, err
	}
	scored, err := reader.Score(ctx, s.store, batch, reader.Predictions{Data: run.Data, Folds: run.FoldScheme.Hash, Files: files})
	if err != nil {
		return nil, err
	}
	fileName, _ := checkName(files[store.OutOfFoldFile].Name)
	run.Kind, run.Name = store.UploadedRun, cmp.Or(run.Name, fileName, "Uploaded")
	run.Outcome, run.Report, run.Files = scored.Outcome, scored.Report, scored.Files
	if err := s.store.AddFinishedRuns(ctx, scored.LogLine, &run); err != nil {
		return nil, err
	}
	return s.runDetail(ctx, &run)
}
