package submission

import (
	"fmt"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// PartRows counts the rows of a solution's two parts.
type PartRows struct {
	Public  int `json:"public_rows"`
	Private int `json:"private_rows"`
}

func (f file) part(name string) []int32 {
	return f.rowsWhere(func(usage string) bool { return usage == name })
}

// CheckSolution checks that a solution has its targets and a known usage for exactly the given ids.
func CheckSolution(source Source, targets []string, ids *table.Column, m metric.Metric) (PartRows, error) {
	solution, err := readSolution(source, targets, m)
	if err == nil && len(solution.values) < len(targets) {
		err = fmt.Errorf("%s needs a column for each of the targets %s", source.Name, listed(targets))
	}
	if err != nil {
		return PartRows{}, err
	}
	if _, err := MatchRows(ids, solution.ids, "test", source.Name); err != nil {
		return PartRows{}, err
	}
	usages := solution.Column(usageColumn)
	for _, row := range solution.rowsWhere(func(usage string) bool { return usage != ignoredUsage }) {
		for _, truth := range solution.values {
			if truth.Missing(int(row)) {
				return PartRows{}, fmt.Errorf("%s: %s has no value in column %q", source.Name, solution.place(int(row)), truth.Name)
			}
		}
	}
	unknown := solution.rowsWhere(func(usage string) bool { return usage != publicUsage && usage != privateUsage && usage != ignoredUsage })
	if len(unknown) > 0 {
		row := int(unknown[0])
		return PartRows{}, fmt.Errorf("%s: %s has the usage %q, not Public, Private or Ignored", source.Name, solution.place(row), usages.String(row))
	}
	return PartRows{len(solution.part(publicUsage)), len(solution.part(privateUsage))}, nil
}

// ScoreParts scores a solution's public and private rows apart. A part without rows has no score.
func ScoreParts(solution, submitted Source, m metric.Metric) (public, private *float64, err error) {
	p, err := pair(solution, submitted, m)
	if err != nil {
		return nil, nil, err
	}
	var scores [2]*float64
	for i, name := range []string{publicUsage, privateUsage} {
		if rows := p.solution.part(name); len(rows) > 0 {
			score, err := p.score(rows)
			if err != nil {
				return nil, nil, fmt.Errorf("in the %s rows, %w", name, err)
			}
			scores[i] = &score
		}
	}
	return scores[0], scores[1], nil
}
