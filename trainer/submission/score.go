package submission

import (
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

// Result is a submission's score, and what reading the two files had to say.
type Result struct {
	Score   float64
	Notices []string
}

// Score scores a submission file against a solution file. Rows are matched by the solution's first column.
func Score(solutionPath, submissionPath string, m metric.Metric) (Result, error) {
	solutionName, submissionName := filepath.Base(solutionPath), filepath.Base(submissionPath)
	if solutionName == submissionName {
		solutionName, submissionName = solutionPath, submissionPath
	}
	submittedNames, err := table.Header(submissionPath, "")
	if err != nil {
		return Result{}, err
	}
	solution, err := readSolution(solutionPath, submittedNames, m)
	if err != nil {
		return Result{}, err
	}
	result := Result{Notices: solution.Notices}
	submitted, err := readSubmitted(submissionPath, solution, m)
	if err != nil {
		return result, err
	}
	result.Notices = append(result.Notices, submitted.Notices...)
	truth := solution.values[0]
	rows, err := MatchRows(solution.ids, submitted.ids, solutionName, submissionName)
	if err != nil {
		return result, err
	}
	if err := submitted.checkComplete(); err != nil {
		return result, fmt.Errorf("%s: %w", submissionName, err)
	}
	scored := solution.scoredRows()
	for i, row := range scored {
		rows[i] = rows[row]
	}
	guesses := (&table.Table{Columns: submitted.values}).Take(rows[:len(scored)])
	if result.Score, err = scoreColumns(truth.Take(scored), guesses, m); err != nil {
		return result, fmt.Errorf("%s against %s: %w", submissionName, solutionName, err)
	}
	if math.IsNaN(result.Score) || math.IsInf(result.Score, 0) {
		return result, fmt.Errorf("%s is not defined for the values of %q in %s", m.Title, truth.Name, solutionName)
	}
	return result, nil
}

// file is a solution or a submission, with its columns sorted out.
type file struct {
	*table.Table
	ids    *table.Column
	values []*table.Column
}

// readFile reads a file whose columns are picked by name, the id first, once its header is known.
func readFile(path string, pick func(names []string) (picked []string, kind table.Kind)) (file, error) {
	var picked []string
	t, err := table.ReadWith(path, table.Options{}, func(names []string, options *table.Options) {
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
		return file{}, fmt.Errorf("%s: it needs a column of ids and a column of values, but has only %s", filepath.Base(path), listed(t.Names()))
	}
	f := file{Table: t, ids: t.Column(picked[0])}
	for _, name := range picked[1:] {
		f.values = append(f.values, t.Column(name))
	}
	return f, nil
}

// readSolution takes the first column, and the only target or the only one that the submission names.
func readSolution(path string, submitted []string, m metric.Metric) (file, error) {
	var targets []string
	solution, err := readFile(path, func(names []string) ([]string, table.Kind) {
		targets = names[1:]
		if usage := table.Find(targets, usageColumn); usage >= 0 && len(targets) > 1 {
			targets = slices.Delete(targets, usage, usage+1)
		}
		if named := slices.DeleteFunc(slices.Clone(targets), func(name string) bool { return table.Find(submitted, name) < 0 }); len(named) == 1 {
			targets = named
		}
		names = []string{names[0], targets[0]}
		switch {
		case !m.Suits(metric.Binary):
			return names, table.Numeric
		case m.Suits(metric.Regression):
			return names, "" // either will do
		}
		return names, table.Categorical
	})
	if len(targets) > 1 {
		return file{}, fmt.Errorf("%s has several targets, %s, and only one can be scored", filepath.Base(path), listed(targets))
	}
	return solution, err
}

// readSubmitted takes the column named as the solution's id, else the first; then the one named as its target, else all others.
func readSubmitted(path string, solution file, m metric.Metric) (file, error) {
	return readFile(path, func(names []string) ([]string, table.Kind) {
		id := max(0, table.Find(names, solution.ids.Name))
		picked := slices.Concat(names[id:id+1], names[:id], names[id+1:])
		if target := table.Find(picked, solution.values[0].Name); target > 0 {
			picked = []string{picked[0], picked[target]}
		}
		if m.WantsLabels && len(picked) == 2 {
			return picked, table.Categorical
		}
		return picked, table.Numeric
	})
}

func (f file) scoredRows() []int32 {
	usage := f.Column(usageColumn)
	rows := make([]int32, 0, f.Rows)
	for row := range f.Rows {
		if usage == nil || !strings.EqualFold(usage.String(row), "Ignored") {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func (f file) checkComplete() error {
	for _, column := range f.values {
		for row := range f.Rows {
			if column.Missing(row) || column.Kind == table.Numeric && math.IsInf(column.Number(row), 0) {
				return fmt.Errorf("id %q has no finite value in column %q", f.ids.String(row), column.Name)
			}
		}
	}
	return nil
}
