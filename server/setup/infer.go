package setup

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"podium/trainer"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// headers holds the files' column names. A missing file has none.
type headers struct{ train, test, sample []string }

var (
	idName     = regexp.MustCompile(`^(?i:id|index|key)$|(?i:[^a-z]id)$|[a-z](Id|ID)$`)
	targetName = regexp.MustCompile(`^(?i:target|label|class|outcome|response|y)$`)
)

// inferID returns the id column as train spells it, or else as test does. An uncertain one must still prove to be unique.
func (r *reading) inferID(h headers) (id string, certain bool) {
	known := slices.Concat(h.train, h.test)
	spelled := func(name string) string {
		for _, names := range [][]string{h.train, h.test} {
			if i := table.Find(names, name); i >= 0 {
				return names[i]
			}
		}
		return ""
	}
	if r.Choices.IDColumn != nil {
		return spelled(*r.Choices.IDColumn), true
	}
	// A sample's id is its first column, or now and then its last.
	if last := len(h.sample) - 1; last > 0 {
		if table.Find(h.test, h.sample[0]) >= 0 || h.test == nil && spelled(h.sample[0]) != "" {
			return spelled(h.sample[0]), true
		}
		if table.Find(h.test, h.sample[last]) >= 0 && table.Find(h.train, h.sample[0]) >= 0 {
			return spelled(h.sample[last]), true
		}
	}
	for _, name := range known {
		leads := name == h.train[0] || h.test != nil && name == h.test[0]
		if name != r.Choices.Target && (strings.EqualFold(name, "id") || leads && idName.MatchString(name)) {
			return name, false
		}
	}
	return "", true
}

// inferTarget returns the column to predict, and says so when that is only a guess.
func (r *reading) inferTarget(h headers) string {
	if r.Choices.Target != "" {
		return h.train[table.Find(h.train, r.Choices.Target)]
	}
	candidates := r.train.Names()
	// Each clue narrows the candidates, unless it would leave none.
	narrow := func(fits func(name string) bool) {
		if kept := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return !fits(name) }); len(kept) > 0 {
			candidates = kept
		}
	}
	narrow(func(name string) bool { return name != r.Data.ID })
	narrow(func(name string) bool { return table.Find(h.test, name) < 0 })
	narrow(func(name string) bool { return table.Find(h.sample, name) >= 0 })
	if len(h.sample) > 2 {
		narrow(func(name string) bool { return r.hasColumnPerClass(r.train.Column(name)) })
	}
	narrow(targetName.MatchString)
	target := candidates[len(candidates)-1]
	if len(candidates) > 1 {
		r.notice("The files do not say which column is the target. Podium took %q, the last that could be.", target)
	}
	return target
}

// hasColumnPerClass says whether the sample has a column for each of a column's values.
func (r *reading) hasColumnPerClass(column *table.Column) bool {
	_, classes, err := metric.Encode(column, metric.Multiclass)
	if err != nil {
		return false
	}
	layout, err := submission.Infer(r.sample, column.Name, metric.Multiclass, classes, metric.Default(metric.Multiclass))
	return err == nil && len(layout.Columns) == len(classes)
}

// inferTask lets the sample and the chosen metric decide whether whole numbers are classes or amounts.
func (r *reading) inferTask(target *table.Column) metric.Task {
	task := metric.InferTask(target)
	if target.Kind != table.Numeric {
		return task
	}
	if r.Choices.Metric != "" {
		dataset, err := trainer.NewDataset(r.train, trainer.Spec{Target: target.Name, Metric: r.Choices.Metric})
		if err == nil {
			return dataset.Task
		}
	}
	if r.sample == nil || task == metric.Binary {
		return task
	}
	if r.hasColumnPerClass(target) {
		return metric.Multiclass
	}
	if example := r.sample.Columns[len(r.sample.Columns)-1].Number(0); example-float64(int64(example)) > 0 {
		return metric.Regression
	}
	return task
}

// inferMetric returns the task's default, unless the sample holds labels.
func (r *reading) inferMetric() string {
	data := r.Data
	fallback := metric.Default(data.Task)
	if r.sample == nil || data.Task == metric.Regression {
		return fallback.Name
	}
	layout, err := submission.Infer(r.sample, data.Targets[0], data.Task, data.Classes, fallback)
	name := "accuracy"
	switch {
	case err == nil && layout.Form == submission.TopLabels:
		name = fmt.Sprintf("map@%d", layout.TopK)
	case err == nil && layout.Form == submission.Label:
	// One constant could stand for probabilities, but a mix of the classes could not.
	case err == nil && slices.Equal(slices.Sorted(slices.Values(r.sample.Column(layout.Columns[0]).Levels)), data.Classes):
	default:
		return fallback.Name
	}
	r.notice("The sample submission holds labels, so Podium took %s for the metric. Check that against the competition's rules.", name)
	return name
}
