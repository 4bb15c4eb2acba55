package reader

import (
	"context"
	"encoding/json"

	"podium/server/leaderboard"
	"podium/server/setup"
	"podium/store"
	"podium/trainer/submission"
)

var jobs = map[string]work{
	"configure":  taking(configure),
	"folds":      taking(makeFolds),
	"examine":    taking(examine),
	"list folds": taking(listFolds),
	"score":      taking(score),
}

type work func(folders, json.RawMessage) (json.RawMessage, error)

// taking adapts a job to JSON.
func taking[Request, Result any](job func(folders, Request) (Result, error)) work {
	return func(files folders, encoded json.RawMessage) (json.RawMessage, error) {
		var request Request
		if err := json.Unmarshal(encoded, &request); err != nil {
			return nil, err
		}
		result, err := job(files, request)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// Configure is setup.Configure in a child.
func Configure(ctx context.Context, records *store.Store, batch *store.Batch, c *store.Competition) error {
	var configured store.Competition
	err := call(ctx, records, batch, "configure", c, &configured)
	if err == nil {
		*c = configured
	}
	return err
}

func configure(files folders, c *store.Competition) (*store.Competition, error) {
	return c, setup.Configure(files, files, c)
}

type foldsRequest struct {
	Data   store.Data
	Scheme *store.FoldScheme
}

// MakeFolds is setup.MakeFolds in a child.
func MakeFolds(ctx context.Context, records *store.Store, batch *store.Batch, data store.Data, scheme *store.FoldScheme) error {
	return call(ctx, records, batch, "folds", foldsRequest{data, scheme}, scheme)
}

func makeFolds(files folders, request foldsRequest) (*store.FoldScheme, error) {
	return request.Scheme, setup.MakeFolds(files, files, request.Data, request.Scheme)
}

type examination struct {
	Data        store.Data
	Solution    *store.CompetitionFile
	Submissions []*store.Submission
}

// Examine checks submissions that have a name and a file. It gives each its digest and notices, and its marking if there is a solution.
func Examine(ctx context.Context, records *store.Store, c *store.Competition, submissions ...*store.Submission) error {
	return call(ctx, records, nil, "examine", examination{c.Data, c.File(store.Solution), submissions}, &submissions)
}

func examine(files folders, e examination) ([]*store.Submission, error) {
	expected, err := setup.ReadExpected(e.Data, func(hash string) (string, error) { return files.Path(hash), nil })
	if err != nil {
		return nil, err
	}
	for _, one := range e.Submissions {
		source := submission.Source{Path: files.Path(one.Hash), Name: one.Name}
		entry, err := expected.Check(source)
		if err != nil {
			return nil, setup.Refusal{Cause: err}
		}
		if one.Digest, one.Notices = entry.Digest(), entry.Notices; e.Solution != nil {
			one.Marking = leaderboard.Mark(e.Solution.Hash, files.Path(e.Solution.Hash), source, expected.Metric)
		}
	}
	return e.Submissions, nil
}
