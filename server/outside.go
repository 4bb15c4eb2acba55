package server

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"mime/multipart"
	"os"
	"runtime/debug"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"podium/server/api"
	"podium/server/runner"
	"podium/server/setup"
	"podium/store"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/submission"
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

// openFolds returns the run that a request would start from, with its train table and folds.
func (s *server) openFolds(ctx context.Context, competition int64, request api.NewRuns) (*store.Run, *trainer.Dataset, []folds.Split, error) {
	c, err := s.readyCompetition(ctx, competition)
	if err != nil {
		return nil, nil, nil, err
	}
	run, err := runTemplate(c, request)
	if err != nil {
		return nil, nil, nil, err
	}
	frozen, err := os.ReadFile(s.store.Path(run.FoldScheme.Hash))
	if err != nil {
		return nil, nil, nil, err
	}
	splits, err := folds.Decode(frozen)
	if err != nil {
		return nil, nil, nil, err
	}
	train, err := setup.ReadTrain(s.store.Path(c.Data.Train), "train", c.Data)
	if err != nil {
		return nil, nil, nil, err
	}
	dataset, err := trainer.NewDataset(train, trainer.Spec{Targets: c.Data.Targets, Task: c.Data.Task, Metric: c.Data.Metric})
	return &run, dataset, splits, err
}

func (s *server) downloadFolds(ctx context.Context, input *struct {
	ID         int64  `path:"id"`
	FoldScheme string `query:"fold_scheme" doc:"A fold scheme's name. The default is the competition's first."`
}) (*huma.StreamResponse, error) {
	defer func() { go debug.FreeOSMemory() }()
	run, dataset, splits, err := s.openFolds(ctx, input.ID, api.NewRuns{FoldScheme: input.FoldScheme})
	if err != nil {
		return nil, err
	}
	ids := setup.RowIDs(dataset.Table, run.Data)
	return streamCSV("folds.csv", func(w io.Writer) error { return setup.WriteFolds(w, ids, splits) }), nil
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
	defer func() { go debug.FreeOSMemory() }()
	batch := s.store.NewBatch()
	defer batch.Close()
	request, files, err := s.receivePredictions(&input.Upload, batch)
	if err != nil {
		return nil, err
	}
	defer s.lock(input.ID)()
	run, dataset, splits, err := s.openFolds(ctx, input.ID, request)
	if err != nil {
		return nil, err
	}
	oof := files[store.OutOfFoldFile]
	results := &runner.Results{Data: run.Data, Train: dataset.Table}
	if run.Report.Notices, err = results.ReadOutOfFold(oof, dataset, splits); err != nil {
		return nil, err
	}
	if test, sent := files[store.TestFile]; sent {
		notices, err := s.readOutsideTest(test, results)
		if err != nil {
			return nil, err
		}
		run.Report.Notices = append(run.Report.Notices, notices...)
	}

	fileName, _ := checkName(oof.Name)
	run.Kind, run.Name, run.Fingerprint = store.UploadedRun, cmp.Or(run.Name, fileName, "Uploaded"), results.Fingerprint()
	for role, write := range results.Files() {
		reader, writer := io.Pipe()
		go func() { writer.CloseWithError(write(writer)) }()
		hash, _, err := batch.Put(reader)
		reader.Close()
		if err != nil {
			return nil, err
		}
		run.Files = append(run.Files, store.RunFile{Role: role, Hash: hash})
	}
	if err := s.store.AddFinishedRuns(ctx, results.Score(&run.Outcome, &run.Report), run); err != nil {
		return nil, err
	}
	return s.runDetail(ctx, run)
}

// readOutsideTest adds test, the sample and a file's predictions for them to some results.
func (s *server) readOutsideTest(file setup.Outside, results *runner.Results) (notices []string, err error) {
	data := results.Data
	if data.Test == "" {
		return nil, invalid("the competition has no test file for %s to predict; add one, or leave that file out", file.Name)
	}
	if results.Test, err = setup.ReadTest(s.store.Path(data.Test), "test", data, results.Train); err != nil {
		return nil, err
	}
	if data.Sample != "" {
		if results.Sample, err = submission.ReadSample(s.store.Path(data.Sample), "the sample submission"); err != nil {
			return nil, err
		}
	}
	return results.ReadOnTest(file)
}
