package check

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"podium/kernels"
	"podium/trainer/metric"
	"podium/trainer/table"
)

const validRows = 300

// A shape describes a generated table. Its target depends on every kind of column.
type shape struct {
	rows, numbers int
	// classes is 0 for regression, whose target is positive.
	classes int
	// mixed adds categories, a text and a date.
	mixed bool
	seed  int
}

func (s shape) String() string {
	text := fmt.Sprintf("%d rows, %d numeric columns", s.rows, s.numbers)
	if s.mixed {
		text += " with categories, text and dates"
	}
	if s.classes > 0 {
		text += fmt.Sprintf(", %d classes", s.classes)
	}
	return text
}

func (s shape) task() metric.Task {
	switch s.classes {
	case 0:
		return metric.Regression
	case 2:
		return metric.Binary
	}
	return metric.Multiclass
}

// A generator makes columns, and adds up what each of them does to the target.
type generator struct {
	table.Table
	seed   int
	signal []float64
}

// uniform returns the draw in [0, 1) for a row of the column that is being made.
func (g *generator) uniform(row, draw int) float64 {
	return float64(kernels.Hash(uint64(g.seed), uint64(len(g.Columns)), uint64(row), uint64(draw))>>11) / (1 << 53)
}

func (g *generator) numeric(name string, kind table.Kind, value func(row int) float64) {
	column := &table.Column{Name: name, Kind: kind, Float64: make([]float64, g.Rows)}
	for row := range g.Rows {
		column.Float64[row] = value(row)
	}
	g.Columns = append(g.Columns, column)
}

// labels makes a column of strings, in which the empty one is missing.
func (g *generator) labels(name string, kind table.Kind, value func(row int) string) *table.Column {
	column, codes := &table.Column{Name: name, Kind: kind}, map[string]int32{"": -1}
	for row := range g.Rows {
		label := value(row)
		if _, ok := codes[label]; !ok {
			codes[label], column.Levels = int32(len(column.Levels)), append(column.Levels, label)
		}
		column.Codes = append(column.Codes, codes[label])
	}
	g.Columns = append(g.Columns, column)
	return column
}

func (s shape) table() *table.Table {
	g := &generator{Table: table.Table{Rows: s.rows + validRows}, seed: s.seed}
	g.signal = make([]float64, g.Rows)
	for i := range s.numbers {
		g.numeric(fmt.Sprint("x", i), table.Numeric, func(row int) float64 {
			x := g.uniform(row, 0)
			if i%2 == 0 && g.uniform(row, 1) < 0.1 {
				g.signal[row] += 0.5
				return math.NaN()
			}
			g.signal[row] += math.Abs(x-0.4) * 4 / float64(i+1)
			return x
		})
	}
	if s.mixed {
		g.addMixedColumns()
	}
	g.numeric("weight", table.Numeric, func(row int) float64 { return 0.1 + g.uniform(row, 0) })
	g.numeric("baseline", table.Numeric, func(row int) float64 { return g.uniform(row, 0) })
	g.numeric("target", table.Numeric, func(row int) float64 {
		y := g.signal[row] + g.uniform(row, 0)
		switch {
		case s.classes == 0:
			return y * y
		case row >= g.Rows-s.classes: // every class occurs
			return float64(g.Rows - 1 - row)
		}
		middle := g.signal[g.Rows-1-row] + 0.4
		return math.Floor(float64(s.classes) * y * y / (float64(y*y) + float64(middle*middle)))
	})
	return &g.Table
}

func (g *generator) addMixedColumns() {
	category := func(name string, levels float64) []int32 {
		return g.labels(name, table.Categorical, func(row int) string {
			if g.uniform(row, 1) < 0.03 && levels > 2 {
				return ""
			}
			return strconv.Itoa(int(g.uniform(row, 0) * levels))
		}).Codes
	}
	flag, few, some, many := category("flag", 2), category("few", 10), category("some", 12), category("many", 60)
	for row := range g.signal {
		pair := kernels.Hash(uint64(few[row]), uint64(some[row])) % 2
		g.signal[row] += float64(flag[row]+few[row]&1+many[row]&1)/2 + float64(2*pair)
	}
	g.labels("review", table.Text, func(row int) string {
		words := make([]string, 6)
		for i := range words {
			words[i] = []string{"not", "good", "bad", "très", "plain", "and", "very", "so"}[int(8*g.uniform(row, i))]
		}
		text := strings.Join(words, " ")
		g.signal[row] += float64(strings.Count(text, "good"))/2 + float64(2*strings.Count(text, "not bad"))
		return text
	})
	g.numeric("day", table.Date, func(row int) float64 {
		day := 19000 + int(700*g.uniform(row, 0))
		g.signal[row] += float64(day % 7 / 5)
		return float64(day * 86400)
	})
}
