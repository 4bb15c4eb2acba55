package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The twins of addExceptions and fillUsual.

const placesAtOnce = 4

func addExceptions(width int) {
	function(fmt.Sprintf("addExceptions%dAVX2", width), "func(histogram *int32, places *uint16, starts *uint32, cells, rows *int32, n, rowBytes int)")
	histogram, places, starts, cells, rows := word("histogram"), word("places"), word("starts"), word("cells"), word("rows")
	total, placeEnds := cellVector(width), word("rowBytes")
	ADDQ(places, placeEnds)
	moveCells(Mem{Base: histogram}, total, width)
	indexAt := func(from Mem) GPVirtual {
		index := GP64()
		MOVL(from, index.As32())
		return index
	}
	repeat(word("n"), 1, func(i Register) {
		later := indexAt(at(rows, i).Offset(4 * 2 * prefetchRows))
		PREFETCHT0(at(starts, later))
		PREFETCHT0(cellAt(cells, later, width))
		soon := indexAt(at(starts, indexAt(at(rows, i).Offset(4*prefetchRows))))
		PREFETCHT0(Mem{Base: places, Index: soon, Scale: 2})
		PREFETCHT0(Mem{Base: placeEnds, Index: soon, Scale: 2})

		row, value, more := indexAt(at(rows, i)), cellVector(width), label()
		from, cell := indexAt(at(starts, row)), cellAt(cells, row, width)
		moveCells(cell, value, width)
		VPADDD(value, total, total)
		addTo := adder(cell, width)

		Label(string(more))
		last := GP64()
		for k := range placesAtOnce {
			place := loadBin(Mem{Base: places, Index: from, Scale: 2, Disp: 2 * k}, 2)
			if k == placesAtOnce-1 {
				MOVL(place.As32(), last.As32())
				ANDL(U32(1<<15-1), place.As32())
			}
			addTo(cellAt(histogram, place, width))
		}
		ADDQ(U8(placesAtOnce), from)
		TESTL(U32(1<<15), last.As32())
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
