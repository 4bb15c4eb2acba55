package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The twins of addExceptions and fillUsual.

const groupPlaces, marked = 4, 1 << 15

func addExceptions(width int) {
	function(fmt.Sprintf("addExceptions%dAVX2", width), "func(histogram *int32, bins, longRows *uint16, cells, rows *int32, n, rowShift int)")
	histogram, longRows, total := word("histogram"), word("longRows"), cellVector(width)
	moveCells(Mem{Base: histogram}, total, width)
	eachListedRow(width, func(places, cell Mem) {
		value, group, more := cellVector(width), GP64(), label()
		moveCells(cell, value, width)
		VPADDD(value, total, total)
		addTo := adder(cell, width)

		CMPL(places, U32(marked))
		JNE(more)
		MOVL(places.Offset(4), group.As32())
		LEAQ(Mem{Base: longRows, Index: group, Scale: 2 * groupPlaces}, places.Base)

		Label(string(more))
		last := GP64()
		for k := range groupPlaces {
			place := loadBin(places.Offset(2*k), 2)
			if k == groupPlaces-1 {
				MOVL(place.As32(), last.As32())
				ANDL(U32(marked-1), place.As32())
			}
			addTo(cellAt(histogram, place, width))
		}
		ADDQ(U8(2*groupPlaces), places.Base)
		TESTL(U32(marked), last.As32())
		JZ(more)
	})
	moveCells(total, Mem{Base: histogram}, width)
	finish()
}

func fillUsual(width int) {
	function(fmt.Sprintf("fillUsual%dAVX2", width), "func(cells *int32, laneBytes, lanes int, usual, total *int32)")
	cells, laneBytes, usual, total := word("cells"), word("laneBytes"), word("usual"), cellVector(width)
	moveCells(Mem{Base: word("total")}, total, width)
	repeat(word("lanes"), 1, func(lane Register) {
		sum, half, bin := zero(), XMM(), GP64()
		repeat(laneBytes, vectorBytes, func(i Register) { VPADDD(Mem{Base: cells, Index: i, Scale: 1}, sum, sum) })
		var others Op = sum
		if width < 4 {
			VEXTRACTI128(U8(1), sum, half)
			VPADDD(sum.AsX(), half, half)
			others = half
		}
		if width < 2 {
			VPSRLDQ(U8(cellBytes), half, sum.AsX())
			VPADDD(sum.AsX(), half, half)
		}
		rest := cellVector(width)
		VPSUBD(others, total, rest)
		MOVL(at(usual, lane), bin.As32())
		moveCells(rest, cellAt(cells, bin, width), width)
		ADDQ(laneBytes, cells)
	})
	finish()
}
