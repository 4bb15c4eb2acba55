package setup

import (
	"fmt"
	"slices"
	"strings"

	"podium/store"
	"podium/trainer"
	"podium/trainer/group"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// headers holds the files' column names. A missing file has none.
type headers struct{ train, test, sample []string }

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
		if !slices.Contains(chosenTargets(r.Choices, h.train), name) && (strings.EqualFold(name, "id") || leads && idName.MatchString(name)) {
			return name, false
		}
	}
	return "", true
}

// inferTargets returns the columns to predict, and says so when that is only a guess.
func (r *reading) inferTargets(h headers) []string {
	if chosen := chosenTargets(r.Choices, h.train); chosen != nil {
		for i, name := range chosen {
			chosen[i] = h.train[table.Find(h.train, name)]
		}
		return chosen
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
	if labels := r.File(store.Labels); labels != nil {
		narrow(func(name string) bool { return r.origins[name] == labels.Name })
	}
	if several := r.severalTargets(h, candidates); len(several) > 1 {
		return several
	}
	narrow(func(name string) bool { return table.Find(h.sample, name) >= 0 })
	if len(h.sample) > 2 {
		narrow(func(name string) bool { return r.hasColumnPerClass(r.train.Column(name)) })
	}
	narrow(targetName.MatchString)
	target := candidates[len(candidates)-1]
	if len(candidates) > 1 {
		r.notice("The files do not say which column is the target. Podium took %q, the last that could be.", target)
	}
	return []string{target}
}

// severalTargets returns the candidates that the sample has a column for, if that is all it asks for. Without a sample,
// it returns all of them if they are a file of labels, or if test lacks them and each is a yes or no.
func (r *reading) severalTargets(h headers, candidates []string) []string {
	if r.sample != nil {
		columnOf := submission.MatchTargets(candidates, h.sample)
		var targets []string
		for column, name := range h.sample {
			if i := slices.Index(columnOf, column); i >= 0 && !strings.EqualFold(name, r.Data.ID) {
				targets = append(targets, candidates[i])
			}
		}
		if len(targets) < len(h.sample)-1 {
			return nil
		}
		return targets
	}
	candidates = keep(candidates, func(name string) bool { return !namedLikeKey(name) })
	if slices.ContainsFunc(candidates, targetName.MatchString) || len(candidates) < 2 {
		return nil
	}
	task := metric.InferSharedTask(r.train, candidates)
	_, _, err := metric.EncodeAll(r.train, candidates, task)
	isLabels := r.File(store.Labels) != nil || roleOfName(r.File(store.Train).Name) == store.Labels
	if err != nil || !isLabels && (task != metric.Binary || h.test == nil || table.Find(h.test, candidates[0]) >= 0) {
		return nil
	}
	r.notice("There is no sample submission, so Podium took all of %s for targets.", listed(candidates))
	return candidates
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
func (r *reading) inferTask() metric.Task {
	task, target := metric.InferSharedTask(r.train, r.Data.Targets), r.train.Column(r.Data.Targets[0])
	if target.Kind != table.Numeric {
		return task
	}
	if r.Choices.Metric != "" {
		dataset, err := trainer.NewDataset(r.train, trainer.Spec{Targets: r.Data.Targets, Metric: r.Choices.Metric})
		if err == nil {
			return dataset.Task
		}
	}
	if r.sample == nil || len(r.Data.Targets) > 1 || task == metric.Binary {
		return task
	}
	if r.hasColumnPerClass(target) {
		return metric.Multiclass
	}
	if example := r.sample.Columns[len(r.sample.Columns)-1].Number(0); example-float64(int64(example)) > 0 {
		return metric.Regression
	}
	// What a forecast counts in whole numbers is an amount, unless it has very few values.
	const mostGrades = 5
	if r.Data.Time != "" && r.Choices.Metric == "" && group.By(target).Count > mostGrades {
		return metric.Regression
	}
	return task
}

// inferMetric returns the task's default, unless the sample holds labels.
func (r *reading) inferMetric(classes [][]string) string {
	data := r.Data
	fallback := metric.Default(data.Task)
	if r.sample == nil || data.Task == metric.Regression {
		return fallback.Name
	}
	layout, err := r.layout(classes, fallback)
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
