package setup

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"podium/kernels/parallel"
	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// Choose lays the user's new choices over a competition's. Another target or task drops the choices that followed from it.
func Choose(c *store.Competition, changes store.Choices) {
	choices := &c.Choices
	if changes.Target != "" && !slices.Contains(c.Data.Targets, changes.Target) {
		choices.Task, choices.Metric = "", ""
	}
	if changes.Task != "" && changes.Task != c.Data.Task {
		choices.Metric = ""
	}
	choices.IDColumn = cmp.Or(changes.IDColumn, choices.IDColumn)
	choices.Target = cmp.Or(changes.Target, choices.Target)
	choices.Task = cmp.Or(changes.Task, choices.Task)
	choices.Metric = cmp.Or(changes.Metric, choices.Metric)
	kinds := map[string]table.Kind{}
	maps.Copy(kinds, choices.Kinds)
	maps.Copy(kinds, changes.Kinds)
	maps.DeleteFunc(kinds, func(_ string, kind table.Kind) bool { return kind == "" })
	choices.Kinds = kinds
}

// SameTarget says whether two settings predict the same thing for the same rows, so that folds and scores carry over.
func SameTarget(a, b store.Data) bool {
	return a.SameTrainRows(b) && a.Task == b.Task && slices.Equal(a.Targets, b.Targets) && slices.Equal(a.Classes, b.Classes)
}

// A reading is a competition's tables, and what has been made of them so far.
type reading struct {
	*store.Competition
	store *store.Store
	// test and sample may be nil.
	train, test, sample *table.Table
	target              []float64
}

// Configure reads a competition's files, and infers what the user has not chosen. It refuses files that cannot
// be read and choices that name nothing. What another choice can mend becomes the competition's Problem.
func Configure(records *store.Store, batch *store.Batch, c *store.Competition) error {
	// The tables are large, and the server would otherwise keep their memory.
	defer func() { go debug.FreeOSMemory() }()
	before := c.Data
	c.Problem, c.Survey, c.TestRows = "", store.Survey{}, 0
	c.Data = store.Data{Kinds: c.Choices.Kinds, Task: metric.Regression, Metric: metric.Default(metric.Regression).Name}
	r := &reading{Competition: c, store: records}
	if err := r.read(); err != nil {
		return Refusal{err}
	}
	err := r.settle()
	if err == nil {
		err = r.checkSolution()
	}
	r.describeColumns()
	if err == nil {
		err = r.preview()
	}
	if err == nil && (!SameTarget(before, c.Data) || len(c.FoldSchemes) == 0) {
		err = r.remakeFolds(batch)
	}
	if errors.As(err, new(Refusal)) {
		c.Problem, err = err.Error(), nil
	}
	return err
}

func (r *reading) notice(format string, arguments ...any) {
	r.Survey.Notices = append(r.Survey.Notices, fmt.Sprintf(format, arguments...))
}

// read loads the tables, and finds the id and the target, which decide how they are read.
func (r *reading) read() (err error) {
	train, test, sample := r.File(store.Train), r.File(store.Test), r.File(store.SampleSubmission)
	if train == nil {
		return errors.New("none of the files is a train table; add the one that has the target, named like train.csv")
	}
	var headers headers
	r.Data.Train = train.Hash
	if headers.train, err = table.Header(r.store.Path(train.Hash), train.Name); err != nil {
		return err
	}
	if test != nil {
		r.Data.Test = test.Hash
		if headers.test, err = table.Header(r.store.Path(test.Hash), test.Name); err != nil {
			return err
		}
	}
	if sample != nil {
		if r.sample, err = submission.ReadSample(r.store.Path(sample.Hash), sample.Name); err != nil {
			return err
		}
		r.Data.Sample, headers.sample = sample.Hash, r.sample.Names()
	}
	if err := r.checkChoices(headers); err != nil {
		return err
	}

	id, certain := r.inferID(headers)
	r.Data.ID = id
	if r.train, err = ReadTrain(r.store.Path(train.Hash), train.Name, r.Data); err != nil {
		return err
	}
	if column := r.train.Column(id); !certain && column != nil && len(column.Levels) < r.train.Rows {
		r.Data.ID = ""
		if r.train, err = ReadTrain(r.store.Path(train.Hash), train.Name, r.Data); err != nil {
			return err
		}
	}
	r.TrainRows, r.Data.Cells = r.train.Rows, r.train.Rows*len(r.train.Columns)
	r.Survey.Notices = slices.Clone(r.train.Notices)
	r.Data.Targets = []string{r.inferTarget(headers)}

	if test == nil {
		r.notice("There is no test file, so runs will be scored but will write no submission.")
		return nil
	}
	if r.test, err = ReadTest(r.store.Path(test.Hash), test.Name, r.Data, r.train); err != nil {
		return err
	}
	r.TestRows, r.Survey.Notices = r.test.Rows, append(r.Survey.Notices, r.test.Notices...)
	return nil
}

