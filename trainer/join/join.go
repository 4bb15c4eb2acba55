package join

import (
	"fmt"
	"slices"
	"strings"

	"podium/trainer/group"
	"podium/trainer/table"
)

// A Joiner holds a side table grouped by a step's keys, for any number of main tables.
type Joiner struct {
	step    Step
	groups  *group.Groups
	sources []*table.Column
	// members and order are for an aggregate. order may be nil.
	members group.Members
	order   *table.Column
}

// Joined is what a step adds to one main table.
type Joined struct {
	Columns []*table.Column
	// Matched counts the main table's rows that found a row.
	Matched int
}

// Index groups a side table by the step's keys. It refuses a lookup that would multiply rows.
func (s Step) Index(side *table.Table) (*Joiner, error) {
	if len(s.Keys) == 0 || s.Before != "" && s.Order == "" {
		return nil, fmt.Errorf("the join with %s needs a key, and a time limit needs an order", s.File)
	}
	_, names := Sides(s.Keys)
	keys, err := Pick(side, s.File, names...)
	if err != nil {
		return nil, err
	}
	j := &Joiner{step: s, groups: group.By(keys...)}
	for _, source := range s.Columns {
		column, err := Pick(side, s.File, source.Name)
		if err != nil {
			return nil, err
		}
		j.sources = append(j.sources, Renamed(column[0], source.As))
	}
	if !s.Aggregate {
		if row := Conflict(j.groups, j.sources); row >= 0 {
			return nil, fmt.Errorf("%s has different rows for %s (rows %d and %d), so looking it up would multiply rows",
				s.File, Describe(keys, row), j.groups.Firsts[j.groups.Of[row]]+1, row+1)
		}
		return j, nil
	}
	if s.Order != "" {
		order, err := Pick(side, s.File, s.Order)
		if err != nil {
			return nil, err
		}
		j.order = order[0]
	}
	j.members = j.groups.Members(j.order)
	return j, nil
}

// Join makes the step's columns for a main table. A row without a match gets missing values, and counts of 0.
func (j *Joiner) Join(main *table.Table) (Joined, error) {
	what := "the table that " + j.step.File + " joins"
	names, _ := Sides(j.step.Keys)
	keys, err := Pick(main, what, names...)
	if err != nil {
		return Joined{}, err
	}
	groupOf := j.groups.Find(keys...)
	if !j.step.Aggregate {
		return j.lookUp(groupOf), nil
	}
	if j.step.Before == "" {
		return j.aggregate(j.wholeWindows(groupOf)), nil
	}
	limit, err := Pick(main, what, j.step.Before)
	if err != nil {
		return Joined{}, err
	}
	if limit[0].Codes != nil || limit[0].Kind != j.order.Kind {
		return Joined{}, fmt.Errorf("%q and %q of %s must both be dates or both be numbers, to tell which is earlier", j.step.Before, j.step.Order, j.step.File)
	}
	windows, windowOf := j.earlierWindows(groupOf, limit[0])
	joined := j.aggregate(windows, windowOf)
	if j.step.Since != "" {
		joined.Columns = append(joined.Columns, j.since(limit[0], windows, windowOf))
	}
	return joined, nil
}

func (j *Joiner) lookUp(groupOf []int32) Joined {
	joined, rows := Joined{Matched: Found(groupOf)}, group.Follow(j.groups.Firsts, groupOf)
	for _, source := range j.sources {
		joined.Columns = append(joined.Columns, group.Take(source, rows))
	}
	return joined
}

// Found counts the positions that are not -1.
func Found(positions []int32) (count int) {
	for _, position := range positions {
		if position >= 0 {
			count++
		}
	}
	return count
}

// Conflict finds a row that differs from the first of its group in some column, or gives -1.
func Conflict(groups *group.Groups, columns []*table.Column) int {
	for row, own := range groups.Of {
		if own < 0 || int(groups.Firsts[own]) == row {
			continue
		}
		if slices.ContainsFunc(columns, func(c *table.Column) bool { return c.String(row) != c.String(int(groups.Firsts[own])) }) {
			return row
		}
	}
	return -1
}

// Describe gives a row's key for a message.
func Describe(keys []*table.Column, row int) string {
	var parts []string
	for _, key := range keys {
		parts = append(parts, fmt.Sprintf("%s %.60q", key.Name, key.String(row)))
	}
	return strings.Join(parts, " and ")
}
