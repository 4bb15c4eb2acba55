package join

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"podium/trainer/table"
)

// ReadDates reads the source's column of a file as dates, under its new name.
func (s Source) ReadDates(path string, options table.Options) (*table.Column, error) {
	kinds := map[string]table.Kind{}
	maps.Copy(kinds, options.Kinds)
	kinds[s.Name] = cmp.Or(kinds[s.As], table.Date)
	options.Kinds, options.Verbatim = kinds, nil
	t, err := table.Read(path, options)
	if err != nil {
		return nil, err
	}
	dates, err := Pick(t, cmp.Or(options.Name, path), s.Name)
	if err != nil {
		return nil, err
	}
	return Renamed(dates[0], s.As), nil
}

// A Composition is an id made of several columns, such as 12_7_2024-03-01.
type Composition struct {
	Name      string   `json:"name"`
	Columns   []string `json:"columns"`
	Separator string   `json:"separator"`
}

// Make returns a table's ids, which must all differ.
func (c Composition) Make(t *table.Table) (*table.Column, error) {
	columns, err := Pick(t, "the table", c.Columns...)
	if err != nil {
		return nil, err
	}
	ids, parts := &table.Column{Name: c.Name, Kind: table.Categorical}, make([]string, len(columns))
	seen := make(map[string]bool, t.Rows)
	for row := range t.Rows {
		for i, column := range columns {
			parts[i] = column.String(row)
		}
		id := strings.Join(parts, c.Separator)
		if seen[id] {
			return nil, fmt.Errorf("two rows have %s, so they would have the same id", Describe(columns, row))
		}
		seen[id], ids.Codes, ids.Levels = true, append(ids.Codes, int32(row)), append(ids.Levels, id)
	}
	return ids, nil
}
