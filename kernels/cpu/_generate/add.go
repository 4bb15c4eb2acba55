package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The twins of addRows. These constants repeat package cpu's, whose tests notice a difference.
const (
	narrowLaneCells = 264
	prefetchRows    = 16
	groupBytes      = 16
	cellBytes       = 8
)

func loadBin(from Op, binBytes int) GPVirtual {
	bin := GP64()
	if binBytes == 1 {
		MOVBLZX(from, bin.As32())
	} else {
		MOVWLZX(from, bin.As32())
	}
	return bin
}

// cellAt returns the place of an index's width cells. It may change the index.
func cellAt(base Register, index GPVirtual, width int) Mem {
	if width > 1 {
		SHLQ(U8(width/2), index)
	}
	return Mem{Base: base, Index: index, Scale: cellBytes}
}

func cellVector(width int) VecVirtual {
	if width == 4 {
		return YMM()
	}
	return XMM()
}

// moveCells copies width cells between memory and a cellVector.
func moveCells(from, to Op, width int) {
	if width == 1 {
		VMOVQ(from, to)
	} else {
		VMOVDQU(from, to)
	}
}

// adder loads a row's cells. One add covers a gradient and a hessian, for each of width planes.
func adder(cell Mem, width int) (addTo func(sum Mem)) {
	if width == 1 {
		value := copyOf(cell)
		return func(sum Mem) { ADDQ(value, sum) }
	}
	value, result := cellVector(width), cellVector(width)
	VMOVDQU(cell, value)
	return func(sum Mem) {
		VPADDD(sum, value, result)
		VMOVDQU(result, sum)
	}
}

// addLanes adds a row's cells to its bins in an even number of lanes. It reads four bytes of bins at once,
// since loads are what the adds run short of.
func addLanes(histogram Register, bins, cell Mem, count, binBytes, width int) {
	addTo, some, each := adder(cell, width), GP64(), 4/binBytes
	if binBytes == 2 {
		histogram = copyOf(histogram)
	}
	for lane := range count {
		if from := bins.Offset(lane * binBytes); lane%each == 0 && count-lane < each {
			MOVWLZX(from, some.As32())
		} else if lane%each == 0 {
			MOVL(from, some.As32())
		}
		bin := some
		if (lane+1)%each > 0 && lane+1 < count {
			bin = loadBin(map[int]Op{1: some.As8(), 2: some.As16()}[binBytes], binBytes)
			SHRL(U8(8*binBytes), some.As32())
		}
		if sum := cellAt(histogram, bin, width); binBytes == 1 {
			addTo(sum.Offset(lane * narrowLaneCells * width * cellBytes))
		} else {
			addTo(sum)
			ADDQ(parameter("laneBytes"), histogram)
		}
	}
}

// rowLocator returns a function that finds the bins and the cells of a listed row.
func rowLocator(width int) func(i Register, ahead int) (rowBins, cell Mem) {
	bins, cells, rows, rowShift := word("bins"), word("cells"), word("rows"), word("rowShift")
	return func(i Register, ahead int) (rowBins, cell Mem) {
		row, offset := GP64(), GP64()
		MOVL(at(rows, i).Offset(4*ahead), row.As32())
		SHLXQ(rowShift, row, offset)
		ADDQ(bins, offset)
		return Mem{Base: offset}, cellAt(cells, row, width)
	}
}

// eachListedRow prefetches as it goes.
func eachListedRow(width int, body func(rowBins, cell Mem)) {
	locate := rowLocator(width)
	repeat(word("n"), 1, func(i Register) {
		laterBins, laterCell := locate(i, prefetchRows)
		PREFETCHT0(laterBins)
		PREFETCHT0(laterCell)
		body(locate(i, 0))
	})
}

// addInPlace adds a panel's narrow bins where they lie.
func addInPlace(width int) {
	function(fmt.Sprintf("addInPlace%dAVX2", width), "func(histogram *int32, bins *byte, cells, rows *int32, n, lanes, rowShift int)")
	histogram := word("histogram")
	eachCount(word("lanes"), 2, lanes, func(count int) {
		eachListedRow(width, func(rowBins, cell Mem) { addLanes(histogram, rowBins, cell, count, 1, width) })
	})
}

// pack copies the rows' cells into one list, and each group of their bins into another.
func pack(width int) {
	function(fmt.Sprintf("pack%dAVX2", width),
		"func(toBins *byte, toCells *int32, bins *byte, cells, rows *int32, n, groups, rowShift, listBytes int)")
	toBins, toCells, listBytes := word("toBins"), word("toCells"), word("listBytes")
	eachCount(word("groups"), 1, 4, func(groups int) {
		eachListedRow(width, func(rowBins, cell Mem) {
			cells := cellVector(width)
			moveCells(cell, cells, width)
			moveCells(cells, Mem{Base: toCells}, width)
			to := copyOf(toBins)
			for group := range groups {
				value := XMM()
				if group > 0 {
					ADDQ(listBytes, to)
				}
				VMOVDQU(rowBins.Offset(group*groupBytes), value)
				VMOVDQU(value, Mem{Base: to})
			}
			ADDQ(U8(groupBytes), toBins)
			ADDQ(U8(width*cellBytes), toCells)
		})
	})
}

// eachCount writes a routine's body once for each value of a count, so that its loop need not ask.
func eachCount(count Register, step, most int, body func(count int)) {
	for n := most; n > 0; n -= step {
		other := label()
		if n > step {
			CMPQ(count, U8(n))
			JNE(other)
		}
		body(n)
		finish()
		if n > step {
			Label(string(other))
		}
	}
}

// addPacked is one pass over packed rows, in pairs. Meanwhile it prefetches from a table the rows that
// next lists, and moves on in that list by nextStep 65536ths of an entry for each pair.
func addPacked(binBytes, width int) {
	function(fmt.Sprintf("addPacked%dx%dAVX2", 8*binBytes, width),
		"func(histogram *int32, bins *byte, cells *int32, n, lanes, laneBytes int, table *byte, next *int32, nextStep, rowShift int)")
	histogram, bins, cells, n := word("histogram"), word("bins"), word("cells"), parameter("n")
	table, next, nextStep, rowShift, place := word("table"), word("next"), word("nextStep"), word("rowShift"), GP64()
	XORQ(place, place)
	eachCount(word("lanes"), 2, lanes, func(count int) {
		repeat(n, 2, func(Register) {
			later := GP64()
			MOVQ(place, later)
			SHRQ(U8(16), later)
			MOVL(at(next, later), later.As32())
			SHLXQ(rowShift, later, later)
			PREFETCHT1(Mem{Base: table, Index: later, Scale: 1})
			ADDQ(nextStep, place)

			for row := range 2 {
				addLanes(histogram, Mem{Base: bins, Disp: row * groupBytes}, Mem{Base: cells, Disp: row * width * cellBytes}, count, binBytes, width)
			}
			ADDQ(U8(2*groupBytes), bins)
			ADDQ(U8(2*width*cellBytes), cells)
		})
	})
}
