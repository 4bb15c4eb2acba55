// Package join makes one table from a main table and its side tables, by lookups and aggregates.
// The main table keeps its rows and their order.
package join

import (
	"fmt"
	"maps"
	"slices"

	"podium/trainer/table"
)

// A Plan says how a main table is completed. It is plain data, so that it can travel with a model.
type Plan struct {
	// Renames maps the main table's column names to those that they get.
	Renames map[string]string `json:"renames,omitempty"`
	// Kinds overrules how columns of the main table are read. It keeps the order of day and month, which a joined table forgets.
	Kinds map[string]table.Kind `json:"kinds,omitempty"`
	// DateID copies an id that is a date, so that it can be a feature as well.
	DateID *Source `json:"date_id,omitempty"`
	// MadeID adds the id of a table that has none.
	MadeID *Composition `json:"made_id,omitempty"`
	Steps  []Step       `json:"steps,omitempty"`
}

// A Step adds columns from one side table.
type Step struct {
	File string `json:"file"`
	Keys []Key  `json:"keys"`
	// Aggregate summarises the many rows of each key. Without it, a key may have only one.
	Aggregate bool `json:"aggregate,omitempty"`
	// Order is the side table's column that says which rows are first and last; "" is the file's order.
	Order string `json:"order,omitempty"`
	// Before is a column of the main table. If it is set, a row only sees side rows whose Order is earlier.
	Before string `json:"before,omitempty"`
	// Count names the column that gets an aggregate's number of rows.
	Count string `json:"count,omitempty"`
	// Since names the column that gets the time from the last side row to Before, in days for dates.
	Since   string   `json:"since,omitempty"`
	Columns []Source `json:"columns"`
	// Kinds has the kinds of the file's columns, and Steps complete it before it is joined.
	Kinds map[string]table.Kind `json:"kinds,omitempty"`
	Steps []Step                `json:"steps,omitempty"`
}

// A Key pairs a column of the main table with the side table's that it must equal.
type Key struct {
	Main string `json:"main"`
	Side string `json:"side"`
}

// A Source is a side table's column, and the name that it gets. An aggregate's columns add a statistic to that name.
type Source struct {
	Name string `json:"name"`
	As   string `json:"as"`
}

// An Opener reads the side table of a step.
type Opener func(Step) (*table.Table, error)

// Files lists the side tables that the plan needs.
func (p *Plan) Files() (names []string) {
	for _, step := range p.Steps {
		names = append(append(names, step.File), (&Plan{Steps: step.Steps}).Files()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Read reads a main table and completes it. The options name columns as they are after renaming, and pathOf finds a side table.
func (p *Plan) Read(path string, options table.Options, pathOf func(name string) (string, error)) (*table.Table, error) {
	kinds := map[string]table.Kind{}
	maps.Copy(kinds, options.Kinds)
	maps.Copy(kinds, p.Kinds)
	options.Kinds, options.Verbatim = kinds, slices.Clone(options.Verbatim)
	for old, name := range p.Renames {
		if kinds[old] = kinds[name]; slices.Contains(options.Verbatim, name) {
			options.Verbatim = append(options.Verbatim, old)
		}
	}
	main, err := table.Read(path, options)
	if err != nil {
		return nil, err
	}
	if p.DateID != nil {
		dates, err := p.DateID.ReadDates(path, options)
		if err != nil {
			return nil, err
		}
		main.Columns = append(main.Columns, dates)
	}
	return p.Apply(main, func(step Step) (*table.Table, error) {
		path, err := pathOf(step.File)
		if err != nil {
			return nil, err
		}
		return table.Read(path, table.Options{Name: step.File, Kinds: step.Kinds, Threads: options.Threads})
	})
}

// Apply returns a main table with its columns renamed and those of each step added.
func (p *Plan) Apply(main *table.Table, open Opener) (*table.Table, error) {
	whole := &table.Table{Columns: slices.Clone(main.Columns), Rows: main.Rows, Notices: main.Notices}
	for i, column := range whole.Columns {
		if name, renamed := p.Renames[column.Name]; renamed && !slices.Contains(main.Names(), name) {
			whole.Columns[i] = Renamed(column, name)
		}
	}
	if p.MadeID != nil && whole.Column(p.MadeID.Name) == nil {
		ids, err := p.MadeID.Make(whole)
		if err != nil {
			return nil, err
		}
		whole.Columns = append(whole.Columns, ids)
	}
	for _, step := range p.Steps {
		side, err := open(step)
		if err != nil {
			return nil, err
		}
		if side, err = (&Plan{Steps: step.Steps}).Apply(side, open); err != nil {
			return nil, err
		}
		joiner, err := step.Index(side)
		if err != nil {
			return nil, err
		}
		joined, err := joiner.Join(whole)
		if err != nil {
			return nil, err
		}
		whole.Columns = append(whole.Columns, joined.Columns...)
	}
	return whole, nil
}

// Renamed returns a column under another name, without copying its cells.
func Renamed(c *table.Column, name string) *table.Column {
	renamed := *c
	renamed.Name = name
	return &renamed
}

// Pick returns a table's columns by name. what is the table, for a message.
func Pick(t *table.Table, what string, names ...string) ([]*table.Column, error) {
	columns := make([]*table.Column, len(names))
	for i, name := range names {
		if columns[i] = t.Column(name); columns[i] == nil {
			return nil, fmt.Errorf("%s has no column %q", what, name)
		}
	}
	return columns, nil
}

// Sides lists the main table's and the side table's columns of some keys.
func Sides(keys []Key) (main, side []string) {
	for _, key := range keys {
		main, side = append(main, key.Main), append(side, key.Side)
	}
	return main, side
}
