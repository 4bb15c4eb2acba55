package setup

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"podium/store"
	"podium/trainer/group"
	"podium/trainer/join"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// read loads train with its labels, test and the sample, and finds the id and the targets, which decide how they are read.
func (r *reading) read() error {
	h, err := r.readHeaders()
	if err != nil {
		return err
	}
	if err := r.checkChosenColumns(h); err != nil {
		return err
	}
	id, certain := r.inferID(h)
	r.Data.ID = id
	if err := r.readTrain(); err != nil {
		return err
	}
	if r.isHistoryOfLabels() {
		r.demoteToHistory()
		return r.read()
	}
	if column := r.train.Column(id); !certain && column != nil && len(column.Levels) < r.train.Rows {
		r.Data.ID = ""
		if err := r.readTrain(); err != nil {
			return err
		}
	}
	r.Survey.Notices = slices.Clone(r.train.Notices)
	if err := r.joinLabels(); err != nil {
		return err
	}
	r.TrainRows, r.Data.Targets = r.train.Rows, r.inferTargets(h)
	if err := r.readTest(); err != nil {
		return err
	}
	if r.test == nil {
		r.notice("There is no test file, so runs will be scored but will write no submission.")
		return r.copyDateID()
	}
	r.TestRows, r.Survey.Notices = r.test.Rows, append(r.Survey.Notices, r.test.Notices...)
	if err := r.copyDateID(); err != nil {
		return err
	}
	r.composeID()
	r.Data.Time = r.inferTime()
	return nil
}

func (r *reading) readHeaders() (h headers, err error) {
	for _, role := range []store.FileRole{store.Train, store.Test, store.Labels} {
		if f := r.File(role); f != nil && r.header(f) == nil {
			_, err := table.Header(r.path(f), f.Name)
			return h, err
		}
	}
	h.train = r.header(r.File(store.Train))
	h.train = slices.Concat(h.train, keep(r.header(r.File(store.Labels)), func(name string) bool { return table.Find(h.train, name) < 0 }))
	h.test = r.withRenames(r.header(r.File(store.Test)))
	if sample := r.File(store.SampleSubmission); sample != nil {
		if r.sample, err = submission.ReadSample(r.path(sample), sample.Name); err != nil {
			return h, err
		}
		r.Data.Sample, h.sample, sample.Survey.Rows = sample.Hash, r.sample.Names(), r.sample.Rows
	}
	return h, nil
}

// withRenames returns the names of a file for test, as the user has renamed them.
func (r *reading) withRenames(names []string) []string {
	renamed := slices.Clone(names)
	for i, old := range names {
		if name, chosen := r.Choices.Renames[old]; chosen && !slices.Contains(renamed, name) {
			renamed[i] = name
		}
	}
	return renamed
}

func (r *reading) readTrain() (err error) {
	f := r.File(store.Train)
	options := trainOptions(f.Name, r.Data)
	// A row index may be all that ties train to its labels.
	if index := table.UnnamedColumn(0); slices.Contains(r.header(r.File(store.Labels)), index) {
		options.Verbatim = append(options.Verbatim, index)
	}
	if r.train, err = table.Read(r.path(f), options); err == nil {
		r.Data.Train, f.Survey.Rows = f.Hash, r.train.Rows
	}
	return err
}

func (r *reading) readTest() (err error) {
	f := r.File(store.Test)
	if f == nil {
		return r.listTest()
	}
	header := r.header(f)
	r.plan.Renames = map[string]string{}
	for i, name := range r.withRenames(header) {
		if name != header[i] {
			r.plan.Renames[header[i]], r.altered = name, true
		}
	}
	if r.test, err = r.plan.Read(r.path(f), testOptions(f.Name, r.Data, r.train), nil); err == nil {
		r.Data.Test, f.Survey.Rows = f.Hash, r.test.Rows
	}
	return err
}

