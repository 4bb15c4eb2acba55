package table

import (
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// longestNumber bounds the work spent on a cell that is plainly something else.
const longestNumber = 400

// parseFormatted reads a number as people and spreadsheets write it, such as 1,234.5, 1 234,5, (12), $5 or 81%.
// It gives NaN for anything else, also for digits grouped other than in threes.
func parseFormatted(cell string, decimalMark byte) float64 {
	if value, end, _ := scanNumber(cell, 0, decimalMark); end == len(cell) && end > 0 {
		return value
	}
	if value := ParseNumber(cell); math.IsInf(value, 0) {
		return value
	}
	if len(cell) > longestNumber || strings.ContainsFunc(cell, func(r rune) bool { return r >= 'A' && r <= 'z' }) {
		return math.NaN()
	}
	cell = strings.ReplaceAll(norm.NFKC.String(cell), "−", "-")
	const decoration = " $€£¥₹"
	sign, exponent := "", ""
	switch cell = strings.Trim(cell, decoration); {
	case strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")"):
		sign, cell = "-", cell[1:len(cell)-1]
	case strings.HasPrefix(cell, "-"), strings.HasPrefix(cell, "+"):
		sign, cell = cell[:1], cell[1:]
	case strings.HasSuffix(cell, "-"):
		sign, cell = "-", cell[:len(cell)-1]
	}
	if number, ok := strings.CutSuffix(cell, "%"); ok {
		cell, exponent = number, "e-2"
	}
	whole, fraction, _ := strings.Cut(strings.Trim(cell, decoration), string(decimalMark))
	whole, grouped := ungroup(whole)
	if !grouped || strings.Trim(whole+fraction, "0123456789") != "" {
		return math.NaN()
	}
	return ParseNumber(sign + whole + "." + fraction + exponent)
}

// ungroup takes the marks out of 1,234,567, and declines digits that are grouped in any other way.
func ungroup(whole string) (digits string, ok bool) {
	first := strings.IndexAny(whole, ",. '")
	if first < 0 {
		return whole, true
	}
	groups := strings.Split(whole, whole[first:first+1])
	for i, group := range groups {
		if len(group) != 3 && (i > 0 || first == 0 || first > 3) || whole[0] == '0' || strings.ContainsAny(group, ",. '") {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}

func isNumber(cell string) bool {
	return !math.IsNaN(parseFormatted(cell, '.')) || !math.IsNaN(parseFormatted(cell, ','))
}
