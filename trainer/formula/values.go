package formula

import (
	"math"
	"slices"
	"strings"

	"podium/trainer/table"
)

// Numbers makes a value of numbers.
func Numbers(values []float64) *table.Column {
	return &table.Column{Kind: table.Numeric, Float64: values}
}

// Expand gives a value a cell for every row.
func Expand(value *table.Column, rows int) *table.Column {
	if value.Len() == rows {
		return value
	}
	return value.Take(make([]int32, rows))
}

// NumbersOf returns a node's value as numbers, which must not be changed. A date counts in days from 1970,
// and categories that only say true or false count as 1 and 0.
func NumbersOf(value *table.Column, n *Node) ([]float64, error) {
	switch {
	case value.Float64 != nil && value.Kind != table.Date:
		return value.Float64, nil
	case value.Codes != nil && slices.ContainsFunc(value.Levels, func(level string) bool { return math.IsNaN(truthOf(level)) }):
		if n.Form == Text {
			return nil, n.Errorf("%s is text, and a number is needed; a column's name goes between backticks", n)
		}
		return nil, n.Errorf("%s holds categories, and numbers are needed: compare it with ==, or convert it with number()", n)
	case value.Codes != nil:
		return byLevel(value, truthOf), nil
	}
	numbers := make([]float64, value.Len())
	for row := range numbers {
		if numbers[row] = value.Number(row); value.Kind == table.Date {
			numbers[row] /= table.SecondsPerDay
		}
	}
	return numbers, nil
}

func truthOf(level string) float64 {
	switch level {
	case "True", "Yes":
		return 1
	case "False", "No":
		return 0
	}
	return math.NaN()
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// finite makes an infinity missing, as after a division by zero.
func finite(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}

// byLevel works out a number once for each category.
func byLevel(value *table.Column, convert func(string) float64) []float64 {
	return table.MapLevels(value.Categories(), math.NaN(), convert)
}

// categories makes a value from codes into spellings, which may repeat. An empty spelling is missing.
func categories(codes []int32, spellings []string) *table.Column {
	c := &table.Column{Kind: table.Categorical, Codes: make([]int32, len(codes))}
	known, recoded := map[string]int32{"": -1}, slices.Repeat([]int32{-2}, len(spellings)+1)
	recoded[0] = -1
	for row, code := range codes {
		if recoded[code+1] == -2 {
			level := spellings[code]
			if _, seen := known[level]; !seen {
				known[level], c.Levels = int32(len(c.Levels)), append(c.Levels, level)
			}
			recoded[code+1] = known[level]
		}
		c.Codes[row] = recoded[code+1]
	}
	return c
}

// Stack puts one value's cells after another's. If either holds categories, so does the result.
func Stack(first, second *table.Column) *table.Column {
	if first.Codes == nil && second.Codes == nil {
		stacked := &table.Column{Kind: first.Kind, Float64: make([]float64, 0, first.Len()+second.Len())}
		for _, part := range []*table.Column{first, second} {
			for row := range part.Len() {
				stacked.Float64 = append(stacked.Float64, part.Number(row))
			}
		}
		return stacked
	}
	first, second = first.Categories(), second.Categories()
	codes := slices.Concat(first.Codes, second.Codes)
	for row := first.Len(); row < len(codes); row++ {
		if codes[row] >= 0 {
			codes[row] += int32(len(first.Levels))
		}
	}
	return categories(codes, slices.Concat(first.Levels, second.Levels))
}

// Pick returns a value's cells at some rows, where -1 gives a missing cell.
func Pick(value *table.Column, rows []int32) *table.Column {
	if value.Codes != nil {
		codes := make([]int32, len(rows))
		for i, row := range rows {
			if codes[i] = -1; row >= 0 {
				codes[i] = value.Codes[row]
			}
		}
		return categories(codes, value.Levels)
	}
	picked := &table.Column{Kind: value.Kind, Float64: make([]float64, len(rows))}
	for i, row := range rows {
		if picked.Float64[i] = math.NaN(); row >= 0 {
			picked.Float64[i] = value.Number(int(row))
		}
	}
	return picked
}

// nearest returns the known name that a mistyped or unquoted one probably meant, or "".
func nearest(name string, known []string) (best string) {
	name = strings.ToLower(name)
	least := len(name)/3 + 1
	for _, candidate := range slices.Sorted(slices.Values(known)) {
		folded := strings.ToLower(candidate)
		if distance := edits(name, folded); distance < least {
			best, least = candidate, distance
		} else if best == "" && len(name) > 1 && strings.HasPrefix(folded, name) {
			best = candidate
		}
	}
	return best
}

// edits is the Levenshtein distance.
func edits(a, b string) int {
	costs := make([]int, len(b)+1)
	for j := range costs {
		costs[j] = j
	}
	for i := range len(a) {
		diagonal := costs[0]
		costs[0]++
		for j := range len(b) {
			diagonal, costs[j+1] = costs[j+1], min(costs[j]+1, costs[j+1]+1, diagonal+int(oneIf(a[i] != b[j])))
		}
	}
	return costs[len(b)]
}
