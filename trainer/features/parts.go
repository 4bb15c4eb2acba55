package features

import (
	"slices"

	"podium/trainer/table"
)

// A Part describes, over the training rows, what one column adds to a linear score.
type Part struct{ Mean, Variance float32 }

// SetParts gives a loaded feature its parts back, and says whether they fit it.
func (e *Encoder) SetParts(feature int, parts []Part) bool {
	f := &e.Features[feature]
	f.Parts = parts
	return len(parts) == 0 || f.Kind == Score && len(parts) == len(f.Sources) && slices.Equal(f.Sources, columnsOf(e.Linears[f.Part].fields()))
}

// Parts returns a function that fills parts with what each of a Score feature's Sources adds to a row's score.
// A combination's term goes in equal shares to its columns. The table must be one that Bin takes.
func (e *Encoder) Parts(t *table.Table, threads int) func(feature *Feature, row int, parts []float64) {
	source := NewSource(t)
	dividers := make([]func(output, i int, parts []float64), len(e.Linears))
	return func(feature *Feature, row int, parts []float64) {
		if dividers[feature.Part] == nil {
			dividers[feature.Part] = e.Linears[feature.Part].divider(source, Sequence(t.Rows), threads)
		}
		dividers[feature.Part](feature.Output, row, parts)
	}
}

// divider returns a function that divides the score of rows[i] among the model's columns.
func (l *Linear) divider(source *Source, rows []int32, threads int) func(output, i int, parts []float64) {
	// A stretch is the weights, up to end, of one number, grouping or text.
	type stretch struct {
		end     int32
		columns []int
	}
	columns, stretches := columnsOf(l.fields()), []stretch{{end: 1}}
	add := func(weights int, fields ...Field) {
		next := stretch{end: stretches[len(stretches)-1].end + int32(weights)}
		for _, column := range columnsOf(fields) {
			next.columns = append(next.columns, slices.Index(columns, column))
		}
		stretches = append(stretches, next)
	}
	for _, ramp := range l.Numbers {
		add(1, ramp.Field)
	}
	for _, grouping := range l.Groupings {
		add(len(grouping.Keys), grouping.Fields...)
	}
	for _, vocabulary := range l.Texts {
		add(len(vocabulary.Tokens), vocabulary.Field)
	}
	design := l.design(source, rows, threads)
	return func(output, i int, parts []float64) {
		clear(parts)
		rest := stretches
		for _, t := range design[i] {
			for t.place >= rest[0].end {
				rest = rest[1:]
			}
			for _, column := range rest[0].columns {
				parts[column] += float64(t.value*l.Weights[output][t.place]) / float64(len(rest[0].columns))
			}
		}
	}
}

// describeParts returns each output's parts, from a sample of the rows. A model of one column has none.
func (l *Linear) describeParts(source *Source, rows []int32, threads int) [][]Part {
	const sampleRows = 2000
	described, parts := make([][]Part, len(l.Weights)), make([]float64, len(columnsOf(l.fields())))
	if len(parts) < 2 {
		return described
	}
	sample := make([]int32, min(len(rows), sampleRows))
	for i := range sample {
		sample[i] = rows[i*len(rows)/len(sample)]
	}
	divide := l.divider(source, sample, threads)
	for output := range described {
		means, squares := make([]float64, len(parts)), make([]float64, len(parts))
		for i := range sample {
			divide(output, i, parts)
			for column, part := range parts {
				means[column] += part / float64(len(sample))
				squares[column] += part * part / float64(len(sample))
			}
		}
		for column, mean := range means {
			described[output] = append(described[output], Part{float32(mean), float32(max(squares[column]-float64(mean*mean), 0))})
		}
	}
	return described
}
