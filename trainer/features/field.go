package features

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"podium/trainer/table"
)

// A Field is one view of a column.
type Field struct {
	Column string
	Kind   table.Kind
	View   View
}

// A View is a way to read a column. The empty one is the value itself.
type View string

// The views of a date.
const (
	year      View = "year"
	month     View = "month"
	day       View = "day"
	weekday   View = "weekday"
	dayOfYear View = "day of year"
	hour      View = "hour"
	minute    View = "minute"
	wholeDay  View = "date"
)

// The views of a string. A piece is a run of letters or a run of digits.
const (
	firstPiece      View = "first piece"
	lastPiece       View = "last piece"
	number          View = "number"
	length          View = "length"
	words           View = "words"
	wordsAndBigrams View = "words and bigrams"
)

var calendarViews = []View{year, month, day, weekday, dayOfYear, hour, minute}

var dateParts = map[View]func(time.Time) int{
	year:      time.Time.Year,
	month:     func(t time.Time) int { return int(t.Month()) },
	day:       time.Time.Day,
	weekday:   func(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }, // Monday first, so that weekends are adjacent
	dayOfYear: time.Time.YearDay,
	hour:      time.Time.Hour,
	minute:    time.Time.Minute,
	wholeDay:  func(t time.Time) int { return int(t.Truncate(24*time.Hour).Unix() / (24 * 60 * 60)) },
}

var stringParts = map[View]func(string) string{
	"":         func(s string) string { return s },
	firstPiece: firstPieceOf,
	lastPiece:  lastPieceOf,
}

var stringMeasures = map[View]func(string) float64{
	number: firstNumberOf,
	length: func(s string) float64 { return float64(utf8.RuneCountInString(s)) },
}

func (f Field) with(view View) Field {
	f.View = view
	return f
}

func (f Field) String() string {
	if f.View == "" {
		return f.Column
	}
	return f.Column + " (" + string(f.View) + ")"
}

func holdsStrings(kind table.Kind) bool { return kind == table.Categorical || kind == table.Text }

// isNumber says whether the field can be read as numbers.
func (f Field) isNumber() bool {
	if holdsStrings(f.Kind) {
		return stringMeasures[f.View] != nil
	}
	return f.Kind == table.Numeric && f.View == "" || f.Kind == table.Date && (f.View == "" || dateParts[f.View] != nil)
}

// isCategory says whether the field can be read as keys.
func (f Field) isCategory() bool {
	return f.isNumber() || holdsStrings(f.Kind) && stringParts[f.View] != nil
}

// isText says whether the field can be read as tokens.
func (f Field) isText() bool {
	return holdsStrings(f.Kind) && (f.View == words || f.View == wordsAndBigrams)
}

// columnsOf returns the fields' columns, each once.
func columnsOf(fields []Field) []string {
	var columns []string
	for _, field := range fields {
		if !slices.Contains(columns, field.Column) {
			columns = append(columns, field.Column)
		}
	}
	return columns
}

func nameOf(fields []Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.String()
	}
	return strings.Join(names, " × ")
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func isSeparator(r rune) bool { return !isDigit(r) && !isLetter(r) }

// samePiece returns the test for the characters that continue a piece holding r.
func samePiece(r rune) func(rune) bool {
	if isDigit(r) {
		return isDigit
	}
	return isLetter
}

func firstPieceOf(s string) string {
	s = strings.TrimLeftFunc(s, isSeparator)
	r, _ := utf8.DecodeRuneInString(s)
	return s[:len(s)-len(strings.TrimLeftFunc(s, samePiece(r)))]
}

func lastPieceOf(s string) string {
	s = strings.TrimRightFunc(s, isSeparator)
	r, _ := utf8.DecodeLastRuneInString(s)
	return s[len(strings.TrimRightFunc(s, samePiece(r))):]
}

func firstNumberOf(s string) float64 {
	start := strings.IndexFunc(s, isDigit)
	if start < 0 {
		return math.NaN()
	}
	value, _ := strconv.ParseFloat(firstPieceOf(s[start:]), 64) // only a range error is possible, and gives +Inf
	return value
}
