package table

import (
	"cmp"
	"math"
	"slices"
)

const (
	histogramBars   = 20
	topValues       = 10
	topValueLength  = 80
	distinctCeiling = 1 << 20
)

// Summary describes a column at a glance. Every number in it is finite, so it can be sent as JSON.
type Summary struct {
	Name    string `json:"name"`
	Kind    Kind   `json:"kind"`
	Rows    int    `json:"rows"`
	Missing int    `json:"missing"`
	// Distinct counts different values. Counting numbers stops at 1,048,576.
	Distinct int `json:"distinct"`
	Infinite int `json:"infinite"`
	// Min, Mean and Max cover the finite values of a Numeric or Date column; dates are Unix seconds.
	Min  *float64 `json:"min,omitempty"`
	Mean *float64 `json:"mean,omitempty"`
	Max  *float64 `json:"max,omitempty"`
	// Histogram counts rows in bars of equal width from Min to Max.
	Histogram []int `json:"histogram,omitempty"`
	// Top has the commonest values of a Categorical or Text column.
	Top []ValueCount `json:"top,omitempty"`
}

// ValueCount is a value, cut to 80 characters, and the rows that hold it.
type ValueCount struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// Profile summarises a column.
func Profile(c *Column) Summary {
	summary := Summary{Name: c.Name, Kind: c.Kind, Rows: c.Len()}
	if c.Codes != nil {
		summary.addLevels(c)
	} else {
		summary.addNumbers(c)
	}
	return summary
}

func (s *Summary) addLevels(c *Column) {
	counts := make([]int, len(c.Levels))
	for _, code := range c.Codes {
		if code < 0 {
			s.Missing++
		} else {
			counts[code]++
		}
	}
	var present []int32
	for code, count := range counts {
		if count > 0 {
			present = append(present, int32(code))
		}
	}
	s.Distinct = len(present)
	slices.SortFunc(present, func(a, b int32) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	for _, code := range present[:min(topValues, len(present))] {
		s.Top = append(s.Top, ValueCount{shorten(c.Spelling(code), topValueLength), counts[code]})
	}
}

func (s *Summary) addNumbers(c *Column) {
	distinct := map[float64]struct{}{}
	low, high := math.Inf(1), math.Inf(-1)
	for row := range s.Rows {
		value := c.Number(row)
		switch {
		case math.IsNaN(value):
			s.Missing++
			continue
		case math.IsInf(value, 0):
			s.Infinite++
		default:
			low, high = min(low, value), max(high, value)
		}
		if len(distinct) < distinctCeiling {
			distinct[value] = struct{}{}
		}
	}
	s.Distinct = len(distinct)
	finite := s.Rows - s.Missing - s.Infinite
	if finite == 0 {
		return
	}
	bars := histogramBars
	if span := high - low; span < histogramBars && float64(s.Distinct) <= span+1 {
		bars = int(span) + 1 // a bar for each whole number, so that none stays empty by rounding
	}
	s.Histogram = make([]int, bars)
	// Halving keeps the span finite for values near the largest float64.
	mean, halfSpan := 0.0, max(float64(high/2)-float64(low/2), math.SmallestNonzeroFloat64)
	for row := range s.Rows {
		if value := c.Number(row); value >= low && value <= high {
			mean += value / float64(finite)
			s.Histogram[min(bars-1, int((float64(value/2)-float64(low/2))/halfSpan*float64(bars)))]++
		}
	}
	s.Min, s.Mean, s.Max = &low, new(min(max(mean, low), high)), &high
}

// shorten cuts text to a number of characters.
func shorten(text string, length int) string {
	for offset := range text {
		if length--; length < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}
