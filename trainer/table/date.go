package table

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// dateLayouts leave no doubt about which number is the day.
var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "2006-01", "2006年1月2日",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "2Jan2006", "2/Jan/2006",
	"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "Jan 2006", "January 2006",
	"Mon, 2 Jan 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
}

// twinLayouts are the same shape with the day first, and with the month first.
var twinLayouts = [][2]string{
	{"2/1/2006", "1/2/2006"}, {"2-1-2006", "1-2-2006"}, {"2.1.2006", "1.2.2006"},
	{"2/1/06", "1/2/06"}, {"02-01-06", "01-02-06"}, {"02.01.06", "01.02.06"},
}

// clockLayouts may vary within a column, as when midnight is left out. Fractions of a second need no layout.
var clockLayouts = []string{
	"15:04:05", "15:04:05Z07:00", "15:04", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00", "15:04:05 Z0700", "15:04:05 Z07:00",
	"15:04:05 UTC", "15:04:05 GMT", "3:04:05 PM", "3:04 PM", "3:04:05PM", "3:04PM",
}

const shortestDate, longestDate = 6, 64

// parseDate gives Unix seconds, or NaN. A time without a zone is taken as UTC.
func parseDate(cell, layout string) float64 {
	if len(cell) < shortestDate || len(cell) > longestDate {
		return math.NaN()
	}
	day, clock := cell, ""
	if colon := strings.IndexByte(cell, ':'); colon >= 0 {
		gap := strings.LastIndexAny(cell[:colon], " T")
		day, clock = strings.TrimRight(cell[:max(gap, 0)], ", "), strings.ToUpper(cell[gap+1:])
	}
	date, err := time.Parse(layout, day)
	if err != nil {
		return math.NaN()
	}
	if clock == "" {
		return float64(date.Unix())
	}
	yearZero := time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, clockLayout := range clockLayouts {
		if moment, err := time.Parse(clockLayout, clock); err == nil {
			return unixSeconds(date.Add(moment.Sub(yearZero)))
		}
	}
	return math.NaN()
}

// unixSeconds is the one rounding of a moment, so that CSV and Parquet agree.
func unixSeconds(moment time.Time) float64 {
	return float64(moment.Unix()) + float64(moment.Nanosecond())/1e9
}

// bestLayouts finds the layout, or the twins, that most of the cells fit.
func bestLayouts(probe record) (best []string, bestFits int) {
	best = dateLayouts[:1]
	consider := func(layouts ...string) {
		for _, layout := range layouts {
			if fits := probe.count(func(cell string) bool { return !math.IsNaN(parseDate(cell, layout)) }); fits > bestFits {
				best, bestFits = layouts, fits
			}
		}
	}
	for _, layout := range dateLayouts {
		consider(layout)
	}
	for _, twins := range twinLayouts {
		consider(twins[:]...)
	}
	return best, bestFits
}

// dates reads with one layout. Between twins the cells decide, and if none does, wanted does.
func (c *cells) dates(layouts []string, wanted Kind) reading {
	attempt := func(layout string) reading {
		return c.attempt(Date, func(cell string) float64 { return parseDate(cell, layout) })
	}
	if len(layouts) == 1 {
		return attempt(layouts[0])
	}
	dayFirst, monthFirst := attempt(layouts[0]), attempt(layouts[1])
	dayFirst.dateOrder, monthFirst.dateOrder = DateDayFirst, DateMonthFirst
	return c.chooseOrder(dayFirst, monthFirst, wanted)
}

func (c *cells) chooseOrder(dayFirst, monthFirst reading, wanted Kind) reading {
	onlyDayFirst, onlyMonthFirst := firstOnlyIn(dayFirst, monthFirst), firstOnlyIn(monthFirst, dayFirst)
	chosen := dayFirst
	switch differs := firstDifference(dayFirst, monthFirst); {
	case onlyDayFirst >= 0 && onlyMonthFirst >= 0:
		chosen.doubt = fmt.Sprintf("column %s has the day first in %s and the month first in %s: save its dates as YYYY-MM-DD",
			quote(c.Name), c.example(onlyDayFirst), c.example(onlyMonthFirst))
	case onlyMonthFirst >= 0, onlyDayFirst < 0 && wanted == DateMonthFirst:
		chosen = monthFirst
	case onlyDayFirst >= 0, wanted == DateDayFirst:
	case differs >= 0:
		chosen.doubt = fmt.Sprintf("column %s has dates such as %s, and none shows whether the day or the month is first: make it %s or %s, or save its dates as YYYY-MM-DD",
			quote(c.Name), c.example(differs), DateDayFirst, DateMonthFirst)
	default:
		chosen.dateOrder = ""
	}
	if proof := max(onlyDayFirst, onlyMonthFirst); wanted != Date && wanted != chosen.dateOrder {
		chosen.guess = fmt.Sprintf("column %s is read as %s, not %s, because of %s", quote(c.Name), chosen.dateOrder, wanted, c.example(proof))
	}
	return chosen
}

// firstOnlyIn finds a level that reading a understands and b does not, or gives -1.
func firstOnlyIn(a, b reading) int {
	for code, value := range a.values {
		if !math.IsNaN(value) && math.IsNaN(b.values[code]) {
			return code
		}
	}
	return -1
}
