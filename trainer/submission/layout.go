// Package submission writes predictions in the form that a competition wants, and scores such files.
package submission

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// Form is what a submission's cells hold.
type Form string

// The forms.
const (
	Value              Form = "value"               // the prediction of a regression
	Probability        Form = "probability"         // of the class that sorts last
	ClassProbabilities Form = "class_probabilities" // a column for each class
	Label              Form = "label"               // a class in its original spelling, or a regression's nearest label
	TopLabels          Form = "top_labels"          // the likeliest classes, best first, with spaces between
)

// Layout describes a submission file.
type Layout struct {
	// ID heads the column of ids; "" means there is none. It comes first unless IDLast is set.
	ID     string `json:"id"`
	IDLast bool   `json:"id_last,omitempty"`
	// Columns head the predictions.
	Columns []string    `json:"columns"`
	Form    Form        `json:"form"`
	Task    metric.Task `json:"task"`
	Classes []string    `json:"classes,omitempty"`
	// ColumnClasses has each column's index in Classes, for ClassProbabilities.
	ColumnClasses []int `json:"column_classes,omitempty"`
	// Metric names the metric whose thresholds choose a Label.
	Metric string `json:"metric,omitempty"`
	TopK   int    `json:"top_k,omitempty"`
	// Parts has a layout for each of several targets, in the order of the predictions. Form and Classes are then the first's.
	Parts []Layout `json:"parts,omitempty"`
}

// Default is the layout without a sample: the id, then the value or probability under the target's name,
// or for multiclass a probability under each class's name.
func Default(id, target string, task metric.Task, classes []string) Layout {
	layout := Layout{ID: id, Columns: []string{target}, Form: Value, Task: task, Classes: classes}
	switch task {
	case metric.Binary:
		layout.Form = Probability
	case metric.Multiclass:
		layout.Form, layout.Columns = ClassProbabilities, classes
		for class := range classes {
			layout.ColumnClasses = append(layout.ColumnClasses, class)
		}
	}
	return layout
}

// ForMetric is Default, but with labels if the metric wants them.
func ForMetric(id, target string, task metric.Task, classes []string, m metric.Metric) Layout {
	if !m.WantsLabels {
		return Default(id, target, task, classes)
	}
	layout := Layout{ID: id, Columns: []string{target}, Form: Label, Task: task, Classes: classes, Metric: m.Name}
	if m.TopK > 0 {
		layout.Form, layout.Metric, layout.TopK = TopLabels, "", m.TopK
	}
	return layout
}

// ReadSample reads a sample submission with every cell as it was written. name is for messages and may be empty.
func ReadSample(path, name string) (*table.Table, error) {
	return table.ReadWith(path, table.Options{Name: name}, func(names []string, options *table.Options) {
		options.Verbatim = withoutUnnamed(names)
	})
}

// withoutUnnamed leaves out a row index and empty columns. An unnamed first column is the id if nothing else can be.
func withoutUnnamed(names []string) (named []string) {
	for i, name := range names {
		if name != table.UnnamedColumn(i) {
			named = append(named, name)
		}
	}
	if len(named) == 1 && named[0] != names[0] {
		return []string{names[0], named[0]}
	}
	return named
}

// Infer finds the layout of a sample from ReadSample. Where the sample allows both, the metric decides between labels and probabilities.
func Infer(sample *table.Table, target string, task metric.Task, classes []string, m metric.Metric) (Layout, error) {
	layout := ForMetric("", target, task, classes, m)
	names := sample.Names()
	predicts := func(name string) bool {
		return strings.EqualFold(name, target) || classFinder(classes)(name) >= 0
	}
	switch last := len(names) - 1; {
	case last < 0 || last == 0 && !predicts(names[0]):
		return Layout{}, fmt.Errorf("the sample submission has only the columns %q, but needs an id and a prediction", names)
	case !predicts(names[0]) || last == 1 && strings.EqualFold(names[1], target):
		layout.ID, layout.Columns = names[0], names[1:]
	case !predicts(names[last]):
		layout.ID, layout.IDLast, layout.Columns = names[last], true, names[:last]
	default:
		layout.Columns = names
	}
	layout.ColumnClasses = nil
	if len(layout.Columns) > 1 {
		return layout.withClassColumns(target)
	}
	return layout.withOneColumn(sample.Column(layout.Columns[0]))
}

func (l Layout) withClassColumns(target string) (Layout, error) {
	columnOf := MatchColumns(l.Classes, l.Columns)
	if len(l.Columns) != len(l.Classes) {
		return Layout{}, fmt.Errorf("the sample submission has %d columns to predict, %s, but target %q needs one, or one for each of its classes (it has %d)",
			len(l.Columns), listed(l.Columns), target, len(l.Classes))
	}
	if class := slices.Index(columnOf, -1); class >= 0 {
		return Layout{}, fmt.Errorf("the sample submission has no column for class %q among %s", l.Classes[class], listed(l.Columns))
	}
	l.Form, l.Metric, l.TopK, l.ColumnClasses = ClassProbabilities, "", 0, make([]int, len(l.Columns))
	for class, column := range columnOf {
		l.ColumnClasses[column] = class
	}
	return l, nil
}

// withOneColumn switches to labels if the sample's column cannot hold probabilities.
func (l Layout) withOneColumn(column *table.Column) (Layout, error) {
	example := column.String(0)
	words := strings.Fields(example)
	switch isClass := classFinder(l.Classes); {
	case l.Form == Value || l.Form == Label || l.Form == TopLabels:
	case isClass(example) < 0 && len(words) > 1 && isClass(words[0]) >= 0:
		l.Form, l.TopK = TopLabels, len(words)
	case l.Task == metric.Multiclass, isClass(example) >= 0 && math.IsNaN(column.Number(0)):
		l.Form, l.Metric = Label, "accuracy"
	}
	if spaced := slices.IndexFunc(l.Classes, func(class string) bool { return strings.Contains(class, " ") }); spaced >= 0 && l.Form == TopLabels {
		return Layout{}, fmt.Errorf("class %q has a space, so it cannot be one of several labels in a cell", l.Classes[spaced])
	}
	return l, nil
}

// classFinder looks a label up among classes, forgiving 1.0 for 1 and a difference in case. It gives -1 for none.
func classFinder(classes []string) func(label string) int {
	canonical := make([]string, len(classes))
	for i, class := range classes {
		canonical[i] = table.Canonical(class)
	}
	return func(label string) int { return table.Find(canonical, table.Canonical(label)) }
}

// MatchColumns finds each class's column, or -1. Columns are named as the class, or with a prefix, such as Status_C for C.
func MatchColumns(classes, columns []string) []int {
	find := classFinder(classes)
	columnOf := slices.Repeat([]int{-1}, len(classes))
	for column, name := range columns {
		class := find(name)
		for i := 1; class < 0 && i < len(name); i++ {
			previous := rune(name[i-1])
			if strings.ContainsRune("_-. =", previous) || unicode.IsLetter(previous) && unicode.IsDigit(rune(name[i])) {
				class = find(name[i:])
			}
		}
		if class >= 0 && (columnOf[class] < 0 || find(name) == class) {
			columnOf[class] = column
		}
	}
	return columnOf
}

// listed quotes the first few names for a message.
func listed(names []string) string {
	const shown = 3
	text := strings.Trim(fmt.Sprintf("%q", names[:min(shown, len(names))]), "[]")
	if len(names) > shown {
		text += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return strings.ReplaceAll(text, `" "`, `", "`)
}
