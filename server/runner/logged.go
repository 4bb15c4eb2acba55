package runner

import (
	"archive/zip"
	"context"
	"fmt"
	"io"

	"podium/server/api"
	"podium/server/setup"
	"podium/store"
)

// An archive is a task's result that consists of several files.
type archive map[string]func(io.Writer) error

func (a archive) write(w io.Writer) error {
	packed := zip.NewWriter(w)
	for name, write := range a {
		entry, err := packed.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return err
		}
		if err := write(entry); err != nil {
			return err
		}
	}
	return packed.Close()
}

// scoreLogged takes the out-of-fold predictions, and then any for test. If only those do not fit, the run keeps its score.
func (j *job) scoreLogged(ctx context.Context, artifacts []api.Predicted) (archive, error) {
	in, err := j.load(ctx, len(artifacts) > 1)
	if err != nil {
		return nil, err
	}
	results := &Results{Data: j.Data, Train: in.dataset.Table}
	var scored api.Scored
	err = j.readLogged(ctx, artifacts[0], &scored, func(file setup.Outside) ([]string, error) {
		return results.ReadOutOfFold(file, in.dataset, in.splits)
	})
	if err != nil || scored.Misfit != "" {
		return archive{api.ScoredPart: asJSON(scored)}, err
	}
	if len(artifacts) > 1 && in.test == nil {
		scored.Misfit = fmt.Sprintf("the competition has no test file for %s to predict", artifacts[1].Name)
	} else if len(artifacts) > 1 {
		withTest := *results
		withTest.Test, withTest.Sample = in.test, in.sample
		if err := j.readLogged(ctx, artifacts[1], &scored, withTest.ReadOnTest); err != nil {
			return nil, err
		}
		if scored.Misfit == "" {
			results = &withTest
		}
	}
	scored.Outcome.Fingerprint = results.Fingerprint()
	scored.Log = append(scored.Log, results.Score(&scored.Outcome, &scored.Report))
	files := archive(results.Files())
	files[api.ScoredPart] = asJSON(scored)
	return files, nil
}

// readLogged fetches an artifact for read, and notes what that has to say of it.
func (j *job) readLogged(ctx context.Context, artifact api.Predicted, scored *api.Scored, read func(setup.Outside) ([]string, error)) error {
	path, err := j.server.Fetch(ctx, artifact.Hash)
	if err != nil {
		return err
	}
	notices, err := read(setup.Outside{Path: path, Name: artifact.Name})
	if err != nil {
		scored.Misfit = err.Error()
		return nil //nolint:nilerr // A file that does not fit is a finding, and no failure of the task.
	}
	what := map[string]string{store.OutOfFoldFile: "out-of-fold", store.TestFile: "test"}[artifact.Role]
	scored.Log = append(scored.Log, fmt.Sprintf("Read the %s predictions from %s.", what, artifact.Name))
	scored.Report.Notices = append(scored.Report.Notices, notices...)
	return nil
}
