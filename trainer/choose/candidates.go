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
	// Trees cut a number with up to fewValues into its values by themselves.
	fewValues = 32
)

// parents are the columns that candidates are made of, the most used first.
type parents struct {
	numbers, keys []string
	// coarse has the keys that are numbers with few values.
	coarse []string
}

// parentsOf picks among a table's columns by the gain that a model had from each.
func parentsOf(t *table.Table, gains map[string]float64, distinct map[string]int) (p parents) {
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
		if len(p.keys) == mostKeys {
			continue
		}
		if _, counted := distinct[name]; !counted {
			distinct[name] = group.By(column).Count
		}
		if column.Kind == table.Categorical || distinct[name]*rowsPerKey <= t.Rows {
			p.keys = append(p.keys, name)
		}
		if column.Kind == table.Numeric && distinct[name] <= fewValues {
			p.coarse = append(p.coarse, name)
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
	for _, name := range slices.Compact(sorted(slices.Concat(p.numbers, p.keys))) {
		all = append(all, candidateOf("%s", "%s", name))
	}
	return all
}

// A family makes candidates of one sort. It spells each in one way, whatever the parents' order, so that folds can agree on it.
type family func(p parents, add func(name, text string, columns ...string))

func (p parents) candidates(of family) (all []candidate) {
	of(p, func(name, text string, columns ...string) { all = append(all, candidateOf(name, text, columns...)) })
	return all
}

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }

func arithmetic(p parents, add func(name, text string, columns ...string)) {
	numbers := sorted(p.numbers)
	for i, a := range numbers {
		for _, b := range numbers[i+1:] {
			add("%s_plus_%s", "%s + %s", a, b)
			add("%s_minus_%s", "%s - %s", a, b)
			add("%s_times_%s", "%s * %s", a, b)
			add("%s_per_%s", "%s / %s", a, b)
		}
	}
}

func groupStatistics(p parents, add func(name, text string, columns ...string)) {
	keys := sorted(p.keys)
	for i, a := range keys {
		add("%s_count", "count(%s)", a)
		for _, b := range keys[i+1:] {
			add("%s_and_%s_count", "count(%s, %s)", a, b)
			add("%s_distinct_by_%s", "distinct(%s, by=%s)", a, b)
			add("%s_distinct_by_%s", "distinct(%s, by=%s)", b, a)
		}
		for _, x := range sorted(p.numbers[:min(len(p.numbers), mostKeys)]) {
			if x != a {
				add("%s_mean_by_%s", "mean(%s, by=%s)", x, a)
				add("%s_std_by_%s", "std(%s, by=%s)", x, a)
				add("%s_above_mean_by_%s", "%[1]s - mean(%[1]s, by=%[2]s)", x, a)
			}
		}
	}
}

func newCategories(p parents, offer func(name, text string, columns ...string)) {
	add := func(name, text string, columns ...string) {
		if slices.ContainsFunc(columns, func(column string) bool { return !slices.Contains(p.coarse, column) }) {
			offer(name, text, columns...)
		}
	}
	keys, foremost := sorted(p.keys), p.keys[:min(len(p.keys), mostInThree)]
	for i, a := range keys {
		if slices.Contains(p.numbers, a) {
			add("%s_category", "category(%s)", a)
		}
		for j, b := range keys[i+1:] {
			add("%s_and_%s", "concat(%s, %s)", a, b)
			for _, c := range keys[i+j+2:] {
				if slices.Contains(foremost, a) && slices.Contains(foremost, b) && slices.Contains(foremost, c) {
					add("%s_and_%s_and_%s", "concat(%s, %s, %s)", a, b, c)
				}
			}
		}
	}
}
