package runner

import (
	"cmp"
	"slices"

	"podium/server/setup"
	"podium/trainer"
	"podium/trainer/blend"
	"podium/trainer/folds"
)

// ReadOutOfFold takes the out-of-fold predictions from another library's file, and scores them.
func (r *Results) ReadOutOfFold(file setup.Outside, dataset *trainer.Dataset, splits []folds.Split) (notices []string, err error) {
	rows, places := blend.Validated(splits)
	file.TableName, file.IDs, file.Rows = "train", setup.RowIDs(r.Train, r.Data), rows
	predictions, notices, err := file.Read(r.Data)
	if err != nil {
		return nil, err
	}
	if slices.Equal(predictions.Values, dataset.Truth(rows)) {
		notices = append(notices, file.Name+" equals the target in every row. Is it the right column?")
	}
	r.OutOfFold, err = dataset.OutOfFold(splits, blend.ByFold(predictions, places))
	return notices, err
}

// ReadOnTest takes the predictions for Test from another library's file.
func (r *Results) ReadOnTest(file setup.Outside) (notices []string, err error) {
	file.TableName, file.IDs = "test", setup.RowIDs(r.Test, r.Data)
	if r.Sample != nil && r.Test.Column(r.Data.ID) == nil {
		file.IDs = cmp.Or(r.Sample.Column(r.Data.Layout.ID), file.IDs)
	}
	r.OnTest, notices, err = file.Read(r.Data)
	return notices, err
}
