package reader

import (
	"context"
	"fmt"
	"io"
	"os"

	"podium/server/runner"
	"podium/server/setup"
	"podium/store"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// Predictions asks about a competition's data on some folds, and the files that another library made for them by role.
type Predictions struct {
	Data  store.Data
	Folds string
	Files map[string]setup.Outside
}

// Scored is what a run has once its predictions are read.
type Scored struct {
	Outcome store.Outcome
	Report  store.Report
	Files   []store.RunFile
	LogLine string
}

// ListFolds stores each row's fold as CSV, and returns that file's hash.
func ListFolds(ctx context.Context, records *store.Store, batch *store.Batch, request Predictions) (hash string, err error) {
	err = call(ctx, records, batch, "list folds", request, &hash)
	return hash, err
}

func listFolds(files folders, request Predictions) (string, error) {
	train, splits, err := request.open(files)
	if err != nil {
		return "", err
	}
	return files.write(func(w io.Writer) error { return setup.WriteFolds(w, setup.RowIDs(train, request.Data), splits) })
}

// Score checks and scores predictions, and stores them as a run's files.
func Score(ctx context.Context, records *store.Store, batch *store.Batch, request Predictions) (*Scored, error) {
	scored := new(Scored)
	return scored, call(ctx, records, batch, "score", request, scored)
}

func score(files folders, request Predictions) (s Scored, err error) {
	data := request.Data
	train, splits, err := request.open(files)
	if err != nil {
		return s, err
	}
	dataset, err := trainer.NewDataset(train, trainer.Spec{Targets: data.Targets, Task: data.Task, Metric: data.Metric})
	if err != nil {
		return s, err
	}
	results := &runner.Results{Data: data, Train: train}
	if s.Report.Notices, err = results.ReadOutOfFold(request.Files[store.OutOfFoldFile], dataset, splits); err != nil {
		return s, err
	}
	if test, sent := request.Files[store.TestFile]; sent {
		notices, err := readOnTest(files, test, results)
		if err != nil {
			return s, err
		}
		s.Report.Notices = append(s.Report.Notices, notices...)
	}
	for role, write := range results.Files() {
		hash, err := files.write(write)
		if err != nil {
			return s, err
		}
		s.Files = append(s.Files, store.RunFile{Role: role, Hash: hash})
	}
	s.Outcome.Fingerprint = results.Fingerprint()
	s.LogLine = results.Score(&s.Outcome, &s.Report)
	return s, nil
}

// readOnTest adds test, the sample and a file's predictions for them to some results.
func readOnTest(files folders, file setup.Outside, results *runner.Results) (notices []string, err error) {
	data := results.Data
	if data.Test == "" {
		return nil, setup.Refusal{Cause: fmt.Errorf("the competition has no test file for %s to predict; add one, or leave that file out", file.Name)}
	}
	if results.Test, err = setup.ReadTest(files.Path(data.Test), "test", data, results.Train); err != nil {
		return nil, err
	}
	if data.Sample != "" {
		if results.Sample, err = submission.ReadSample(files.Path(data.Sample), "the sample submission"); err != nil {
			return nil, err
		}
	}
	return results.ReadOnTest(file)
}

func (p Predictions) open(files folders) (*table.Table, []folds.Split, error) {
	frozen, err := os.ReadFile(files.Path(p.Folds))
	if err != nil {
		return nil, nil, err
	}
	splits, err := folds.Decode(frozen)
	if err != nil {
		return nil, nil, err
	}
	train, err := setup.ReadTrain(files.Path(p.Data.Train), "train", p.Data)
	return train, splits, err
}

// write is Put for content that has yet to be written.
func (f folders) write(content func(io.Writer) error) (string, error) {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(content(writer)) }()
	hash, _, err := f.Put(reader)
	return hash, err
}
