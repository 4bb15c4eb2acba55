package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

const hintRows = 2048

var (
	codeName = regexp.MustCompile(`((?i:(^|[^a-z])(id|code|zip|zipcode|postcode))|[a-z](Id|ID|Code))$`)
	dateName = regexp.MustCompile(`(?i:(^|[^a-z])date)($|[^a-z])|[a-z]Date$`)
)

// wholeSample returns values from evenly spaced rows, or nil unless they are all whole and not negative.
func wholeSample(c *Column) (values []float64) {
	if c.Kind != Numeric {
		return nil
	}
	for row := 0; row < c.Len(); row += c.Len()/hintRows + 1 {
		if value := c.Number(row); value == math.Floor(math.Abs(value)) {
			values = append(values, value)
		} else if !math.IsNaN(value) {
			return nil
		}
	}
	return values
}

// LooksLikeCodes reports whether a numeric column may hold labels, such as the numbers of shops or managers: many
// whole numbers that repeat, and are either named as codes or long, not round, and unlike their neighbours in how often
// they come up. A distance between airports can pass too, so it is a reason to try the column as a category and no more.
func LooksLikeCodes(c *Column) bool {
	const fewestLevels, shortestCode = 20, 1000
	values, named := wholeSample(c), codeName.MatchString(c.Name)
	short := 0
	for _, value := range values {
		if value < shortestCode {
			short++
		}
	}
	if !named && 4*short > len(values) {
		return false
	}
	counts := map[float64]int{}
	for _, value := range values {
		counts[value]++
	}
	var equalPairs, neighbourPairs, repeated, round int
	for value, count := range counts {
		equalPairs, neighbourPairs = equalPairs+count*(count-1), neighbourPairs+count*counts[value+1]
		if count > 1 {
			if repeated++; int64(value)%5 == 0 {
				round++
			}
		}
	}
	repeats := repeated >= fewestLevels && 2*equalPairs > len(values)
	return repeats && (named || 4*neighbourPairs < equalPairs && 2*round < repeated)
}

// looksLikeSerialDates reports whether a column holds a spreadsheet's day numbers: from 1954 to 2064 if it is named
// as a date, and otherwise from 2000 to 2039.
func looksLikeSerialDates(c *Column) bool {
	first, last := 36_526.0, 51_135.0
	if dateName.MatchString(c.Name) {
		first, last = 20_000, 60_000
	}
	values := wholeSample(c)
	return len(values) > 0 && first <= slices.Min(values) && slices.Min(values) < slices.Max(values) && slices.Max(values) <= last
}

// noteDoubtfulNumbers points out the inferred columns whose numbers may not be quantities. It changes none of them.
func (t *Table) noteDoubtfulNumbers(wanted []Kind) {
	var codes []string
	for i, c := range t.Columns {
		switch {
		case wanted[i] != inferred:
		case looksLikeSerialDates(c) && !codeName.MatchString(c.Name):
			t.Notices = append(t.Notices, fmt.Sprintf("column %s is read as numbers; if they are a spreadsheet's dates, save them as YYYY-MM-DD", quote(c.Name)))
		case LooksLikeCodes(c):
			codes = append(codes, c.Name)
		}
	}
	if codes != nil {
		t.Notices = append(t.Notices, "some columns are read as quantities but look like codes; if they are, make them categorical: "+shorten(strings.Join(codes, ","), 500))
	}
}
