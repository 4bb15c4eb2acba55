package runner

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"podium/server/setup"
	"podium/store"
	"podium/trainer"
	"podium/trainer/blend"
	"podium/trainer/folds"
	"podium/trainer/model"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// inputs are what a competition's jobs read.
type inputs struct {
	dataset *trainer.Dataset
	splits  []folds.Split
	// test and sample are only loaded when asked for, and may be nil.
	test, sample *table.Table
}

// load returns the job's inputs, from the cache as far as it has them.
func (j *job) load(ctx context.Context, withTest bool) (in inputs, err error) {
	defer func(start time.Time) { j.readSeconds = time.Since(start).Seconds() }(time.Now())
	data := j.Data
	trainKey := fmt.Sprintf("%s %q %q", data.Train, data.ID, data.Kinds)
	train, err := j.table(ctx, "train", data.Train, trainKey, func(path, name string) (*table.Table, error) {
		return setup.ReadTrain(path, name, data)
	})
	if err != nil {
		return in, err
	}
	if in.splits, err = j.splits(ctx, j.Folds, train.Rows); err != nil {
		return in, err
	}
	in.dataset, err = j.dataset(ctx, train, trainKey, in.splits)
	if err != nil || !withTest || data.Test == "" {
		return in, err
	}
	in.test, err = j.table(ctx, "test", data.Test, fmt.Sprintf("%q %s", data.Targets, trainKey), func(path, name string) (*table.Table, error) {
		return setup.ReadTest(path, name, data, train)
	})
	if err == nil {
		in.test, err = j.withInputRuns(ctx, in.test, store.TestFile, nil)
	}
	if err != nil || data.Sample == "" {
		return in, err
	}
	in.sample, err = j.table(ctx, "the sample submission", data.Sample, "", submission.ReadSample)
	return in, err
}

// dataset returns train with its extra rows, and the predictions of the runs that the job learns from.
func (j *job) dataset(ctx context.Context, train *table.Table, trainKey string, splits []folds.Split) (*trainer.Dataset, error) {
	data := j.Data
	key := fmt.Sprintf("dataset %s %q %q %q %q %s", trainKey, data.Targets, data.Task, data.Metric, data.LeftOut, data.Extra)
	for _, run := range store.InputRuns(j.Files) {
		key += fmt.Sprintf(" %d %s %s", run, j.Files[store.InputFile(run, store.OutOfFoldFile)], j.Folds)
	}
	return cached(j.lease, key, func() (_ *trainer.Dataset, bytes int64, err error) {
		spec := trainer.Spec{Targets: data.Targets, ID: data.ID, Task: data.Task, Metric: data.Metric, Ignore: data.LeftOut}
		// A dataset's bins take no more room than its table, which extra rows make a longer copy of.
		if bytes = tableBytes(train); data.Extra != "" {
			spec.Extra, err = j.table(ctx, "the extra rows", data.Extra, trainKey, func(path, name string) (*table.Table, error) {
				return setup.ReadExtra(path, name, train)
			})
			if err != nil {
				return nil, 0, err
			}
			bytes = 2 * (bytes + tableBytes(spec.Extra))
		}
		wider, err := j.withInputRuns(ctx, train, store.OutOfFoldFile, splits)
		if err != nil {
			return nil, 0, err
		}
		dataset, err := trainer.NewDataset(wider, spec)
		return dataset, bytes, err
	})
}

// withInputRuns adds to a table the predictions in a role of the runs that the job learns from.
// They are for the rows that some splits validate, or without splits for all.
func (j *job) withInputRuns(ctx context.Context, t *table.Table, role string, splits []folds.Split) (*table.Table, error) {
	for _, run := range store.InputRuns(j.Files) {
		predictions, err := j.fetchPredictions(ctx, j.Files[store.InputFile(run, role)])
		if err != nil {
			return nil, err
		}
		rows, _ := blend.Validated(splits)
		t = model.WithPredictions(t, model.RunColumns(run, j.Data.Targets, j.Data.Task, j.Data.Classes), predictions, rows)
	}
	return t, nil
}

// splits returns the folds with a hash, which divide so many rows.
func (j *job) splits(ctx context.Context, hash string, rows int) ([]folds.Split, error) {
	return cached(j.lease, "folds "+hash, func() ([]folds.Split, int64, error) {
		var frozen bytes.Buffer
		if err := j.server.Download(ctx, "/files/"+hash, &frozen); err != nil {
			return nil, 0, err
		}
		splits, err := folds.Decode(frozen.Bytes())
		return splits, int64(4 * len(splits) * rows), err
	})
}

// table fetches and reads the file with a hash, unless the cache has it as read with the same settings.
func (j *job) table(ctx context.Context, name, hash, settings string, read func(path, name string) (*table.Table, error)) (*table.Table, error) {
	return cached(j.lease, name+hash+settings, func() (*table.Table, int64, error) {
		path, err := j.server.Fetch(ctx, hash)
		if err != nil {
			return nil, 0, err
		}
		t, err := read(path, name)
		if err != nil {
			return nil, 0, err
		}
		j.log = append(j.log, fmt.Sprintf("Read %s: %d rows and %d columns.", name, t.Rows, len(t.Columns)))
		return t, tableBytes(t), nil
	})
}

func tableBytes(t *table.Table) (size int64) {
	const stringHeader = 16
	for _, column := range t.Columns {
		size += int64(4*len(column.Float32) + 8*len(column.Float64) + 4*len(column.Codes))
		for _, level := range column.Levels {
			size += int64(stringHeader + len(level))
		}
	}
	return size
}
