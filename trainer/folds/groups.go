package folds

import (
	"cmp"
	"fmt"
	"slices"

	"podium/trainer/table"
)

// byGroup gives groups to the lightest fold, the large ones first. A row without a group is a group of its own.
func byGroup(column *table.Column, scheme Scheme) ([]Split, error) {
	groupOf, sizes := slices.Clone(column.Codes), make([]int32, len(column.Levels))
	for row, group := range groupOf {
		if group < 0 {
			groupOf[row], sizes = int32(len(sizes)), append(sizes, 0)
		}
		sizes[groupOf[row]]++
	}
	// Only groups that could tip the balance go first; sorting all by size would leave the seed no say.
	large := int32(len(groupOf) / (10 * scheme.Count))
	order := slices.DeleteFunc(shuffled(len(sizes), scheme.Seed), func(group int32) bool { return sizes[group] == 0 })
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(max(sizes[b], large), max(sizes[a], large)) })
	if len(order) < scheme.Count {
		return nil, fmt.Errorf("column %q has %d groups, too few for %d folds", column.Name, len(order), scheme.Count)
	}
	loads, foldOfGroup := make([]int32, scheme.Count), make([]int32, len(sizes))
	for _, group := range order {
		lightest := slices.Index(loads, slices.Min(loads))
		foldOfGroup[group] = int32(lightest)
		loads[lightest] += sizes[group]
	}
	for row, group := range groupOf {
		groupOf[row] = foldOfGroup[group]
	}
	return splitsOf(groupOf, scheme.Count), nil
}

// byColumn makes a fold of each value, in sorted order. Rows with a negative number or no value always train.
func byColumn(column *table.Column) ([]Split, error) {
	codes := column.Categories().Codes
	foldOfCode := map[int32]int32{}
	var firstRows []int
	for row, code := range codes {
		if _, known := foldOfCode[code]; known {
			continue
		}
		foldOfCode[code] = never
		if code < 0 || column.Number(row) < 0 {
			continue
		}
		if firstRows = append(firstRows, row); len(firstRows) > MaxCount {
			return nil, fmt.Errorf("column %q names more than %d folds: to keep its values together, choose group folds", column.Name, MaxCount)
		}
	}
	if len(firstRows) == 0 || len(foldOfCode) < 2 {
		return nil, fmt.Errorf("column %q must name at least two folds, or one fold and rows that only train", column.Name)
	}
	slices.SortFunc(firstRows, func(a, b int) int {
		return cmp.Or(cmp.Compare(column.Number(a), column.Number(b)), cmp.Compare(column.String(a), column.String(b)))
	})
	for fold, row := range firstRows {
		foldOfCode[codes[row]] = int32(fold)
	}
	foldOf := make([]int32, len(codes))
	for row, code := range codes {
		foldOf[row] = foldOfCode[code]
	}
	return splitsOf(foldOf, len(firstRows)), nil
}
