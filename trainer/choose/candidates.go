package choose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"podium/trainer/formula"
	"podium/trainer/group"
	"podium/trainer/table"
)

// A candidate is a line that a recipe could have.
type candidate struct{ name, formula string }

// How many of the columns that the model uses most are combined.
const (
	mostNumbers = 16
	mostKeys    = 10
	mostInThree = 7
	// A number can be a key if each of its values has so many rows on average.
	rowsPerKey = 10
)

// parents are the columns that candidates are made of, the most used first.
type parents struct{ numbers, keys []string }

// parentsOf picks among a table's columns by the gain that a model had from each.
func parentsOf(t *table.Table, gains map[string]float64, isKey map[string]bool) (p parents) {
	names := slices.Sorted(maps.Keys(gains))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(gains[b], gains[a]) })
	for _, name := range names {
		column := t.Column(name)
		if column == nil || column.Kind == table.Text || gains[name] == 0 {
			continue
		}
		if column.Kind == table.Numeric && len(p.numbers) < mostNumbers {
			p.numbers = append(p.numbers, name)
		}
		if _, known := isKey[name]; !known && len(p.keys) < mostKeys {
			isKey[name] = column.Kind == table.Categorical || group.By(column).Count*rowsPerKey <= t.Rows
		}
		if isKey[name] && len(p.keys) < mostKeys {
			p.keys = append(p.keys, name)
		}
	}
	return p
}

func candidateOf(name, text string, columns ...string) candidate {
	plain, quoted := make([]any, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		plain[i], quoted[i] = column, formula.Quote(column)
	}
	return candidate{strings.TrimLeft(fmt.Sprintf(name, plain...), "_"), fmt.Sprintf(text, quoted...)}
}

// themselves lists the parents as they are.
func (p parents) themselves() (all []candidate) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.numbers, p.keys)))) {
		all = append(all, candidateOf("%s", "%s", name))
	}
	return all
}

// candidates spells each combination in one way, whatever the parents' order, so that folds can agree on it.
func (p parents) candidates() (all []candidate) {
	add := func(name, text string, columns ...string) { all = append(all, candidateOf(name, text, columns...)) }
	numbers, keys := slices.Sorted(slices.Values(p.numbers)), slices.Sorted(slices.Values(p.keys))
	for i, a := range numbers {
		for _, b := range numbers[i+1:] {
			add("%s_plus_%s", "%s + %s", a, b)
			add("%s_minus_%s", "%s - %s", a, b)
			add("%s_times_%s", "%s * %s", a, b)
			add("%s_per_%s", "%s / %s", a, b)
		}
	}
	inThree := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return slices.Index(p.keys, name) >= mostInThree })
	}
	for i, a := range keys {
		add("%s_count", "count(%s)", a)
		if slices.Contains(numbers, a) {
			add("%s_category", "category(%s)", a)
		}
		for j, b := range keys[i+1:] {
			add("%s_and_%s", "concat(%s, %s)", a, b)
			add("%s_and_%s_count", "count(%s, %s)", a, b)
			add("%s_distinct_by_%s", "distinct(%s, by=%s)", a, b)
			add("%s_distinct_by_%s", "distinct(%s, by=%s)", b, a)
			for _, c := range keys[i+j+2:] {
				if inThree(a, b, c) {
					add("%s_and_%s_and_%s", "concat(%s, %s, %s)", a, b, c)
				}
			}
		}
		for _, x := range numbers {
			if x != a && slices.Index(p.numbers, x) < mostKeys {
				add("%s_mean_by_%s", "mean(%s, by=%s)", x, a)
				add("%s_std_by_%s", "std(%s, by=%s)", x, a)
				add("%s_above_mean_by_%s", "%[1]s - mean(%[1]s, by=%[2]s)", x, a)
			}
		}
	}
	return all
}
