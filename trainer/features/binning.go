package features

import (
	"podium/kernels"
	"podium/kernels/binning"
	"podium/kernels/memory"
)

// binCount returns how many bins the borders make.
func binCount(borders []float64, missing bool) int { return len(borders) + 1 + oneIf(missing) }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func newColumn(rows, bins int) kernels.Column {
	if bins <= 256 {
		return kernels.Column{Narrow: memory.Make[uint8](rows), Bins: bins}
	}
	return kernels.Column{Wide: memory.Make[uint16](rows), Bins: bins}
}

// binValues returns each value's bin. NaN always lands in bin 0.
func binValues[F float](values []F, borders []float64, missing bool) kernels.Column {
	column := newColumn(len(values), binCount(borders, missing))
	column.Missing = missing
	if column.Narrow != nil {
		binning.Fill(column.Narrow, values, borders, missing)
	} else {
		binning.Fill(column.Wide, values, borders, missing)
	}
	return column
}

// gather returns the column's bins for some rows.
func gather(column kernels.Column, rows []int32) kernels.Column {
	if column.Narrow != nil {
		column.Narrow = Pick(column.Narrow, rows)
	} else {
		column.Wide = Pick(column.Wide, rows)
	}
	return column
}
