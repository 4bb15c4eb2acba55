package table

import (
	"math"
	"strconv"
	"time"
)

// Kind says how a column's cells are understood.
type Kind string

// The kinds that a column can have.
const (
	Numeric     Kind = "numeric"
	Categorical Kind = "categorical"
	Text        Kind = "text"
	Date        Kind = "date"
)

// Kinds for Options.Kinds alone: both give a Date column, and say what 01/02/2024 means.
const (
	DateDayFirst   Kind = "date_day_first"
	DateMonthFirst Kind = "date_month_first"
)

// Column holds one column's cells in the one slice that suits its kind.
type Column struct {
	Name string
	Kind Kind

	// A Numeric column uses one of these, as its source did; a Date column holds Unix seconds in Float64.
	// NaN is missing.
	Float32 []float32
	Float64 []float64

	// Codes index the Levels of a Categorical or Text column; -1 is missing.
	Codes []int32
	// Levels are distinct, in order of first appearance. Categories are spelled as Canonical gives them.
	Levels []string

	spellings map[int32]string // the file's own spelling of the levels that Canonical changed
	dateOrder Kind             // DateDayFirst or DateMonthFirst, if the dates were written in such a layout
}

// Len is the number of rows.
func (c *Column) Len() int {
	return len(c.Float32) + len(c.Float64) + len(c.Codes)
}

// ReadAs is the entry of Options.Kinds that reads this column of another file in the same way.
// Unlike Kind, it remembers the order of day and month.
func (c *Column) ReadAs() Kind {
	if c.dateOrder != "" {
		return c.dateOrder
	}
	return c.Kind
}

// Missing reports whether the row has no value.
func (c *Column) Missing(row int) bool {
	if c.Codes != nil {
		return c.Codes[row] < 0
	}
	return math.IsNaN(c.Number(row))
}

func (c *Column) isEmpty() bool {
	return firstRow(c, func(row int) bool { return !c.Missing(row) }) < 0
}

// Number is the row's value, or NaN if it is missing or is a category that spells no number.
func (c *Column) Number(row int) float64 {
	switch {
	case c.Float64 != nil:
		return c.Float64[row]
	case c.Float32 != nil:
		return float64(c.Float32[row])
	}
	return ParseNumber(c.String(row))
}

// String is the row's value as text, or "" if it is missing.
func (c *Column) String(row int) string {
	switch {
	case c.Missing(row):
		return ""
	case c.Codes != nil:
		return c.Levels[c.Codes[row]]
	case c.Kind == Date:
		return formatDate(c.Float64[row])
	case c.Float32 != nil:
		return formatNumber(float64(c.Float32[row]), 32)
	}
	return FormatNumber(c.Float64[row])
}

// Spelling is a level as the file first wrote it: "TRUE" where Levels has "True".
func (c *Column) Spelling(code int32) string {
	if spelling, ok := c.spellings[code]; ok {
		return spelling
	}
	return c.Levels[code]
}

// Take copies the given rows, in that order.
func (c *Column) Take(rows []int32) *Column {
	taken := *c
	taken.Float32, taken.Float64, taken.Codes = take(c.Float32, rows), take(c.Float64, rows), take(c.Codes, rows)
	return &taken
}

func take[T any](values []T, rows []int32) []T {
	if values == nil {
		return nil
	}
	taken := make([]T, len(rows))
	for i, row := range rows {
		taken[i] = values[row]
	}
	return taken
}

// Categories returns the column with each distinct number or date as a level. A column that has levels is returned as it is.
func (c *Column) Categories() *Column {
	if c.Codes != nil {
		return c
	}
	categories := &Column{Name: c.Name, Kind: Categorical, Codes: make([]int32, c.Len())}
	codes := map[float64]int32{}
	for row := range categories.Codes {
		value := c.Number(row)
		code, known := codes[value]
		switch {
		case math.IsNaN(value):
			code = -1
		case !known:
			code = int32(len(codes))
			codes[value] = code
			categories.Levels = append(categories.Levels, c.String(row))
		}
		categories.Codes[row] = code
	}
	return categories
}

// FormatNumber writes whole numbers with every digit, and the rest with the fewest digits that read back exactly.
func FormatNumber(value float64) string { return formatNumber(value, 64) }

func formatNumber(value float64, bits int) string {
	switch size := math.Abs(value); {
	case value == 0:
		return "0"
	case value == math.Trunc(value) && size < 1e21:
		return strconv.FormatFloat(value, 'f', 0, 64)
	case size >= 1e-4 && size < 1e21:
		return strconv.FormatFloat(value, 'f', -1, bits)
	}
	return strconv.FormatFloat(value, 'g', -1, bits)
}

func formatDate(seconds float64) string {
	whole := math.Floor(seconds)
	moment := time.Unix(int64(whole), int64(math.Round((seconds-whole)*1e6))*1000).UTC()
	if math.Mod(seconds, SecondsPerDay) == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02 15:04:05.999999")
}

// SecondsPerDay converts a Date column's values to days.
const SecondsPerDay = 24 * 60 * 60

// MapLevels gives each row of a column of strings a value, which it works out once for each level.
func MapLevels[T any](column *Column, missing T, convert func(string) T) []T {
	byCode := make([]T, 1, 1+len(column.Levels))
	byCode[0] = missing
	for _, level := range column.Levels {
		byCode = append(byCode, convert(level))
	}
	values := make([]T, len(column.Codes))
	for row, code := range column.Codes {
		values[row] = byCode[code+1]
	}
	return values
}
