package trainer

import (
	"fmt"
	"math"
	"slices"

	"podium/kernels"
	"podium/trainer/folds"
	"podium/trainer/table"
)

// withExtraRows returns the dataset with more labelled rows after its own.
func (d *Dataset) withExtraRows(extra *table.Table) (*Dataset, error) {
	for _, name := range d.Targets {
		target := extra.Column(name)
		if target == nil {
			return nil, fmt.Errorf("the extra rows have no column %q, the target", name)
		}
		for row := range extra.Rows {
			if target.Missing(row) {
				return nil, fmt.Errorf("extra row %d has no value for the target %q", row+1, name)
			}
		}
	}
	longer := *d
	if err := longer.setTable(stack(d.Table, extra)); err != nil {
		return nil, fmt.Errorf("with the extra rows, %w", err)
	}
	for i, classes := range longer.classes {
		if len(classes) != len(d.classes[i]) {
			return nil, fmt.Errorf("the extra rows have classes of %q that train lacks: together they have %.200q", d.Targets[i], classes)
		}
	}
	return &longer, nil
}

// newLesson adds to a split's training rows the extra rows that give none of its validation rows away.
func (d *Dataset) newLesson(split folds.Split, options Options) lesson {
	l := lesson{Dataset: d, split: split, params: options.Params}
	if d.extended == nil || l.params.ExtraWeight == 0 {
		return l
	}
	l.Dataset = d.extended
	extra := rowsFrom(l.ownRows, l.Table.Rows)
	l.shares = slices.Repeat([]float64{l.params.ExtraWeight}, len(extra))
	leaveOut := func(reason string, leaks func(row int32) bool) {
		before := len(extra)
		if extra = slices.DeleteFunc(extra, leaks); len(extra) < before {
			l.notices = append(l.notices, "a fold does not train on the extra rows that "+reason)
		}
	}
	if len(split.Valid) > 0 {
		leaveOut("repeat one of its validation rows", matches(l.comparedColumns(), split.Valid))
		switch column := l.Table.Column(options.Scheme.Column); {
		case options.Scheme.Column == "" || column == nil:
		case options.Scheme.Kind == folds.Group:
			sharesGroup := matches([]*table.Column{column}, split.Valid)
			leaveOut("are in a group that it validates", func(row int32) bool { return !column.Missing(int(row)) && sharesGroup(row) })
		case options.Scheme.Kind == folds.Time:
			latest := slices.Max(numbersAt(column, split.Train))
			leaveOut("are later than its training rows, or have no time", func(row int32) bool { return !(column.Number(int(row)) <= latest) })
		}
	}
	l.split.Train = slices.Concat(split.Train, extra)
	return l
}

// comparedColumns are those in which a repeated row agrees with its original: the features that the extra rows have.
func (l *lesson) comparedColumns() []*table.Column {
	var used, ignored []*table.Column
	names, _ := l.featureColumns(l.params) // The fit reports the error.
	for _, name := range names {
		column, row := l.Table.Column(name), l.ownRows
		for row < l.Table.Rows && column.Missing(row) {
			row++
		}
		switch {
		case row == l.Table.Rows:
		case table.Find(l.params.IgnoredFeatures, name) >= 0:
			ignored = append(ignored, column)
		default:
			used = append(used, column)
		}
	}
	if used == nil {
		return ignored
	}
	return used
}

// matches returns a test of whether a row agrees with one of some rows in all the columns.
func matches(columns []*table.Column, rows []int32) func(row int32) bool {
	hash := func(row int32) (sum uint64) {
		for _, column := range columns {
			switch {
			case column.Missing(int(row)):
				sum = kernels.Hash(sum)
			case column.Codes != nil:
				sum = kernels.Hash(sum, uint64(column.Codes[row]))
			default:
				sum = kernels.Hash(sum, math.Float64bits(inEitherPrecision(column.Number(int(row)))))
			}
		}
		return sum
	}
	known := make(map[uint64]bool, len(rows))
	for _, row := range rows {
		known[hash(row)] = true
	}
	return func(row int32) bool { return known[hash(row)] }
}

// inEitherPrecision makes 0.1 one value in files of single and double precision, and -0 the same as 0.
func inEitherPrecision(value float64) float64 {
	if value != math.Trunc(value) {
		value = float64(float32(value))
	}
	return value + 0
}

func numbersAt(column *table.Column, rows []int32) []float64 {
	numbers := make([]float64, len(rows))
	for i, row := range rows {
		numbers[i] = column.Number(int(row))
	}
	return numbers
}

func rowsFrom(first, end int) []int32 {
	rows := make([]int32, end-first)
	for i := range rows {
		rows[i] = int32(first + i)
	}
	return rows
}

// stack returns a table's columns with another's rows after their own, matched by name. What that lacks is missing.
func stack(top, bottom *table.Table) *table.Table {
	stacked := &table.Table{Rows: top.Rows + bottom.Rows}
	for _, column := range top.Columns {
		longer, below := *column, bottom.Column(column.Name)
		switch {
		case column.Codes != nil:
			longer.Codes, longer.Levels = stackCodes(column, below, bottom.Rows)
		case column.Float32 != nil:
			longer.Float32 = stackNumbers(column.Float32, below, bottom.Rows)
		default:
			longer.Float64 = stackNumbers(column.Float64, below, bottom.Rows)
		}
		stacked.Columns = append(stacked.Columns, &longer)
	}
	return stacked
}

func stackNumbers[T float32 | float64](top []T, below *table.Column, rows int) []T {
	values := slices.Concat(top, slices.Repeat([]T{T(math.NaN())}, rows))
	for row := 0; row < rows && below != nil; row++ {
		values[len(top)+row] = T(below.Number(row))
	}
	return values
}

func stackCodes(top, below *table.Column, rows int) (codes []int32, levels []string) {
	codes, levels = slices.Concat(top.Codes, slices.Repeat([]int32{-1}, rows)), slices.Clip(top.Levels)
	if below == nil {
		return codes, levels
	}
	codeOf := make(map[string]int32, len(levels))
	for code, level := range levels {
		codeOf[level] = int32(code)
	}
	for row := range rows {
		if level := below.String(row); !below.Missing(row) {
			if _, known := codeOf[level]; !known {
				codeOf[level], levels = int32(len(levels)), append(levels, level)
			}
			codes[len(top.Codes)+row] = codeOf[level]
		}
	}
	return codes, levels
}