// listTest makes a test table of ids alone, where train has nothing else either and all features are in side tables.
func (r *reading) listTest() error {
	id := r.Data.ID
	if id == "" || len(r.train.Columns) > len(r.Data.Targets)+1 && roleOfName(r.File(store.Train).Name) != store.Labels {
		return nil
	}
	source, listing := r.File(store.SampleSubmission), r.sample
	if source == nil {
		tests := r.filesWhere(func(f *file) bool {
			return (f.Inferred || f.Role != store.Unused) && roleOfName(f.Name) == store.Test && table.Find(r.header(f), id) >= 0
		})
		if len(tests) == 0 {
			return nil
		}
		var err error
		source = tests[0]
		if listing, err = table.Read(r.path(source), table.Options{Name: source.Name, Verbatim: []string{id}}); err != nil {
			return err
		}
	}
	if ids := listing.Column(id); ids != nil {
		distinct := group.By(ids)
		r.test = &table.Table{Columns: []*table.Column{join.Renamed(distinct.Keys()[0], id)}, Rows: distinct.Count}
		r.Data.Test, r.altered = source.Hash, true
		r.notice("The rows to predict are the %d values of %q in %s.", distinct.Count, id, source.Name)
	}
	return nil
}

var dateCell = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})([ T]\d\d?:\d\d.*)?$`)

// copyDateID adds the id's dates as a feature, if it is a date, since an id is not learnt from.
func (r *reading) copyDateID() error {
	ids, testFile := r.train.Column(r.Data.ID), r.File(store.Test)
	if ids == nil || !dateCell.MatchString(ids.String(0)) || r.Data.TrainOrigin != "" || r.test != nil && testFile == nil {
		return nil
	}
	source, trainFile := join.Source{Name: ids.Name, As: ids.Name + "_value"}, r.File(store.Train)
	if r.train.Column(source.As) != nil {
		return nil
	}
	// Ids that only begin like dates stay plain ids.
	dates, err := source.ReadDates(r.path(trainFile), trainOptions(trainFile.Name, r.Data))
	if err != nil || r.test != nil && r.test.Column(ids.Name) == nil {
		return nil //nolint:nilerr
	}
	r.train.Columns, r.plan.DateID, r.altered = append(r.train.Columns, dates), &source, true
	r.notice("The id %q is a date, so it is also a feature, %q.", source.Name, source.As)
	if r.test != nil {
		if dates, err = source.ReadDates(r.path(testFile), testOptions(testFile.Name, r.Data, r.train)); err != nil {
			return err
		}
		r.test.Columns = append(r.test.Columns, dates)
	}
	return nil
}

// storeTables saves train and test if they have been altered, and goes on with them as a worker will read them.
func (r *reading) storeTables() (err error) {
	data := &r.Data
	data.Cells = r.train.Rows * len(r.train.Columns)
	if !r.altered {
		return nil
	}
	r.plan.Steps, r.plan.Kinds, data.Kinds = r.steps, map[string]table.Kind{}, map[string]table.Kind{}
	for _, column := range r.train.Columns {
		if column.ReadAs() != column.Kind {
			r.plan.Kinds[column.Name] = column.ReadAs()
		} else if column.Codes != nil {
			data.Kinds[column.Name] = column.Kind
		}
	}
	maps.Copy(data.Kinds, r.Choices.Kinds)
	if len(r.plan.Steps)+len(r.plan.Renames)+len(r.plan.Kinds) > 0 || r.plan.DateID != nil || r.plan.MadeID != nil {
		data.TestPlan = &r.plan
	}
	if data.TestOrigin = data.Test; data.TrainOrigin == "" {
		data.TrainOrigin = data.Train
	}
	if data.Train, err = r.storeTable(r.train); err != nil {
		return err
	}
	if r.test != nil {
		if data.Test, err = r.storeTable(r.test); err != nil {
			return err
		}
	}
	r.train, r.test = nil, nil // so that their memory is free for what is read
	if r.train, err = ReadTrain(r.paths.Path(data.Train), "train", *data); err == nil && data.Test != "" {
		r.test, err = ReadTest(r.paths.Path(data.Test), "test", *data, r.train)
	}
	if err != nil {
		return Refusal{fmt.Errorf("after joining, %w", err)}
	}
	return nil
}
