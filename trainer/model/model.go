// Package model holds a trained model, and predicts, explains, saves and exports it.
package model

import (
	"maps"
	"slices"
	"sync"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/join"
	"podium/trainer/metric"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

// A Model predicts from the columns of a table. Its members must not change once it has been used.
type Model struct {
	Task metric.Task
	// Target and ID name the columns of the predictions. ID may be empty.
	Target, ID string
	Classes    []string
	// Columns lists the columns that training could use, in the table's order.
	// Prediction needs only those that the trees do use.
	Columns []string

	Link Link
	// Log1p says that the model was fitted to log(1 + target).
	Log1p bool
	// Baseline names the column that is added to the raw score, if there is one.
	Baseline string
	// StartsFrom, in place of Baseline, names the columns of another model's predictions, which this one corrects.
	StartsFrom []string
	// Thresholds turn predictions into labels, for a metric that wants them.
	Thresholds []float64

	// The raw score is the mean of the members': one for each fold and seed.
	Members []Member

	// A model of several targets has one for each in Parts, and of the fields above only Task, ID and Thresholds.
	Parts []*Model
	// Runs lists the runs whose predictions were columns in training.
	Runs []int64
	// Plan, if set, completes a raw table with its side tables.
	Plan *join.Plan

	compileOnce sync.Once
	compiled    []compiledMember
}

// A Member is the result of one fit.
type Member struct {
	Encoder *features.Encoder
	// Bias holds the starting score of each output.
	Bias  []float64
	Trees []kernels.Tree
	// Neighbors, if set, gives the scores, and the member has no features or trees.
	Neighbors *neighbors.Model
	// Recipes make the columns that the member reads beside the table's own.
	Recipes []*Recipe
}

// Average returns a model whose raw score is the mean of all the members' of models for the same targets.
func Average(models ...*Model) *Model {
	first := models[0]
	average := &Model{
		Task: first.Task, Target: first.Target, ID: first.ID, Classes: first.Classes, Columns: first.Columns,
		Link: first.Link, Log1p: first.Log1p, Baseline: first.Baseline, StartsFrom: first.StartsFrom,
		Thresholds: first.Thresholds, Runs: first.Runs, Plan: first.Plan,
	}
	for _, m := range models {
		average.Members = append(average.Members, m.Members...)
	}
	for i := range first.Parts {
		var parts []*Model
		for _, m := range models {
			parts = append(parts, m.Parts[i])
		}
		average.Parts = append(average.Parts, Average(parts...))
	}
	return average
}

// Outputs is the number of raw scores that a row has.
func (m *Model) Outputs() int {
	if m.Task == metric.Multiclass || m.Link == Softmax {
		return len(m.Classes)
	}
	return len(m.Each())
}

// ReadOptions reads a table's columns as they were read for training.
func (m *Model) ReadOptions() table.Options {
	options := table.Options{Kinds: map[string]table.Kind{}}
	members := m.members()
	for _, member := range members {
		maps.Copy(options.Kinds, member.kinds())
	}
	for _, part := range m.Each() {
		for _, name := range part.baselineColumns() {
			options.Kinds[name] = table.Numeric
		}
	}
	if _, isFeature := options.Kinds[m.ID]; m.ID != "" && !isFeature {
		options.Verbatim = []string{m.ID}
	}
	for _, member := range members {
		for _, r := range member.Recipes {
			maps.Copy(options.Kinds, r.steps.Kinds())
			for _, name := range r.steps.Names() {
				delete(options.Kinds, name)
			}
		}
	}
	return options
}

// kinds returns the columns that the member's scores come from, and the kind to read each as.
func (m Member) kinds() map[string]table.Kind {
	kinds := m.Encoder.Keep(m.usedFeatures()).Kinds()
	if m.Neighbors != nil {
		for _, input := range m.Neighbors.Space.Inputs {
			kinds[input.Name] = input.Kind
		}
	}
	return kinds
}

// sources returns Columns followed by any other column that a feature reads, and each one's place.
func (m *Model) sources() (names []string, places map[string]int) {
	var all []string
	for _, part := range m.Each() {
		all = append(all, part.Columns...)
	}
	for _, member := range m.members() {
		for _, feature := range member.Encoder.Features {
			all = append(all, feature.Sources...)
		}
	}
	places = map[string]int{}
	for _, name := range all {
		if _, seen := places[name]; !seen {
			places[name], names = len(names), append(names, name)
		}
	}
	return names, places
}

// usedFeatures lists, in ascending order, the features that the trees split on.
func (m Member) usedFeatures() []int {
	isUsed := make([]bool, len(m.Encoder.Features))
	for _, tree := range m.Trees {
		for _, split := range tree.Splits {
			isUsed[split.Column] = true
		}
	}
	var used []int
	for feature, is := range isUsed {
		if is {
			used = append(used, feature)
		}
	}
	return used
}

// pruned returns the member without the features that no tree splits on.
func (m Member) pruned() Member {
	used := m.usedFeatures()
	places := make([]int32, len(m.Encoder.Features))
	for place, feature := range used {
		places[feature] = int32(place)
	}
	m.Encoder, m.Trees = m.Encoder.Keep(used), slices.Clone(m.Trees)
	for i := range m.Trees {
		splits := slices.Clone(m.Trees[i].Splits)
		for j := range splits {
			splits[j].Column = places[splits[j].Column]
		}
		m.Trees[i].Splits = splits
	}
	return m
}
