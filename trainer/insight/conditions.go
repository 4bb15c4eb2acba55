package insight

import (
	"cmp"
	"fmt"
	"slices"

	"podium/trainer/table"
)

// A Condition is a test of one column, in words: "age" and "> 50".
type Condition struct {
	Column string `json:"column"`
	Test   string `json:"test"`
}

func (c Condition) String() string { return c.Column + " " + c.Test }

// A span is a condition on a facet: that a row falls in one of a range of its bins.
type span struct {
	*facet
	first, last int32
}

func (s span) holds(place int32) bool {
	for _, bin := range s.of(place) {
		if s.first <= bin && bin <= s.last {
			return true
		}
	}
	return false
}

// bounds counts the limits that the span sets, which is how much there is to read of it.
func (s span) bounds() int {
	if s.labels == nil && s.first > 1 && int(s.last) < s.count()-1 && !s.isOneValue() {
		return 2
	}
	return 1
}

func (s span) isOneValue() bool { return s.least[s.first] == s.most[s.last] }

func (s span) condition() Condition {
	const labelLength = 60
	c := Condition{Column: s.column.Name}
	switch {
	case s.first == 0:
		c.Test = "is missing"
	case s.words != nil:
		c.Test = fmt.Sprintf("has “%s”", excerpt(s.labels[s.first], labelLength))
	case s.labels != nil:
		c.Test = "= " + excerpt(s.labels[s.first], labelLength)
	case s.isOneValue():
		c.Test = "= " + s.spell(s.least[s.first])
	case s.first == 1 && int(s.last) == s.count()-1:
		c.Test = "is present"
	case s.first == 1:
		c.Test = "≤ " + s.spell(s.cuts[s.last-1])
	case s.bounds() == 1:
		c.Test = "> " + s.spell(s.cuts[s.first-2])
	default:
		c.Test = fmt.Sprintf("> %s and ≤ %s", s.spell(s.cuts[s.first-2]), s.spell(s.cuts[s.last-1]))
	}
	return c
}

func (f *facet) spell(value float64) string {
	if f.column.Float32 != nil {
		return (&table.Column{Float32: []float32{float32(value)}}).String(0)
	}
	return (&table.Column{Kind: f.column.Kind, Float64: []float64{value}}).String(0)
}

// A tally is a number of rows and the sum of their values.
type tally struct{ rows, sum float64 }

func (t tally) plus(other tally) tally  { return tally{t.rows + other.rows, t.sum + other.sum} }
func (t tally) minus(other tally) tally { return tally{t.rows - other.rows, t.sum - other.sum} }
func (t tally) mean() float64           { return t.sum / max(t.rows, 1) }

func tallyOf(places []int32, values []float64) (t tally) {
	for _, place := range places {
		t.sum += values[place]
	}
	t.rows = float64(len(places))
	return t
}

// A rated span has a merit above 0.
type rated struct {
	span
	tally
	merit float64
}

func byMerit(a, b rated) int { return cmp.Compare(b.merit, a.merit) }

// rate returns the spans with some merit among some rows, best first. Of a number's it keeps the best of each form:
// missing, up to a cut, above one, and between two.
func (f *facet) rate(places []int32, values []float64, merit func(span, tally) float64) (found []rated) {
	tallies := make([]tally, f.count())
	for _, place := range places {
		for _, bin := range f.of(place) {
			tallies[bin] = tallies[bin].plus(tally{1, values[place]})
		}
	}
	if f.labels != nil {
		for bin, t := range tallies {
			s := span{f, int32(bin), int32(bin)}
			found = append(found, rated{s, t, merit(s, t)})
		}
	} else {
		found = []rated{{span{f, 0, 0}, tallies[0], merit(span{f, 0, 0}, tallies[0])}, {}, {}, {}}
		for first := 1; first < len(tallies); first++ {
			var t tally
			for last := first; last < len(tallies); last++ {
				s, form := span{f, int32(first), int32(last)}, 3
				if t = t.plus(tallies[last]); first == 1 {
					form = 1
				} else if last == len(tallies)-1 {
					form = 2
				}
				if m := merit(s, t); m > found[form].merit {
					found[form] = rated{s, t, m}
				}
			}
		}
	}
	found = slices.DeleteFunc(found, func(r rated) bool { return !(r.merit > 0) })
	slices.SortStableFunc(found, byMerit)
	return found
}

// meeting returns the places whose rows meet all the conditions, and the others.
func meeting(places []int32, spans []span) (inside, outside []int32) {
	for _, place := range places {
		if slices.ContainsFunc(spans, func(s span) bool { return !s.holds(place) }) {
			outside = append(outside, place)
		} else {
			inside = append(inside, place)
		}
	}
	return inside, outside
}
