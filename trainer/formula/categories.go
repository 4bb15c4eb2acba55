package formula

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"podium/trainer/group"
	"podium/trainer/table"
)

var choices = []function{
	define("Choices", "where", 3, 3, "where(age < 18, 1, 0)", "The second value where the first is not 0, else the third.", where),
	define("Choices", "fill", 2, 2, "fill(x, 0)", "The first value, or the second where that is missing.", fill),
	define("Choices", "missing", 1, Many, "missing(a, b)", "How many of the row's values are missing.", missing),
}

var texts = []function{
	define("Categories", "category", 1, 1, "category(x)", "A number or a date taken as a category.", concat),
	define("Categories", "concat", 2, Many, "concat(a, b)", "A category for each combination of values.", concat),
	define("Categories", "part", 3, 3, `part(cabin, "/", 1)`, "One piece of a text cut at a separator: 1 is the first, -1 the last.", part),
	define("Categories", "contains", 2, 2, `contains(name, "Dr.")`, "1 if the text has another in it, else 0.", contains),
	define("Categories", "length", 1, 1, "length(name)", "The number of characters.",
		measuring(func(level string) float64 { return float64(utf8.RuneCountInString(level)) })),
	define("Categories", "number", 1, 1, "number(code)", "The number that a category spells, or missing.", measuring(table.ParseNumber)),
}

var dates = []function{
	define("Dates", "date", 1, 1, `date("2024-12-25")`, "A day, to compare with or subtract from a column of dates.", date),
	ofDate("year", "The year.", time.Time.Year),
	ofDate("month", "From 1 to 12.", func(t time.Time) int { return int(t.Month()) }),
	ofDate("day", "The day of the month.", time.Time.Day),
	ofDate("weekday", "From 0 for Monday to 6.", func(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }),
	ofDate("hour", "From 0 to 23.", time.Time.Hour),
}

// equality compares numbers as numbers, and anything else by its spelling.
func equality(wanted bool) rule {
	ofNumbers := comparing(func(a, b float64) bool { return (a == b) == wanted })
	return func(a arguments) (*table.Column, error) {
		if a.values[0].Codes == nil && a.values[1].Codes == nil {
			return ofNumbers(a)
		}
		// Each spelling gets a number. True and False equal 1 and 0.
		places := map[string]float64{}
		place := func(level string) float64 {
			level = table.Canonical(level)
			if number := truthOf(level); !math.IsNaN(number) {
				level = table.FormatNumber(number)
			}
			if _, seen := places[level]; !seen {
				places[level] = float64(len(places))
			}
			return places[level]
		}
		a.values = []*table.Column{Numbers(byLevel(a.values[0], place)), Numbers(byLevel(a.values[1], place))}
		return ofNumbers(a)
	}
}

// choose takes each row from the first value, the second, or with -1 neither.
func choose(rows int, first, second *table.Column, side func(row int) int) *table.Column {
	starts, lasts := []int{0, first.Len()}, []int{first.Len() - 1, second.Len() - 1}
	picks := make([]int32, rows)
	for row := range picks {
		picks[row] = -1
		if s := side(row); s >= 0 {
			picks[row] = int32(starts[s] + min(row, lasts[s]))
		}
	}
	return Pick(Stack(first, second), picks)
}

func (a arguments) checkAlike(first, second int) error {
	if (a.values[first].Kind == table.Date) != (a.values[second].Kind == table.Date) {
		return a.call.Args[second].Errorf("%s cannot mix dates with other values", a.call.Word)
	}
	return nil
}

func where(a arguments) (*table.Column, error) {
	condition, err := NumbersOf(a.values[0], a.call.Args[0])
	if err != nil {
		return nil, err
	}
	return choose(a.rows, a.values[1], a.values[2], func(row int) int {
		if holds := series(condition).at(row); !math.IsNaN(holds) {
			return int(oneIf(holds == 0))
		}
		return -1
	}), a.checkAlike(1, 2)
}

func fill(a arguments) (*table.Column, error) {
	first := Expand(a.values[0], a.rows)
	return choose(a.rows, first, a.values[1], func(row int) int { return int(oneIf(first.Missing(row))) }), a.checkAlike(0, 1)
}

func missing(a arguments) (*table.Column, error) {
	counts := make([]float64, a.rows)
	for _, value := range a.values {
		value = Expand(value, a.rows)
		for row := range counts {
			counts[row] += oneIf(value.Missing(row))
		}
	}
	return Numbers(counts), nil
}

func concat(a arguments) (*table.Column, error) {
	for i, value := range a.values {
		a.values[i] = Expand(value, a.rows)
	}
	groups, parts := group.ByWithMissing(a.values...), make([]string, len(a.values))
	spellings := make([]string, groups.Count)
	for i, first := range groups.Firsts {
		for j, value := range a.values {
			parts[j] = value.String(int(first))
		}
		spellings[i] = strings.Join(parts, " | ")
	}
	return categories(groups.Of, spellings), nil
}

func measuring(measure func(level string) float64) rule {
	return func(a arguments) (*table.Column, error) { return Numbers(byLevel(a.values[0], measure)), nil }
}

func (n *Node) text() (string, error) {
	if n.Form != Text {
		return "", n.Errorf("expected a text between quotes")
	}
	return n.Word, nil
}

func contains(a arguments) (*table.Column, error) {
	sought, err := a.call.Args[1].text()
	return Numbers(byLevel(a.values[0], func(level string) float64 { return oneIf(strings.Contains(level, sought)) })), err
}

func part(a arguments) (*table.Column, error) {
	const mostParts = 1000
	separator, err := a.call.Args[1].text()
	if err != nil {
		return nil, err
	}
	place, err := a.call.Args[2].Whole(0, -mostParts, mostParts)
	if err != nil || place == 0 {
		return nil, a.call.Args[2].Errorf("expected the piece's place: 1 is the first, and -1 the last")
	}
	whole := a.values[0].Categories()
	spellings := make([]string, len(whole.Levels))
	for code, level := range whole.Levels {
		pieces, i := strings.Split(level, separator), place-1
		if place < 0 {
			i = len(pieces) + place
		}
		if i >= 0 && i < len(pieces) {
			spellings[code] = strings.TrimSpace(pieces[i])
		}
	}
	return categories(whole.Codes, spellings), nil
}

func date(a arguments) (*table.Column, error) {
	day, err := time.Parse(time.DateOnly, a.call.Args[0].Word)
	if err != nil {
		return nil, a.call.Args[0].Errorf(`expected a day such as "2024-12-25"`)
	}
	return &table.Column{Kind: table.Date, Float64: []float64{float64(day.Unix())}}, nil
}

func ofDate(name, help string, of func(time.Time) int) function {
	const latest = 1e13 // seconds; conversions of larger values differ between machines
	return define("Dates", name, 1, 1, name+"(when)", help, func(a arguments) (*table.Column, error) {
		if a.values[0].Kind != table.Date {
			return nil, a.call.Args[0].Errorf("%s is not a date", a.call.Args[0])
		}
		a.values = []*table.Column{Numbers(a.values[0].Float64)}
		return mapping(func(seconds float64) float64 {
			if math.Abs(seconds) > latest {
				return math.NaN()
			}
			return float64(of(time.Unix(int64(math.Floor(seconds)), 0).UTC()))
		})(a)
	})
}
