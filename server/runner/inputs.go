package runner

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"time"

	"podium/server/api"
	"podium/server/setup"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/model"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// inputs are what a competition's jobs read.
type inputs struct {
	dataset *trainer.Dataset
	splits  []folds.Split
	// test and sample are only loaded for an assembly, and may be nil.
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
	spec := trainer.Spec{Target: data.Targets[0], ID: data.ID, Task: data.Task, Metric: data.Metric, Ignore: data.LeftOut}
	in.dataset, err = cached(j.lease, fmt.Sprintf("dataset %s %q", trainKey, spec), func() (*trainer.Dataset, int64, error) {
		dataset, err := trainer.NewDataset(train, spec)
		// A dataset's bins take no more room than its table.
		return dataset, tableBytes(train), err
	})
	if err != nil {
		return in, err
	}
	in.splits, err = j.splits(ctx, j.Folds, train.Rows)
	if err != nil || !withTest || data.Test == "" {
		return in, err
	}
	in.test, err = j.table(ctx, "test", data.Test, fmt.Sprintf("%q %s", data.Targets, trainKey), func(path, name string) (*table.Table, error) {
		return setup.ReadTest(path, name, data, train)
	})
	if err != nil || data.Sample == "" {
		return in, err
	}
	in.sample, err = j.table(ctx, "the sample submission", data.Sample, "", submission.ReadSample)
	return in, err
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
		file, err := os.CreateTemp("", "table")
		if err != nil {
			return nil, 0, err
		}
		defer os.Remove(file.Name())
		if err := errors.Join(j.server.Download(ctx, "/files/"+hash, file), file.Close()); err != nil {
			return nil, 0, err
		}
		t, err := read(file.Name(), name)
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

// fetchFit returns what an earlier job of the run left.
func (j *job) fetchFit(ctx context.Context, fit api.FinishedFit) (*fitOutput, *model.Model, error) {
	var file bytes.Buffer
	if err := j.server.Download(ctx, "/files/"+fit.Output, &file); err != nil {
		return nil, nil, err
	}
	var output fitOutput
	// A buffer is an io.ByteReader, so the decoder stops where the model begins.
	if err := gob.NewDecoder(&file).Decode(&output); err != nil {
		return nil, nil, err
	}
	fitted, err := model.Load(&file)
	return &output, fitted, err
}
