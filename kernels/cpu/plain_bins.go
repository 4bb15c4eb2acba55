package cpu

import "podium/kernels"

// The plain loops that read bins and histograms.

// addRows adds the rows' cells, width to a row, to their bins in some lanes of a slab.
func addRows(histogram []kernels.Cell, s *slab, firstLane, lanes int, cells []kernels.Cell, width int, rows []int32) {
	histogram = histogram[firstLane*s.laneCells*width:]
	if s.wide != nil {
		addRowsOf(histogram, s.wide[firstLane:], s, lanes, cells, width, rows)
	} else {
		addRowsOf(histogram, s.narrow[firstLane:], s, lanes, cells, width, rows)
	}
}

func addRowsOf[Bin uint8 | uint16](histogram []kernels.Cell, bins []Bin, s *slab, lanes int, cells []kernels.Cell, width int, rows []int32) {
	laneCells := s.laneCells
	for _, row := range rows {
		for plane, cell := range cells[int(row)*width:][:width] {
			for lane, bin := range bins[int(row)*s.stride:][:lanes] {
				histogram[(lane*laneCells+int(bin))*width+plane].Add(cell)
			}
		}
	}
}

// cumulate turns a panel's cells into sums: running ones in the ordered lanes, and last the total.
func cumulate(sums []binSums, cells []kernels.Cell, laneStride, binStride int, ordered *laneMask) {
	last := len(sums) - 1
	for lane := range panelLanes {
		var running, total kernels.Cell
		for bin := range last {
			cell := cells[lane*laneStride+bin*binStride]
			running = kernels.Cell{G: running.G&ordered[lane] + cell.G, H: running.H&ordered[lane] + cell.H}
			sums[bin].g[lane], sums[bin].h[lane] = running.G, running.H
			total.Add(cell)
		}
		sums[last].g[lane], sums[last].h[lane] = total.G, total.H
	}
}

func addSums(to, from []binSums, sign int32) {
	for bin := range to {
		for lane := range panelLanes {
			to[bin].g[lane] += sign * from[bin].g[lane]
			to[bin].h[lane] += sign * from[bin].h[lane]
		}
	}
}

// sumCells adds up every widestCell-th cell, from each start. There must be a multiple of that many.
func sumCells(cells []kernels.Cell) (sums [widestCell]kernels.Cell) {
	for i, cell := range cells {
		sums[i%widestCell].Add(cell)
	}
	return sums
}

// readCells fetches, for each plane of a panel's histogram, a candidate's inside and the leaf's total.
func readCells(inside, total []kernels.Cell, histogram []binSums, lane, low, bin int) {
	size := len(histogram) / len(total)
	for plane := range total {
		sums := histogram[plane*size:][:size]
		total[plane] = kernels.Cell{G: sums[size-1].g[lane], H: sums[size-1].h[lane]}
		inside[plane] = kernels.Cell{
			G: sums[bin].g[lane] - int32(low)*sums[0].g[lane],
			H: sums[bin].h[lane] - int32(low)*sums[0].h[lane],
		}
	}
}

// addConstrainedGains adds each candidate's gain in one leaf.
func addConstrainedGains(to []gains, histogram []binSums, low int, allowed laneMask, rules *kernels.Rules, monotone *[panelLanes]int, bounds kernels.Bounds) {
	planes := len(histogram) / (len(to) + 1)
	cells := make([]kernels.Cell, 2*planes)
	inside, total := cells[:planes], cells[planes:]
	for lane := range panelLanes {
		for bin := 0; bin < len(to) && allowed[lane] != 0; bin++ {
			readCells(inside, total, histogram, lane, low, bin)
			gain, _ := rules.Gain(inside, total, monotone[lane], bounds)
			to[bin][lane] += gain
		}
	}
}

// bestBins returns each lane's highest merit, or 0 if nothing gains, and the first bin that has it.
func bestBins(sums []gains, worth gains, luck panelLuck) (merits gains, bins [panelLanes]int32) {
	for bin := range sums {
		for lane, gain := range &sums[bin] {
			own := kernels.Luck{Bonus: luck.bonus[lane], Slope: luck.slope[lane], Favourite: luck.favourite[lane]}
			if merit := own.Merit(gain, worth[lane], bin); gain > 0 && merit > merits[lane] {
				merits[lane], bins[lane] = merit, int32(bin)
			}
		}
	}
	return merits, bins
}

// partition moves the rows inside a split to the front, keeping both sides' order, and counts them.
func partition(rows, scratch []int32, column *kernels.Column, split kernels.Split) int {
	inside := 0
	for i, row := range rows {
		rows[inside], scratch[i-inside] = row, row
		if split.Holds(column.Bin(int(row))) {
			inside++
		}
	}
	copy(rows[inside:], scratch)
	return inside
}
