// Package model holds a trained model, and predicts, explains, saves and exports it.
package model

import (
	"maps"
	"slices"
	"sync"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/metric"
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
	// Thresholds turn predictions into labels, for a metric that wants them.
	Thresholds []float64

	// The raw score is the mean of the members': one for each fold and seed.
	Members []Member

	compileOnce sync.Once
	compiled    []compiledMember
}

// A Member is the result of one fit.
type Member struct {
	Encoder *features.Encoder
	// Bias holds the starting score of each output.
	Bias  []float64
	Trees []kernels.Tree
}

// Average returns a model whose raw score is the mean of all the members' of models for one target.
func Average(models ...*Model) *Model {
	first := models[0]
	average := &Model{
		Task: first.Task, Target: first.Target, ID: first.ID, Classes: first.Classes, Columns: first.Columns,
		Link: first.Link, Log1p: first.Log1p, Baseline: first.Baseline, Thresholds: first.Thresholds,
	}
	for _, m := range models {
		average.Members = append(average.Members, m.Members...)
	}
	return average
}

// Outputs is the number of raw scores that a row has.
func (m *Model) Outputs() int { return len(m.Members[0].Bias) }

// ReadOptions reads a table's columns as they were read for training.
func (m *Model) ReadOptions() table.Options {
	options := table.Options{Kinds: map[string]table.Kind{}}
	for _, member := range m.Members {
		maps.Copy(options.Kinds, member.Encoder.Keep(member.usedFeatures()).Kinds())
	}
	if m.Baseline != "" {
		options.Kinds[m.Baseline] = table.Numeric
	}
	if _, isFeature := options.Kinds[m.ID]; m.ID != "" && !isFeature {
		options.Verbatim = []string{m.ID}
	}
	return options
}

// sources returns Columns followed by any other column that a feature reads, and each one's place.
func (m *Model) sources() (names []string, places map[string]int) {
	all := slices.Clone(m.Columns)
	for _, member := range m.Members {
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
