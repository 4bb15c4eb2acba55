package setup

import (
	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// checkSolution counts the solution's public and private rows. One that does not fit test is refused,
// except in a new competition, which has no need of it to train.
func (r *reading) checkSolution() error {
	file := r.File(store.Solution)
	if file == nil {
		return nil
	}
	rows, err := r.countSolution(submission.Source{Path: r.path(file), Name: file.Name})
	switch {
	case err == nil:
		r.Survey.Solution = &rows
	case r.ID == 0:
		file.Role, file.Inferred = store.Unused, false
		r.notice("The solution is not used: %v.", err)
	default:
		return refuse("%w; correct the solution, or go without it by making its role unused", err)
	}
	return nil
}

func (r *reading) countSolution(solution submission.Source) (submission.PartRows, error) {
	scoring, err := metric.Lookup(r.Data.Metric)
	if err != nil {
		return submission.PartRows{}, err
	}
	ids := submissionIDs(r.Data, r.test, r.sample)
	if ids == nil {
		return submission.PartRows{}, refuse("%s can only be matched with a test file that has ids", solution.Name)
	}
	return submission.CheckSolution(solution, r.Data.Targets, ids, scoring)
}

// submissionIDs returns the ids that a submission lists, in order, or nil if it has none. Either table may be nil.
func submissionIDs(data store.Data, test, sample *table.Table) *table.Column {
	switch {
	case data.Layout.ID == "":
	case sample != nil:
		return sample.Column(data.Layout.ID)
	case test != nil:
		return test.Column(data.ID)
	}
	return nil
}

// ReadExpected finds what a competition's submissions must be like. path says where the file with a hash lies.
func ReadExpected(data store.Data, path func(hash string) (string, error)) (submission.Expected, error) {
	expected := submission.Expected{Layout: data.Layout}
	var err error
	if expected.Metric, err = metric.Lookup(data.Metric); err != nil {
		return expected, err
	}
	name, hash := "the sample submission", data.Sample
	if hash == "" {
		name, hash = "test", data.Test
	}
	if hash == "" {
		return expected, store.Conflict("the competition has no test file, so it has no submissions")
	}
	file, err := path(hash)
	if err != nil {
		return expected, err
	}
	listing, err := table.Read(file, table.Options{Name: name, Verbatim: []string{data.Layout.ID}})
	if err != nil {
		return expected, err
	}
	expected.Name, expected.Rows, expected.IDs = name, listing.Rows, submissionIDs(data, listing, listing)
	return expected, nil
}
