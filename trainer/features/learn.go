package features

import (
	"slices"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/trainer/params"
	"podium/trainer/table"
)

// A Lesson says what to learn features from.
type Lesson struct {
	Columns []string
	// Target holds every table row's class index or value; only the training rows' are read.
	Target  []float64
	Classes int
	// Train and Valid list rows in ascending order.
	Train, Valid []int32
	// Combinable, if set, says whether one feature may read these columns together.
	Combinable func(columns []string) bool
	Params     *params.Params
	Threads    int
}

// A learner makes one fit's features. Each step appends features and their columns, in a fixed order.
type learner struct {
	*Lesson
	source *Source
	rows   []int32 // training rows, then validation rows
	goal   *goal

	encoder Encoder
	columns []kernels.Column

	numbers    []Field
	categories []Field
	texts      []Field
	// levelled are dates and few-valued numbers, which count as categories in combinations.
	levelled []Field
}

// Learn returns the encoder for a lesson, and its columns for the training rows and then the validation rows.
//
// A validation row gets the bins that Encoder.Bin would give it. A training row gets statistics of the
// target from other rows only, so that they are no more telling in training than they will be afterwards.
func (s *Source) Learn(lesson *Lesson) (*Encoder, []kernels.Column) {
	l := &learner{Lesson: lesson, source: s, rows: lesson.Train}
	if len(lesson.Valid) > 0 {
		l.rows = slices.Concat(lesson.Train, lesson.Valid)
	}
	l.sortFields()
	l.addNumbers()
	if len(l.categories)+len(l.texts) > 0 || slices.ContainsFunc(l.levelled, Field.isDate) {
		l.goal = newGoal(lesson)
		l.addCategories()
		for _, field := range l.texts {
			l.addText(field)
		}
	}
	return &l.encoder, l.columns
}

func (f Field) isDate() bool { return f.Kind == table.Date }

func (l *learner) add(feature Feature, column kernels.Column) {
	feature.Bins = column.Bins
	l.encoder.Features, l.columns = append(l.encoder.Features, feature), append(l.columns, column)
}

// sortFields decides in which ways each column is read.
func (l *learner) sortFields() {
	for _, name := range l.Columns {
		column := l.source.column(name)
		field := Field{Column: name, Kind: column.Kind}
		switch column.Kind {
		case table.Numeric:
			l.numbers = append(l.numbers, field)
		case table.Date:
			l.sortDate(field, column)
		case table.Categorical:
			l.categories = append(l.categories, field)
			l.sortPieces(field, column)
		default:
			view := words
			if l.Params.TextBigrams {
				view = wordsAndBigrams
			}
			l.texts, l.numbers = append(l.texts, field.with(view)), append(l.numbers, field.with(length))
			l.sortPieces(field, column)
		}
	}
}

func (l *learner) sortDate(field Field, column *table.Column) {
	if order := column.ReadAs(); order != table.Date {
		l.encoder.DateOrders = append(l.encoder.DateOrders, Field{Column: field.Column, Kind: order})
	}
	l.numbers = append(l.numbers, field)
	if l.Params.CalendarFeatures {
		for _, view := range calendarViews {
			l.numbers = append(l.numbers, field.with(view))
		}
		l.levelled = append(l.levelled, field.with(wholeDay))
	}
}

// sortPieces finds the structure in short strings with many values: a cabin's deck, a name's family.
func (l *learner) sortPieces(field Field, column *table.Column) {
	const manyLevels, longestString, probes = 100, 40, 2000
	if len(column.Levels) < manyLevels {
		return
	}
	sample := column.Levels[:min(len(column.Levels), probes)]
	distinct := func(part func(string) string) int {
		seen := map[string]bool{}
		for _, level := range sample {
			seen[part(level)] = true
		}
		return len(seen)
	}
	size, numbered := 0, 0
	for _, level := range sample {
		size += len(level)
		numbered += oneIf(firstNumberOf(level) >= 0)
	}
	if size > longestString*len(sample) {
		return
	}
	for _, view := range []View{firstPiece, lastPiece} {
		if n := distinct(stringParts[view]); n > 1 && 10*n < 8*len(sample) {
			l.categories = append(l.categories, field.with(view))
		}
	}
	if 2*numbered > len(sample) {
		l.numbers = append(l.numbers, field.with(number))
	}
}

// addNumbers adds the numeric fields that vary, and forgets the others.
func (l *learner) addNumbers() {
	const fewValues = 64
	all, columns := make([]*binned, len(l.numbers)), make([]kernels.Column, len(l.numbers))
	everyRow := len(l.Train) == l.source.table.Rows
	parallel.For(l.Threads, len(all), func(i int) {
		all[i] = l.source.bins(l.numbers[i], l.Params.BorderCount)
		if columns[i] = all[i].column; !everyRow && !all[i].constant() {
			columns[i] = gather(columns[i], l.rows)
		}
	})
	fields := l.numbers
	l.numbers = nil
	for i, field := range fields {
		if all[i].constant() {
			continue
		}
		kind := map[table.Kind]string{table.Numeric: Numeric, table.Date: Calendar}[field.Kind]
		if holdsStrings(field.Kind) {
			kind = Measure
		}
		l.add(Feature{
			Name: field.String(), Kind: kind, Sources: []string{field.Column},
			Borders: all[i].borders, Missing: columns[i].Missing, Field: field,
		}, columns[i])
		l.numbers = append(l.numbers, field)
		if kind != Measure && all[i].whole && all[i].distinct <= fewValues {
			l.levelled = append(l.levelled, field)
		}
	}
}

// learnedBins bins a statistic by its values on the training rows, coarsely, since it is noisy.
func (l *learner) learnedBins(values []float32, borders int) *binned {
	return quantize(values, min(borders, l.Params.BorderCount))
}
