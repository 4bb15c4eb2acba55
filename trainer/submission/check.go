package submission

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// Expected is what a competition's submissions must be like.
type Expected struct {
	// Name is what messages call the file that IDs and Rows come from.
	Name   string
	Layout Layout
	Metric metric.Metric
	// IDs is nil if the layout has none.
	IDs  *table.Column
	Rows int
}

// An Entry is a submission that passed the check.
type Entry struct {
	// Columns are the layout's, with their rows in the expected order. Labels are spelled as table.Canonical does.
	Columns []*table.Column
	Notices []string
}

// Check reads a submission, and refuses one whose columns, ids or cells are not as expected.
func (e Expected) Check(source Source) (*Entry, error) {
	f, err := e.read(source)
	if err != nil {
		return nil, err
	}
	entry := &Entry{Columns: f.values, Notices: f.Notices}
	if e.IDs != nil {
		rows, err := MatchRows(e.IDs, f.ids, e.Name, source.Name)
		if err != nil {
			return nil, err
		}
		if !slices.IsSorted(rows) {
			entry.Columns = (&table.Table{Columns: f.values}).Take(rows).Columns
			entry.Notices = append(entry.Notices, fmt.Sprintf("The rows are not in the order of %s, and were matched by id.", e.Name))
		}
	} else if f.Rows != e.Rows {
		return nil, fmt.Errorf("%s has %d rows, but %s has %d", source.Name, f.Rows, e.Name, e.Rows)
	}
	if err := f.checkComplete(); err != nil {
		return nil, err
	}
	for i, column := range f.values {
		if err := e.checkCells(f, column, e.Layout.Columns[i]); err != nil {
			return nil, err
		}
	}
	isFraction := func(value float64) bool { return value != 0 && value != 1 }
	if e.Layout.Form == Probability && !slices.ContainsFunc(predictionsOf(f.values...).Values, isFraction) {
		entry.Notices = append(entry.Notices, fmt.Sprintf("Every prediction is 0 or 1, but %s rewards probabilities.", e.Metric.Title))
	}
	return entry, nil
}

// HoldsClasses says whether cells name classes, rather than hold numbers.
func (l Layout) HoldsClasses() bool {
	return l.Form == TopLabels || l.Form == Label && l.Task != metric.Regression
}

func (e Expected) read(source Source) (file, error) {
	options := table.Options{Name: source.Name, Verbatim: []string{e.Layout.ID}, Kinds: map[string]table.Kind{}}
	for _, name := range e.Layout.Columns {
		options.Kinds[name] = table.Numeric
		if _, part := e.Layout.partOf(name); part.HoldsClasses() {
			options.Kinds[name] = table.Categorical
		}
	}
	var header []string
	t, err := table.ReadWith(source.Path, options, func(names []string, _ *table.Options) { header = names })
	if err != nil {
		return file{}, err
	}
	wanted := e.Layout.withID(slices.Clone(e.Layout.Columns), e.Layout.ID)
	for _, name := range wanted {
		if t.Column(name) == nil {
			return file{}, fmt.Errorf("%s lacks the column %q; it has %s", source.Name, name, listed(header))
		}
	}
	for _, column := range t.Columns {
		if !slices.ContainsFunc(wanted, func(name string) bool { return t.Column(name) == column }) {
			return file{}, fmt.Errorf("%s has the column %q, which a submission should not have", source.Name, column.Name)
		}
	}
	if slices.ContainsFunc(header, func(name string) bool { return !slices.Contains(wanted, name) }) {
		t.Notices = append(t.Notices, fmt.Sprintf("The header is %s and not %s, which the competition's site may refuse. From pandas, save with index=False.",
			listed(header), listed(wanted)))
	}
	f := file{Table: t, name: source.Name, ids: t.Column(e.Layout.ID)}
	for _, name := range e.Layout.Columns {
		f.values = append(f.values, t.Column(name))
	}
	return f, nil
}

func (e Expected) checkCells(f file, column *table.Column, name string) error {
	if _, part := e.Layout.partOf(name); part.HoldsClasses() {
		return part.checkLabels(f, column)
	}
	// Other metrics only order the values, so they may be ranks or raw scores.
	if e.Layout.Task == metric.Regression || e.Metric.Name != metric.Default(e.Layout.Task).Name {
		return nil
	}
	for row := range f.Rows {
		if value := column.Number(row); value < 0 || value > 1 {
			return fmt.Errorf("%s: %s has %v, but %s needs probabilities from 0 to 1", f.name, f.place(row), value, e.Metric.Title)
		}
	}
	return nil
}

func (l Layout) checkLabels(f file, column *table.Column) error {
	find := classFinder(l.Classes)
	for code, level := range column.Levels {
		labels := []string{level}
		if l.Form == TopLabels {
			labels = strings.Fields(level)
		}
		if slices.ContainsFunc(labels, func(label string) bool { return find(label) < 0 }) {
			place := f.place(slices.Index(column.Codes, int32(code)))
			return fmt.Errorf("%s: %s has %.60q, but the submission needs labels such as %s", f.name, place, level, listed(l.Classes))
		}
	}
	return nil
}

// Digest is the same for submissions that predict the same, whatever their order of rows and spelling of numbers.
func (e *Entry) Digest() string {
	digest := sha256.New()
	cells := bufio.NewWriter(digest)
	for _, column := range e.Columns {
		for row := range column.Len() {
			fmt.Fprintln(cells, column.String(row))
		}
	}
	_ = cells.Flush() // a hash takes everything
	return hex.EncodeToString(digest.Sum(nil))
}
