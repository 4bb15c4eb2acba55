package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"podium/store"
	"podium/trainer/join"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// Paths finds stored files by their hashes, as a store.Store does.
type Paths interface {
	Path(hash string) string
}

// A Keeper stores new files, as a store.Batch does.
type Keeper interface {
	Put(content io.Reader) (hash string, size int64, err error)
}

// SameTarget says whether two settings predict the same thing for the same rows, so that folds and scores carry over.
func SameTarget(a, b store.Data) bool {
	return a.SameTrainRows(b) && a.Task == b.Task && slices.Equal(a.Targets, b.Targets) && slices.Equal(a.Classes, b.Classes)
}

// A reading is a competition's tables, and what has been made of them so far.
type reading struct {
	*store.Competition
	paths  Paths
	keeper Keeper
	// headers has column names by file hash.
	headers map[string][]string
	// The frame holds train and test. Test, sample and extra may be nil.
	frame
	sample, extra *table.Table
	// plan completes test. altered is whether train or test is no longer as its file has it.
	plan    join.Plan
	altered bool
	// labelKey is set if several rows of train share each label.
	labelKey string
	// truth holds the targets as metric.EncodeAll gives them.
	truth []float64
}

// Configure reads a competition's files, and infers what the user has not chosen. It refuses files that cannot
// be read and choices that name nothing. What another choice can mend becomes the competition's Problem.
func Configure(paths Paths, keeper Keeper, c *store.Competition) error {
	if err := CheckChoices(c.Choices); err != nil {
		return err
	}
	before := c.Data
	c.Problem, c.Survey, c.TrainRows, c.TestRows = "", store.Survey{Versions: c.Survey.Versions, Skipped: c.Survey.Skipped}, 0, 0
	c.Data = store.WithoutData(c.Name).Data
	c.Data.Kinds = c.Choices.Kinds
	r := &reading{Competition: c, paths: paths, keeper: keeper, headers: map[string][]string{}}
	r.inferMainRoles()
	if r.File(store.Train) == nil {
		return r.waitForTrain(before)
	}
	if err := r.read(); err != nil {
		return Refusal{err}
	}
	if err := r.joinSideTables(); err != nil {
		return Refusal{err}
	}
	if err := r.checkChosenNames(before); err != nil {
		return Refusal{err}
	}
	if err := r.storeTables(); err != nil {
		return err
	}
	err := r.settle()
	if err == nil {
		err = r.checkSolution()
	}
	if err == nil {
		err = r.storeExtraRows()
	}
	r.describe()
	if err == nil {
		err = r.preview()
	}
	if err == nil {
		err = r.updateFolds(before)
	}
	if errors.As(err, new(Refusal)) {
		c.Problem = err.Error()
		return nil
	}
	r.numberVersion(before)
	return err
}

// waitForTrain lets a competition that was made without data get its files one by one.
func (r *reading) waitForTrain(before store.Data) error {
	if before.Train != "" || r.ID == 0 && len(r.Files) > 0 {
		return refuse("none of the files is a train table; add the one that has the target, named like train.csv")
	}
	r.Problem = store.NoData
	if scoring, err := metric.Lookup(r.Choices.Metric); err == nil {
		r.Data.Metric = scoring.Name
	}
	return nil
}

func (r *reading) notice(format string, arguments ...any) {
	r.Survey.Notices = append(r.Survey.Notices, fmt.Sprintf(format, arguments...))
}

func (r *reading) path(f *file) string { return r.paths.Path(f.Hash) }

// settle decides the task, the metric and the submission's layout.
func (r *reading) settle() (err error) {
	data := &r.Data
	for _, name := range data.Targets {
		if r.train.Column(name) == nil || name == data.ID {
			return refuse("%q cannot be both the id and the target; choose another for one of them", name)
		}
	}
	data.Task = cmp.Or(r.Choices.Task, r.inferTask())
	data.Metric = metric.Default(data.Task).Name
	var classes [][]string
	if r.truth, classes, err = metric.EncodeAll(r.train, data.Targets, data.Task); err != nil {
		return Refusal{err}
	}
	if data.Classes = classes[0]; len(classes) > 1 && data.Task == metric.Binary {
		data.TargetClasses = classes
	}
	scoring, err := metric.Lookup(cmp.Or(r.Choices.Metric, r.inferMetric(classes)))
	if err != nil {
		return Refusal{err}
	}
	if !scoring.Suits(data.Task) {
		return refuse("the metric %s does not suit a %s target such as %q; choose another metric or task", scoring.Name, data.Task, data.Targets[0])
	}
	data.Metric = scoring.Name
	if data.Layout, err = r.layout(classes, scoring); err != nil {
		return Refusal{err}
	}
	return nil
}

func (r *reading) layout(classes [][]string, scoring metric.Metric) (submission.Layout, error) {
	data := r.Data
	switch {
	case r.sample != nil && len(data.Targets) > 1:
		return submission.InferSeveral(r.sample, data.Targets, data.Task, classes, scoring)
	case r.sample != nil:
		return submission.Infer(r.sample, data.Targets[0], data.Task, data.Classes, scoring)
	case r.test != nil && r.test.Column(data.ID) == nil:
		data.ID = ""
	}
	parts := make([]submission.Layout, len(data.Targets))
	for i, target := range data.Targets {
		parts[i] = submission.ForMetric("", target, data.Task, classes[i], scoring)
	}
	return submission.Several(data.ID, parts), nil
}
