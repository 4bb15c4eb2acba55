package cpu

import "podium/kernels"

// The plain loops that read bins and histograms.

// addRows adds each row's cells to its bins.
func addRows(histogram []kernels.Cell, b batch) {
	histogram = histogram[b.firstLane*b.slab.laneCells*b.width:]
	if b.slab.wide != nil {
		addRowsOf(histogram, b.slab.wide[b.firstLane:], &b)
	} else {
		addRowsOf(histogram, b.slab.narrow[b.firstLane:], &b)
	}
}

func addRowsOf[Bin uint8 | uint16](histogram []kernels.Cell, bins []Bin, b *batch) {
	laneCells, stride, lanes, width := b.slab.laneCells, b.slab.stride, b.lanes, b.width
	// Go cannot prefetch, but a loop this short waits for many rows at once.
	for i, row := range b.rows {
		b.room.bins[0][i], b.room.cells[i] = byte(bins[int(row)*stride]), b.cells[int(row)*width]
	}
	for _, row := range b.rows {
		for plane, cell := range b.cells[int(row)*width:][:width] {
			for lane, bin := range bins[int(row)*stride:][:lanes] {
				histogram[(lane*laneCells+int(bin))*width+plane].Add(cell)
			}
		}
	}
}

// addExceptions is addRows for a sparse slab.
func addExceptions(histogram []kernels.Cell, b batch) {
	for _, row := range b.rows {
		for plane, cell := range b.cells[int(row)*b.width:][:b.width] {
			histogram[plane].Add(cell)
			for _, place := range b.slab.places(int(row)) {
				if histogram[int(place&^marked)*b.width+plane].Add(cell); place >= marked {
					break
				}
			}
		}
	}
}

// fillUsual sets the usual bin of each of a panel's columns to what its others leave of the total.
func fillUsual(cells []kernels.Cell, p *panel, total []kernels.Cell) {
	width := len(total)
	for lane := range p.columns {
		own := cells[lane*p.laneCells*width:][:p.laneCells*width]
		for plane, rest := range total {
			for i := plane; i < len(own); i += width {
				rest.Add(kernels.Cell{G: -own[i].G, H: -own[i].H})
			}
			own[int(p.usual[lane])*width+plane] = rest
		}
	}
}

// cumulate turns a panel's cells into sums: running ones in the ordered lanes, and last the total.
// It takes them out of a parent's, unless that is nil.
func cumulate(sums, parent []binSums, cells []kernels.Cell, laneStride, binStride int, ordered *laneMask) {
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
	if parent != nil {
		addSums(parent[:len(sums)], sums, -1)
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
func addConstrainedGains(to []gains, histogram []binSums, c choices, rules *kernels.Rules, monotone *[panelLanes]int, bounds kernels.Bounds) {
	planes := len(histogram) / (len(to) + 1)
	cells := make([]kernels.Cell, 2*planes)
	inside, total := cells[:planes], cells[planes:]
	for lane := range panelLanes {
		for bin := c.first; bin < c.end && c.lanes[lane] != 0; bin++ {
			readCells(inside, total, histogram, lane, c.low, bin)
			gain, _ := rules.Gain(inside, total, monotone[lane], bounds)
			to[bin][lane] += gain
		}
	}
}

// strike zeroes the gains of the candidates that have too few or too many rows inside.
func strike(sums []gains, counts []laneCounts, ordered *laneMask, low, fewest, most int32) {
	for lane := range panelLanes {
		inside := -low * counts[0][lane]
		for bin := range sums {
			if inside = inside&ordered[lane] + counts[bin][lane]; inside < fewest || inside > most {
				sums[bin][lane] = 0
			}
		}
	}
}

// bestBins returns each lane's highest merit from a bin on, or 0 if nothing gains, and the first bin that has it.
func bestBins(sums []gains, first int, worth gains, luck panelLuck) (merits gains, bins [panelLanes]int32) {
	for bin := first; bin < len(sums); bin++ {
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

// route appends a bit to the paths of the rows from first on: 0 inside a split, and 1 outside.
func route(paths []uint16, column *kernels.Column, first int, split kernels.Split) {
	for i, path := range paths {
		side := uint16(1)
		if split.Holds(column.Bin(first + i)) {
			side = 0
		}
		paths[i] = 2*path + side
	}
}
