package features

import (
	"fmt"
	"slices"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/trainer/table"
)

// Bin returns a column for each feature, with a bin for each of the table's rows.
func (e *Encoder) Bin(t *table.Table, threads int) ([]kernels.Column, error) {
	source := NewSource(t)
	for _, field := range e.fields() {
		column := source.column(field.Column)
		if column == nil {
			return nil, fmt.Errorf("the table has no column %q, which the model needs", field.Column)
		}
		if holdsStrings(column.Kind) != holdsStrings(field.Kind) {
			return nil, fmt.Errorf("column %q is %s, but the model learned it as %s", field.Column, column.Kind, field.Kind)
		}
	}
	columns := make([]kernels.Column, len(e.Features))
	parallel.For(threads, len(columns), func(i int) {
		feature := &e.Features[i]
		if !feature.plain() {
			return
		}
		if values := source.numbers(feature.Field); values.single != nil {
			columns[i] = binValues(values.single, feature.Borders, feature.Missing)
		} else {
			columns[i] = binValues(values.double, feature.Borders, feature.Missing)
		}
	})
	if slices.ContainsFunc(e.Features, func(f Feature) bool { return !f.plain() }) {
		e.binLearned(columns, source, Sequence(t.Rows), threads)
	}
	return columns, nil
}

// plain says that the feature is a number that is binned as it is.
func (f *Feature) plain() bool { return f.Kind == Numeric || f.Kind == Calendar || f.Kind == Measure }

// binLearned fills in the columns of the features that are not plain.
func (e *Encoder) binLearned(columns []kernels.Column, source *Source, rows []int32, threads int) {
	byGrouping, byLinear := make([][]int, len(e.Groupings)), make([][]int, len(e.Linears))
	byText := map[Field][]int{}
	for i := range e.Features {
		switch feature := &e.Features[i]; {
		case feature.grouped():
			byGrouping[feature.Part] = append(byGrouping[feature.Part], i)
		case feature.Kind == Score:
			byLinear[feature.Part] = append(byLinear[feature.Part], i)
		case feature.Kind == Token:
			byText[feature.Field] = append(byText[feature.Field], i)
		}
	}
	parallel.For(threads, len(e.Groupings), func(g int) {
		groups := e.Groupings[g].groups(source, rows)
		for _, i := range byGrouping[g] {
			columns[i] = e.Features[i].lookUp(groups)
		}
	})
	for l, members := range byLinear {
		scores := e.Linears[l].score(source, rows, threads)
		parallel.For(threads, len(members), func(m int) {
			feature := &e.Features[members[m]]
			columns[members[m]] = binValues(scores[feature.Output], feature.Borders, false)
		})
	}
	for field, members := range byText {
		e.binTokens(columns, members, source.corpus(field, threads), rows)
	}
}

// groups returns each row's group. Groups that training never saw are all len(g.Keys).
func (g *Grouping) groups(source *Source, rows []int32) []int32 {
	return newIndex(g.Keys).lookUp(source.groupKeys(g.Fields, rows))
}

func (f *Feature) lookUp(groups []int32) kernels.Column {
	column := newColumn(len(groups), f.Bins)
	column.OneHot = f.Kind == OneHot
	for i, group := range groups {
		if column.Narrow != nil {
			column.Narrow[i] = uint8(f.Lookup[group])
		} else {
			column.Wide[i] = f.Lookup[group]
		}
	}
	return column
}

func (e *Encoder) binTokens(columns []kernels.Column, members []int, texts *corpus, rows []int32) {
	hashes := make([]uint64, len(members))
	for m, i := range members {
		hashes[m], columns[i] = e.Features[i].Token, newColumn(len(rows), 2)
	}
	places := texts.places(hashes)
	for i, row := range rows {
		for _, token := range texts.document(row) {
			if m := places[token]; m >= 0 {
				columns[members[m]].Narrow[i] = 1
			}
		}
	}
}
