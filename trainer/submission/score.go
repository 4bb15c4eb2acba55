package submission

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// usageColumn is where a Kaggle solution says whether a row is Public, Private or Ignored.
const usageColumn = "Usage"

const publicUsage, privateUsage, ignoredUsage = "public", "private", "ignored"

// Result is a submission's score, and what reading the two files had to say.
type Result struct {
	Score   float64
	Notices []string
}

// A Source is a file, and what messages call it.
type Source struct{ Path, Name string }

// Score scores a submission file against a solution file. Rows are matched by the solution's first column.
func Score(solutionPath, submissionPath string, m metric.Metric) (Result, error) {
	solution, submitted := Source{solutionPath, filepath.Base(solutionPath)}, Source{submissionPath, filepath.Base(submissionPath)}
	if solution.Name == submitted.Name {
		solution.Name, submitted.Name = solutionPath, submissionPath
	}
	p, err := pair(solution, submitted, m)
	if err != nil {
		return Result{Notices: p.notices}, err
	}
	score, err := p.score(p.solution.rowsWhere(func(usage string) bool { return usage != ignoredUsage }))
	return Result{score, p.notices}, err
}

// A pairing is a solution and a submission whose rows have been matched.
type pairing struct {
	metric              metric.Metric
	solution, submitted file
	// rows has the submission's row for each of the solution's.
	rows    []int32
	notices []string
}

func pair(solution, submitted Source, m metric.Metric) (p pairing, err error) {
	p.metric = m
	submittedNames, err := table.Header(submitted.Path, submitted.Name)
	if err != nil {
		return p, err
	}
	if p.solution, err = readSolution(solution, submittedNames, m); err != nil {
		return p, err
	}
	p.notices = p.solution.Notices
	if p.submitted, err = readSubmitted(submitted, p.solution, m); err != nil {
		return p, err
	}
	p.notices = append(p.notices, p.submitted.Notices...)
	if p.rows, err = MatchRows(p.solution.ids, p.submitted.ids, solution.Name, submitted.Name); err != nil {
		return p, err
	}
	return p, p.submitted.checkComplete()
}

// score scores some of the solution's rows. For several targets it is the mean of their scores.
func (p pairing) score(scored []int32) (float64, error) {
	rows := make([]int32, len(scored))
	for i, row := range scored {
		rows[i] = p.rows[row]
	}
	total, targets := 0.0, len(p.solution.values)
	for i, truth := range p.solution.values {
		guesses := &table.Table{Columns: p.submitted.values}
		if targets > 1 {
			guesses.Columns = guesses.Columns[i : i+1]
		}
		score, err := scoreColumns(truth.Take(scored), guesses.Take(rows), p.metric)
		if err != nil {
			return 0, fmt.Errorf("%s against %s: %w", p.submitted.name, p.solution.name, err)
		}
		if math.IsNaN(score) || math.IsInf(score, 0) {
			return 0, fmt.Errorf("%s is not defined for the values of %q in %s", p.metric.Title, truth.Name, p.solution.name)
		}
		total += score
	}
	return total / float64(targets), nil
}

// file is a solution or a submission, with its columns sorted out.
type file struct {
	*table.Table
	name   string
	ids    *table.Column
	values []*table.Column
}

// readFile reads a file whose columns are picked by name, the id first, once its header is known.
func readFile(source Source, pick func(names []string) (picked []string, kind table.Kind)) (file, error) {
	var picked []string
	t, err := table.ReadWith(source.Path, table.Options{Name: source.Name}, func(names []string, options *table.Options) {
		var kind table.Kind
		if picked = withoutUnnamed(names); len(picked) < 2 {
			return
		}
		picked, kind = pick(picked)
		options.Verbatim, options.Kinds = picked[:1], map[string]table.Kind{}
		for _, name := range picked[1:] {
			options.Kinds[name] = kind
		}
	})
	if err != nil {
		return file{}, err
	}
	if len(picked) < 2 {
		return file{}, fmt.Errorf("%s: it needs a column of ids and a column of values, but has only %s", source.Name, listed(t.Names()))
	}
	f := file{Table: t, name: source.Name, ids: t.Column(picked[0])}
	for _, name := range picked[1:] {
		f.values = append(f.values, t.Column(name))
	}
	return f, nil
}

// readSolution takes the first column, and the only other one that the submission names, or else all others.
func readSolution(source Source, submitted []string, m metric.Metric) (file, error) {
	var skipped []string
	solution, err := readFile(source, func(names []string) ([]string, table.Kind) {
		targets := names[1:]
		if usage := table.Find(targets, usageColumn); usage >= 0 && len(targets) > 1 {
			targets = slices.Delete(targets, usage, usage+1)
		}
		if named := slices.DeleteFunc(slices.Clone(targets), func(name string) bool { return table.Find(submitted, name) < 0 }); len(named) == 1 {
			targets, skipped = named, slices.DeleteFunc(targets, func(name string) bool { return name == named[0] })
		}
		names = slices.Concat(names[:1], targets)
		switch {
		case !m.Suits(metric.Binary):
			return names, table.Numeric
		case m.Suits(metric.Regression):
			return names, "" // either will do
		}
		return names, table.Categorical
	})
	if err == nil && len(skipped) > 0 {
		solution.Notices = append(solution.Notices, fmt.Sprintf("%s: only %q is scored, as the submission lacks %s", source.Name, solution.values[0].Name, listed(skipped)))
	}
	return solution, err
}

// readSubmitted takes the column named as the solution's id, else the first; then those named as its targets.
// If the only target has no such column, it takes all others.
func readSubmitted(source Source, solution file, m metric.Metric) (file, error) {
	targets := (&table.Table{Columns: solution.values}).Names()
	var lacking error
	submitted, err := readFile(source, func(names []string) ([]string, table.Kind) {
		id := max(0, table.Find(names, solution.ids.Name))
		picked := slices.Concat(names[id:id+1], names[:id], names[id+1:])
		if target := table.Find(picked, targets[0]); target > 0 && len(targets) == 1 {
			picked = []string{picked[0], picked[target]}
		} else if len(targets) > 1 {
			others := slices.Clone(picked[1:])
			picked = picked[:1]
			for i, column := range MatchTargets(targets, others) {
				if column < 0 {
					lacking = fmt.Errorf("%s has no column for %q, one of the targets in %s", source.Name, targets[i], solution.name)
					break
				}
				picked = append(picked, others[column])
			}
		}
		if m.WantsLabels && len(picked) == len(targets)+1 {
			return picked, table.Categorical
		}
		return picked, table.Numeric
	})
	return submitted, cmp.Or(lacking, err)
}

// rowsWhere picks a solution's rows by their usage, in lower case. Without that column, all are public.
func (f file) rowsWhere(wanted func(usage string) bool) []int32 {
	usage := f.Column(usageColumn)
	rows := make([]int32, 0, f.Rows)
	for row := range f.Rows {
		if usage == nil && wanted(publicUsage) || usage != nil && wanted(strings.ToLower(usage.String(row))) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func (f file) checkComplete() error {
	for _, column := range f.values {
		for row := range f.Rows {
			if column.Missing(row) || column.Kind == table.Numeric && math.IsInf(column.Number(row), 0) {
				return fmt.Errorf("%s: %s has no finite value in column %q", f.name, f.place(row), column.Name)
			}
		}
	}
	return nil
}

// place names a row for a message.
func (f file) place(row int) string {
	if f.ids == nil {
		return fmt.Sprintf("row %d", row+1)
	}
	return fmt.Sprintf("id %q", f.ids.String(row))
}
