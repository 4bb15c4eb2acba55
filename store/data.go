package store

import (
	"cmp"

	"podium/trainer/join"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// Data is all that a worker needs to read a competition's tables. Each run keeps a copy, so that later
// corrections leave it as it was.
type Data struct {
	// Train, Test, Sample and Extra are file hashes, and all but Train may be empty. Where files were joined,
	// Train and Test are the results. Extra holds rows that are only ever trained on.
	Train  string `json:"train"`
	Test   string `json:"test"`
	Sample string `json:"sample"`
	Extra  string `json:"extra,omitempty"`
	// TrainOrigin and TestOrigin identify the uploads that gave a joined table its rows and targets.
	TrainOrigin string `json:"train_origin,omitempty"`
	TestOrigin  string `json:"test_origin,omitempty"`
	// Version numbers the competition's different tables from 1. It is 0 in records older than versions.
	Version int         `json:"version,omitempty"`
	ID      string      `json:"id"`
	Targets []string    `json:"targets"`
	Task    metric.Task `json:"task"`
	// Classes are the first target's. TargetClasses has each target's, if there are several.
	Classes       []string              `json:"classes"`
	TargetClasses [][]string            `json:"target_classes,omitempty"`
	Metric        string                `json:"metric"`
	Kinds         map[string]table.Kind `json:"kinds,omitempty"`
	// LeftOut lists the columns of train that cannot be features.
	LeftOut []string `json:"left_out,omitempty"`
	// Time names the column in which test is later than train, if the competition is a forecast.
	Time   string            `json:"time,omitempty"`
	Layout submission.Layout `json:"layout"`
	// TestPlan completes a raw test file. It is nil if nothing is joined or renamed.
	TestPlan *join.Plan `json:"test_plan,omitempty"`
	// Cells is train's rows times its columns.
	Cells int `json:"cells"`
}

// Width is the number of values that are predicted for a row.
func (d Data) Width() int {
	if d.Task == metric.Multiclass {
		return len(d.Classes)
	}
	return len(d.Targets)
}

// SameTrainRows says whether two versions of the data have the same training rows, in the same order.
func (d Data) SameTrainRows(other Data) bool {
	return cmp.Or(d.TrainOrigin, d.Train) == cmp.Or(other.TrainOrigin, other.Train)
}

// SameTestRows is SameTrainRows for test.
func (d Data) SameTestRows(other Data) bool {
	return cmp.Or(d.TestOrigin, d.Test) == cmp.Or(other.TestOrigin, other.Test)
}
