package submission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// Several joins the layouts of several targets, which have one column each, into that of one file.
// One part is returned as it is, with the id.
func Several(id string, parts []Layout) Layout {
	layout := parts[0]
	if layout.ID = id; len(parts) == 1 {
		return layout
	}
	layout.Columns, layout.Parts = nil, parts
	for _, part := range parts {
		layout.Columns = append(layout.Columns, part.Columns...)
	}
	return layout
}

// InferSeveral is Infer for several targets, each with its classes. The sample needs a column for each.
func InferSeveral(sample *table.Table, targets []string, task metric.Task, classes [][]string, m metric.Metric) (Layout, error) {
	names := sample.Names()
	columnOf := MatchTargets(targets, names)
	parts := make([]Layout, len(targets))
	for i, column := range columnOf {
		if column < 0 {
			return Layout{}, fmt.Errorf("the sample submission has no column for target %q among %s", targets[i], listed(names))
		}
		var err error
		if parts[i], err = ForMetric("", names[column], task, classes[i], m).withOneColumn(sample.Columns[column]); err != nil {
			return Layout{}, err
		}
	}
	layout := Several("", parts)
	layout.Columns = nil
	for column, name := range names {
		switch {
		case slices.Contains(columnOf, column):
			layout.Columns = append(layout.Columns, name)
		case layout.ID == "" && (column == 0 || column == len(names)-1):
			layout.ID, layout.IDLast = name, column > 0
		default:
			return Layout{}, fmt.Errorf("the sample submission has the column %q, which is none of the targets %s", name, listed(targets))
		}
	}
	return layout, nil
}

// MatchTargets finds each target's column, or -1. A column is named as its target, or with a word more, such as pred_a for a.
func MatchTargets(targets, columns []string) []int {
	columnOf := MatchColumns(targets, columns)
	for i, target := range targets {
		if columnOf[i] >= 0 {
			continue
		}
		column := slices.IndexFunc(columns, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), strings.ToLower(target)+"_") })
		if !slices.Contains(columnOf, column) {
			columnOf[i] = column
		}
	}
	return columnOf
}

// partOf returns the layout of the target that a column is for.
func (l Layout) partOf(column string) (target int, part Layout) {
	if target = slices.IndexFunc(l.Parts, func(part Layout) bool { return part.Columns[0] == column }); target < 0 {
		return 0, l
	}
	return target, l.Parts[target]
}

// severalFiller is filler for a layout with parts.
func (l Layout) severalFiller(content Content) (func(cells []string, row int) []string, error) {
	if content.Predictions.Width != len(l.Parts) {
		return nil, fmt.Errorf("predictions of %d values a row do not fit a submission with %d targets", content.Predictions.Width, len(l.Parts))
	}
	fills, errs := make([]func([]string, int) []string, len(l.Columns)), make([]error, len(l.Columns))
	for i, column := range l.Columns {
		target, part := l.partOf(column)
		fills[i], errs[i] = part.filler(Content{
			Predictions: content.Predictions.Column(target),
			Thresholds:  metric.ThresholdsOf(content.Thresholds, len(l.Parts), target),
		})
	}
	return func(cells []string, row int) []string {
		for _, fill := range fills {
			cells = fill(cells, row)
		}
		return cells
	}, cmp.Or(errs...)
}
