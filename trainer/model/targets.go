package model

import (
	"io"

	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// Join returns one model for the targets of some models, which share a task.
func Join(parts ...*Model) *Model {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Model{Task: parts[0].Task, ID: parts[0].ID, Parts: parts}
}

// Each returns a model for each target.
func (m *Model) Each() []*Model {
	if len(m.Parts) > 0 {
		return m.Parts
	}
	return []*Model{m}
}

// Targets names what the model predicts.
func (m *Model) Targets() (names []string) {
	for _, part := range m.Each() {
		names = append(names, part.Target)
	}
	return names
}

// Layout is that of the model's predictions as CSV.
func (m *Model) Layout() submission.Layout { return Layout(m.Targets(), m.Task, m.Each()[0].Classes) }

// Layout has a value or a probability under each target's name, or for multiclass under each class's.
func Layout(targets []string, task metric.Task, classes []string) submission.Layout {
	if len(targets) == 1 {
		return submission.Default("", targets[0], task, classes)
	}
	var parts []submission.Layout
	for _, target := range targets {
		parts = append(parts, submission.Default("", target, task, classes))
	}
	return submission.Several("", parts)
}

// WritePredictions writes CSV in a Layout, after the ids unless those are nil.
func WritePredictions(w io.Writer, layout submission.Layout, ids *table.Column, predictions metric.Predictions) error {
	if ids != nil {
		layout.ID = ids.Name
	}
	return submission.Write(w, layout, submission.Content{IDs: ids, Predictions: predictions})
}

// members lists those of all targets.
func (m *Model) members() (all []Member) {
	for _, part := range m.Each() {
		all = append(all, part.Members...)
	}
	return all
}
