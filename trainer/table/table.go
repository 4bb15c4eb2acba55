// Package table reads CSV and Parquet files into typed columns.
package table

import "strings"

// Table is a set of equally long columns.
type Table struct {
	Columns []*Column
	Rows    int
	// Notices say, a sentence each, what reading skipped or could not decide.
	Notices []string
}

// Column returns the column of that name, else the only one whose name differs just in case, else nil.
func (t *Table) Column(name string) *Column {
	if i := find(t.Columns, name, func(c *Column) string { return c.Name }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// Find returns the position of name, else of the only name that differs just in case, else -1.
func Find(names []string, name string) int {
	return find(names, name, func(name string) string { return name })
}

func find[T any](items []T, name string, nameOf func(T) string) int {
	found, matches := -1, 0
	for i, item := range items {
		candidate := nameOf(item)
		if candidate == name {
			return i
		}
		if strings.EqualFold(candidate, name) {
			found = i
			matches++
		}
	}
	if matches != 1 {
		return -1
	}
	return found
}

// Names lists the columns' names in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Kinds returns the Options.Kinds that read a companion file, such as a test table, like this one.
func (t *Table) Kinds() map[string]Kind {
	kinds := make(map[string]Kind, len(t.Columns))
	for _, c := range t.Columns {
		if !c.isEmpty() { // an empty column says nothing about its kind
			kinds[c.Name] = c.ReadAs()
		}
	}
	return kinds
}

// Take copies the given rows, in that order. Levels are shared, so codes keep their meaning.
func (t *Table) Take(rows []int32) *Table {
	taken := &Table{Columns: make([]*Column, len(t.Columns)), Rows: len(rows)}
	for i, c := range t.Columns {
		taken.Columns[i] = c.Take(rows)
	}
	return taken
}
