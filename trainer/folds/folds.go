// Package folds divides a table's rows into training and validation rows, the same way on every machine.
package folds

import (
	"cmp"
	"fmt"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// Kind is a way to make folds.
type Kind string

// The kinds of scheme.
const (
	Stratified Kind = "stratified" // each fold has its share of every class, or of every quantile of the target
	Plain      Kind = "plain"      // rows at random
	Group      Kind = "group"      // rows with the same value of Column stay together
	Time       Kind = "time"       // each fold is validated on rows later than all it trained on
	Column     Kind = "column"     // Column holds each row's fold
)

const (
	// DefaultCount is the number of folds when a scheme gives none.
	DefaultCount = 5
	// MaxCount is the most folds that a scheme may have.
	MaxCount = 100
)

// Scheme describes folds. The zero value is stratified 5-fold.
type Scheme struct {
	Kind Kind `json:"kind" enum:"stratified,plain,group,time,column"`
	// Count is the number of folds; 0 means 5. A Column scheme has as many as its column says.
	Count int `json:"count,omitempty"`
	// Seed picks the shuffle of a Stratified, Plain or Group scheme.
	Seed int64 `json:"seed,omitempty"`
	// Column names the groups, times or folds. A Time scheme without one takes the rows' order for time.
	Column string `json:"column,omitempty"`
	// Horizon is how long each validation period of a Time scheme is: in days for dates, else in the column's units.
	// 0 makes periods of about equally many rows.
	Horizon float64 `json:"horizon,omitempty"`
	// Gap is the time left out between training rows and the validation period, in Horizon's units.
	Gap float64 `json:"gap,omitempty"`
}

// Split is one fold: row numbers in ascending order. No row is validated by two folds of a scheme, and some may be by none.
type Split struct {
	Train, Valid []int32
}

// Make builds a scheme's folds. target is from metric.Encode.
func Make(scheme Scheme, t *table.Table, task metric.Task, target []float64) ([]Split, error) {
	scheme.Kind, scheme.Count = cmp.Or(scheme.Kind, Stratified), cmp.Or(scheme.Count, DefaultCount)
	if err := scheme.check(t.Rows); err != nil {
		return nil, err
	}
	column := t.Column(scheme.Column)
	if scheme.Column != "" && column == nil {
		return nil, fmt.Errorf("the folds need column %q, which the table lacks", scheme.Column)
	}
	switch scheme.Kind {
	case Stratified:
		return deal(byStratum(shuffled(t.Rows, scheme.Seed), strata(task, target)), scheme.Count), nil
	case Plain:
		return deal(shuffled(t.Rows, scheme.Seed), scheme.Count), nil
	case Group:
		return byGroup(column.Categories(), scheme)
	case Time:
		return byTime(column, t.Rows, scheme)
	case Column:
		return byColumn(column)
	}
	return nil, fmt.Errorf("unknown kind of folds %q: choose stratified, plain, group, time or column", scheme.Kind)
}

func (s Scheme) check(rows int) error {
	fewest := 2
	if s.Kind == Time {
		fewest = 1
	}
	switch {
	case s.Kind != Column && (s.Count < fewest || s.Count > MaxCount):
		return fmt.Errorf("%s folds number from %d to %d, not %d", s.Kind, fewest, MaxCount, s.Count)
	case s.Kind != Column && s.Count > rows:
		return fmt.Errorf("%d folds need at least as many rows, and the table has %d", s.Count, rows)
	case s.Column == "" && (s.Kind == Group || s.Kind == Column):
		return fmt.Errorf("%s folds need a column", s.Kind)
	case s.Column != "" && (s.Kind == Stratified || s.Kind == Plain):
		return fmt.Errorf("%s folds take no column: choose group, time or column folds to use %q", s.Kind, s.Column)
	case s.Kind != Time && (s.Horizon != 0 || s.Gap != 0):
		return fmt.Errorf("a horizon and a gap are for time folds, not %s folds", s.Kind)
	case !(s.Horizon >= 0 && s.Gap >= 0):
		return fmt.Errorf("a horizon of %v and a gap of %v: neither may be negative", s.Horizon, s.Gap)
	}
	return nil
}

// never is the fold of a row that always trains.
const never = -1

// splitsOf turns each row's fold into splits.
func splitsOf(foldOf []int32, count int) []Split {
	sizes := make([]int, count)
	for _, fold := range foldOf {
		if fold != never {
			sizes[fold]++
		}
	}
	splits := make([]Split, count)
	for fold, size := range sizes {
		split := Split{Train: make([]int32, 0, len(foldOf)-size), Valid: make([]int32, 0, size)}
		for row, own := range foldOf {
			if int(own) == fold {
				split.Valid = append(split.Valid, int32(row))
			} else {
				split.Train = append(split.Train, int32(row))
			}
		}
		splits[fold] = split
	}
	return splits
}