func (r *reading) checkChoices(h headers) error {
	for _, name := range append(slices.Sorted(maps.Keys(r.Choices.Kinds)), r.Choices.Target) {
		if name != "" && table.Find(h.train, name) < 0 {
			return fmt.Errorf("train has no column %q; it has %s", name, listed(h.train))
		}
	}
	if id := r.Choices.IDColumn; id != nil && *id != "" && table.Find(h.train, *id) < 0 && table.Find(h.test, *id) < 0 {
		return fmt.Errorf("neither train nor test has the id column %q", *id)
	}
	if !slices.Contains([]metric.Task{"", metric.Binary, metric.Multiclass, metric.Regression}, r.Choices.Task) {
		return fmt.Errorf("unknown task %q; use binary, multiclass or regression", r.Choices.Task)
	}
	if r.Choices.Metric == "" {
		return nil
	}
	_, err := metric.Lookup(r.Choices.Metric)
	return err
}

// settle decides the task, the metric and the submission's layout.
func (r *reading) settle() (err error) {
	data, name := &r.Data, r.Data.Targets[0]
	column := r.train.Column(name)
	if column == nil || name == data.ID {
		return refuse("%q cannot be both the id and the target; choose another for one of them", name)
	}
	data.Task = cmp.Or(r.Choices.Task, r.inferTask(column))
	data.Metric = metric.Default(data.Task).Name
	if r.target, data.Classes, err = metric.Encode(column, data.Task); err != nil {
		return Refusal{err}
	}
	scoring, err := metric.Lookup(cmp.Or(r.Choices.Metric, r.inferMetric()))
	if err != nil {
		return Refusal{err}
	}
	if !scoring.Suits(data.Task) {
		return refuse("the metric %s does not suit a %s target such as %q; choose another metric or task", scoring.Name, data.Task, name)
	}
	data.Metric = scoring.Name

	if r.sample == nil {
		id := ""
		if r.test == nil || r.test.Column(data.ID) != nil {
			id = data.ID
		}
		data.Layout = submission.ForMetric(id, name, data.Task, data.Classes, scoring)
	} else if data.Layout, err = submission.Infer(r.sample, name, data.Task, data.Classes, scoring); err != nil {
		return Refusal{err}
	}
	return nil
}

// describeColumns profiles train's columns and gives each its role.
func (r *reading) describeColumns() {
	columns := make([]store.Column, len(r.train.Columns))
	parallel.For(0, len(columns), func(i int) {
		column := r.train.Columns[i]
		columns[i] = store.Column{Name: column.Name, Kind: column.Kind, Role: "feature", Profile: table.Profile(column)}
	})
	for i, column := range columns {
		switch {
		case slices.Contains(r.Data.Targets, column.Name):
			columns[i].Role = "target"
		case column.Name == r.Data.ID:
			columns[i].Role = "id"
		case r.test != nil && r.test.Column(column.Name) == nil:
			columns[i].Role, r.Data.LeftOut = "left_out", append(r.Data.LeftOut, column.Name)
		}
	}
	r.Survey.Columns = columns
	if len(r.Data.LeftOut) > 0 {
		r.notice("Left out of training, as test lacks them: %s.", listed(r.Data.LeftOut))
	}
	var unused []string
	for _, file := range r.Files {
		if file.Role == store.Unused {
			unused = append(unused, file.Name)
		}
	}
	if len(unused) > 0 {
		r.notice("Files that are not used: %s.", listed(unused))
	}
}

// listed quotes the first few names for a message.
func listed(names []string) string {
	const shown = 8
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}
