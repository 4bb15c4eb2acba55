// Package features turns the columns of a table into the binned columns that trees split on.
package features

import (
	"podium/trainer/table"
)

// The kinds of feature.
const (
	Numeric   = "numeric"          // a numeric column as it is
	Calendar  = "calendar"         // a date, or a part of one
	Measure   = "measure"          // a number read off a string, such as its length
	OneHot    = "one_hot"          // a category, split one value against the rest
	Statistic = "target_statistic" // the smoothed mean target of a category or a combination
	Frequency = "frequency"        // how many training rows share a category or a combination
	Token     = "token"            // whether a text holds a word or a bigram
	Score     = "score"            // the output of a linear model
)

// An Encoder is all that prediction needs to turn a table into the columns that the trees read.
type Encoder struct {
	Features  []Feature
	Groupings []Grouping
	Linears   []Linear
	// DateOrders holds the date columns whose day or month came first, with the kind that says which.
	// It is about a file's spelling and not about the model, so it is stored apart.
	DateOrders []Field `cbor:"-"`
}

// A Feature is one binned column.
type Feature struct {
	Name string
	Kind string
	// Sources names the table's columns that the feature reads.
	Sources []string
	// Bins counts the bins, the missing one included.
	Bins int
	// Borders ascend, and a value above a border goes up. OneHot and Token have none.
	Borders []float64
	// Missing says that bin 0 holds the missing values. Without it they share the lowest bin.
	Missing bool

	// Field is what Numeric, Calendar, Measure and Token read.
	Field Field
	// Token is the hash of the word or bigram that Token looks for.
	Token uint64
	// Part indexes the encoder's Groupings for OneHot, Statistic and Frequency, and its Linears for Score.
	Part int
	// Lookup holds the bin of each of the grouping's keys, then the bin of a key never seen.
	Lookup []uint16
	// Output is the linear model's output that Score reads.
	Output int
	// Parts has one for each source of a Score of several. Only explanations read it, so it is stored apart.
	Parts []Part `cbor:"-"`
}

// A Grouping sorts rows into groups by the values of one field, or of several in combination.
type Grouping struct {
	Fields []Field
	// Keys holds the hash of each group that training saw.
	Keys []uint64
}

func (f *Feature) grouped() bool {
	return f.Kind == OneHot || f.Kind == Statistic || f.Kind == Frequency
}

// Keep returns an encoder of the used features alone, in that order.
func (e *Encoder) Keep(used []int) *Encoder {
	kept := &Encoder{DateOrders: e.DateOrders}
	groupings, linears := map[int]int{}, map[int]int{}
	for _, i := range used {
		feature := e.Features[i]
		switch {
		case feature.grouped():
			feature.Part = keepOnce(&kept.Groupings, groupings, e.Groupings, feature.Part)
		case feature.Kind == Score:
			feature.Part = keepOnce(&kept.Linears, linears, e.Linears, feature.Part)
		}
		kept.Features = append(kept.Features, feature)
	}
	return kept
}

// keepOnce appends all[i] to kept unless it is there already, and returns its place.
func keepOnce[T any](kept *[]T, places map[int]int, all []T, i int) int {
	if _, found := places[i]; !found {
		places[i] = len(*kept)
		*kept = append(*kept, all[i])
	}
	return places[i]
}

// Kinds returns the columns that the encoder reads, and the kind to read each as.
func (e *Encoder) Kinds() map[string]table.Kind {
	kinds := map[string]table.Kind{}
	for _, field := range e.fields() {
		kinds[field.Column] = field.Kind
	}
	for _, order := range e.DateOrders {
		if _, read := kinds[order.Column]; read {
			kinds[order.Column] = order.Kind
		}
	}
	return kinds
}

// fields lists every field that the encoder reads, some more than once.
func (e *Encoder) fields() []Field {
	var fields []Field
	for i := range e.Features {
		if feature := &e.Features[i]; !feature.grouped() && feature.Kind != Score {
			fields = append(fields, feature.Field)
		}
	}
	for _, grouping := range e.Groupings {
		fields = append(fields, grouping.Fields...)
	}
	for i := range e.Linears {
		fields = append(fields, e.Linears[i].fields()...)
	}
	return fields
}
