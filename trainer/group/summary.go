package group

import (
	"math"
	"math/bits"
	"slices"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/trainer/table"
)

// A Summary describes a column's values in each window. Missing values are skipped; where none is left,
// Count and Distinct are 0 and the rest are NaN or -1. Mean, Spread, Min and Max mean nothing for levels.
type Summary struct {
	Count, Distinct, Mean, Min, Max []float64
	// Spread is the sample standard deviation, which needs two values.
	Spread []float64
	// First and Last are the rows of the first and the last value.
	First, Last []int32
}

// A Window is the first Rows members of a group.
type Window struct{ Group, Rows int32 }

// Summarize describes a column in each window. A group's windows must be adjacent and growing: each goes on from the last.
func (m Members) Summarize(c *table.Column, windows []Window) Summary {
	n := len(windows)
	s := Summary{First: memory.Make[int32](n), Last: memory.Make[int32](n)}
	for _, values := range []*[]float64{&s.Count, &s.Distinct, &s.Mean, &s.Min, &s.Max, &s.Spread} {
		*values = memory.Make[float64](n)
	}
	edges := m.blocks(windows)
	parallel.For(0, len(edges)-1, func(block int) {
		first, end := edges[block], edges[block+1]
		// Scattered cells are fetched in a loop of their own, so that their cache misses overlap.
		var cells []float64
		for i := first; i < end; i++ {
			cells = appendCells(cells, c, m.added(windows, i))
		}
		var t tally
		for i := first; i < end; i++ {
			if i == first || windows[i].Group != windows[i-1].Group {
				t.reset(len(m.Rows(int(windows[i].Group))))
			}
			rows := m.added(windows, i)
			t.add(cells[:len(rows)], rows)
			t.report(&s, i)
			cells = cells[len(rows):]
		}
	})
	return s
}

// added returns the rows of a window that the one before it lacks.
func (m Members) added(windows []Window, i int) []int32 {
	rows := m.Rows(int(windows[i].Group))[:windows[i].Rows]
	if i > 0 && windows[i-1].Group == windows[i].Group {
		return rows[windows[i-1].Rows:]
	}
	return rows
}

// blocks cuts windows, between groups, into pieces whose cells stay in the cache.
func (m Members) blocks(windows []Window) (edges []int) {
	const blockRows = 1 << 12
	rows := blockRows
	for i, window := range windows {
		if rows >= blockRows && (i == 0 || window.Group != windows[i-1].Group) {
			edges, rows = append(edges, i), 0
		}
		rows += len(m.added(windows, i))
	}
	return append(edges, len(windows))
}

// appendCells appends a column's numbers at some rows, or its codes, with NaN for a missing value.
func appendCells(cells []float64, c *table.Column, rows []int32) []float64 {
	cells = slices.Grow(cells, len(rows))
	for _, row := range rows {
		switch {
		case c.Codes == nil:
			cells = append(cells, numberAt(c, int(row)))
		case c.Codes[row] >= 0:
			cells = append(cells, float64(c.Codes[row]))
		default:
			cells = append(cells, math.NaN())
		}
	}
	return cells
}

// A tally holds the running statistics of one group.
type tally struct {
	count, distinct int
	first, last     int32
	sum, low, high  float64
	// Deviations are taken from the first value, so that a large mean costs the spread no digits.
	origin, deviations, squares float64
	seen                        []slot
}

func (t *tally) reset(rows int) {
	slots := 1 << bits.Len(uint(2*rows))
	*t = tally{first: -1, last: -1, low: math.NaN(), high: math.NaN(), seen: slices.Grow(t.seen[:0], slots)[:slots]}
	clear(t.seen)
}

func (t *tally) add(cells []float64, rows []int32) {
	for i, value := range cells {
		if math.IsNaN(value) {
			continue
		}
		if t.count == 0 {
			t.first, t.origin, t.low, t.high = rows[i], value, value, value
		}
		deviation := value - t.origin
		t.count, t.last, t.sum = t.count+1, rows[i], t.sum+value
		t.low, t.high = min(t.low, value), max(t.high, value)
		t.deviations, t.squares = t.deviations+deviation, t.squares+float64(deviation*deviation)
		key := bitsOf(value)
		s := slotFor(t.seen, key)
		t.distinct += int(1 - s.next)
		*s = slot{key, 1}
	}
}

func (t *tally) report(s *Summary, i int) {
	count := float64(t.count)
	s.Count[i], s.Distinct[i], s.Min[i], s.Max[i] = count, float64(t.distinct), t.low, t.high
	s.First[i], s.Last[i], s.Mean[i], s.Spread[i] = t.first, t.last, math.NaN(), math.NaN()
	if t.count > 0 {
		s.Mean[i] = t.sum / count
	}
	if t.count > 1 {
		s.Spread[i] = math.Sqrt(max(0, t.squares-float64(t.deviations*t.deviations)/count) / (count - 1))
	}
}
