package group

import (
	"cmp"
	"math"
	"slices"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/trainer/table"
)

// Members lists the rows of each group.
type Members struct {
	// Group i has rows[starts[i]:starts[i+1]].
	starts, rows []int32
}

// Rows returns a group's rows, without copying.
func (m Members) Rows(group int) []int32 { return m.rows[m.starts[group]:m.starts[group+1]] }

// Members lists each group's rows by a column, with missing values last. Ties, or all rows if order is nil, keep the file's order.
func (g *Groups) Members(order *table.Column) Members {
	if order == nil {
		return g.inFileOrder()
	}
	m, times := g.listMembers(), sortable(order)
	parallel.Spans(0, g.Count, func(first, end int) {
		var timed []timedRow
		for group := first; group < end; group++ {
			rows := m.Rows(group)
			timed = timed[:0]
			for _, row := range rows {
				timed = append(timed, timedRow{orderedBits(numberAt(times, int(row))), row})
			}
			sortByTime(timed)
			for i := range rows {
				rows[i] = timed[i].row
			}
		}
	})
	return m
}

func (g *Groups) listMembers() Members {
	// Counts sit two places on, so that filling moves each group's start into place.
	starts := memory.Make[int32](g.Count + 2)
	for _, group := range g.Of {
		if group >= 0 {
			starts[group+2]++
		}
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	rows := memory.Make[int32](int(starts[g.Count+1]))
	for row, group := range g.Of {
		if group >= 0 {
			rows[starts[group+1]] = int32(row)
			starts[group+1]++
		}
	}
	return Members{starts[:g.Count+1], rows}
}

type timedRow struct {
	time uint64
	row  int32
}

func sortByTime(rows []timedRow) {
	const short = 32 // up to here, insertion beats the calls of a general sort
	if len(rows) > short {
		slices.SortFunc(rows, func(a, b timedRow) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.row, b.row)) })
		return
	}
	for i, moved := range rows {
		for ; i > 0 && rows[i-1].time > moved.time; i-- {
			rows[i] = rows[i-1]
		}
		rows[i] = moved
	}
}

// orderedBits sorts as the numbers do, with NaN last.
func orderedBits(value float64) uint64 {
	if math.IsNaN(value) {
		return math.MaxUint64
	}
	bits := bitsOf(value)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// sortable replaces levels by their ranks: as numbers where they spell them, else as text.
func sortable(c *table.Column) *table.Column {
	if c.Codes == nil {
		return c
	}
	codes, numbers, ranks := make([]int, len(c.Levels)), make([]float64, len(c.Levels)), make([]float64, len(c.Levels))
	for code, level := range c.Levels {
		codes[code], numbers[code] = code, table.ParseNumber(level)
	}
	slices.SortFunc(codes, func(a, b int) int {
		return cmp.Or(cmp.Compare(numbers[a], numbers[b]), cmp.Compare(c.Levels[a], c.Levels[b]))
	})
	for rank, code := range codes {
		ranks[code] = float64(rank)
	}
	return &table.Column{Kind: table.Numeric, Float64: Gather(ranks, c.Codes)}
}
