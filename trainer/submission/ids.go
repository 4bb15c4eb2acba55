package submission

import (
	"fmt"
	"slices"

	"podium/trainer/table"
)

// MatchRows finds, for each wanted id, the one row of have with that id. The names are for messages.
// An id that only differs as 1.0 does from 1 matches if no id is exactly the same.
func MatchRows(wanted, have *table.Column, wantedName, haveName string) ([]int32, error) {
	if _, err := indexRows(wanted, wantedName); err != nil {
		return nil, err
	}
	rowOf, err := indexRows(have, haveName)
	if err != nil {
		return nil, err
	}
	var canonicalRowOf map[string]int32
	var lacking []string
	rows, used := make([]int32, wanted.Len()), make([]bool, have.Len())
	for i := range rows {
		id := wanted.String(i)
		row, found := rowOf[id]
		if !found {
			if canonicalRowOf == nil {
				canonicalRowOf = canonicalIndex(have)
			}
			row, found = canonicalRowOf[table.Canonical(id)]
		}
		if !found || used[row] {
			lacking = append(lacking, id)
			continue
		}
		rows[i], used[row] = row, true
	}
	if lacking != nil {
		return nil, fmt.Errorf("%s lacks ids that %s has: %s", haveName, wantedName, listed(lacking))
	}
	if extra := slices.Index(used, false); extra >= 0 {
		return nil, fmt.Errorf("%s has ids that %s lacks, such as %q (%d in all)", haveName, wantedName, have.String(extra), have.Len()-len(rows))
	}
	return rows, nil
}

func indexRows(ids *table.Column, name string) (map[string]int32, error) {
	rowOf := make(map[string]int32, ids.Len())
	for row := range ids.Len() {
		id := ids.String(row)
		if id == "" {
			return nil, fmt.Errorf("%s has no id in row %d", name, row+1)
		}
		if first, repeated := rowOf[id]; repeated {
			return nil, fmt.Errorf("%s repeats id %q, in rows %d and %d", name, id, first+1, row+1)
		}
		rowOf[id] = int32(row)
	}
	return rowOf, nil
}

func canonicalIndex(ids *table.Column) map[string]int32 {
	rowOf := make(map[string]int32, ids.Len())
	for row := range ids.Len() {
		rowOf[table.Canonical(ids.String(row))] = int32(row)
	}
	return rowOf
}
