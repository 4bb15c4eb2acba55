package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"podium/kernels"
)

// The twins of plain_bins.go. These three constants repeat package cpu's, whose tests notice a difference.
const (
	narrowLaneCells = 264
	prefetchRows    = 16
	binSumsBytes    = 2 * vectorBytes
)

func loadBin(from Mem, binBytes int) GPVirtual {
	bin := GP64()
	if binBytes == 1 {
		MOVBLZX(from, bin.As32())
	} else {
		MOVWLZX(from, bin.As32())
	}
	return bin
}

// addRows is unrolled over a row's lanes. One add covers a gradient and a hessian, for each of width planes.
func addRows(binBytes, width int) {
	function(fmt.Sprintf("addRows%dx%dAVX2", 8*binBytes, width),
		"func(histogram *int32, bins *byte, cells, rows *int32, n, lanes, rowShift, laneBytes int)")
	histogram, bins, cells, rows := word("histogram"), word("bins"), word("cells"), word("rows")
	count, rowShift, laneBytes := word("lanes"), word("rowShift"), word("laneBytes")
	scaled := func(base Register, index GPVirtual) Mem {
		if width > 1 {
			SHLQ(U8(width/2), index)
		}
		return Mem{Base: base, Index: index, Scale: 8}
	}
	locate := func(i Register, ahead int) (rowBins Register, cell Mem) {
		row, offset := GP64(), GP64()
		MOVL(at(rows, i).Offset(4*ahead), row.As32())
		SHLXQ(rowShift, row, offset)
		ADDQ(bins, offset)
		return offset, scaled(cells, row)
	}

	repeat(word("n"), 1, func(i Register) {
		laterBins, laterCell := locate(i, prefetchRows)
		PREFETCHT0(Mem{Base: laterBins})
		PREFETCHT0(laterCell)

		rowBins, cell := locate(i, 0)
		var addTo func(sum Mem)
		if width == 1 {
			value := copyOf(cell)
			addTo = func(sum Mem) { ADDQ(value, sum) }
		} else {
			register := map[int]func() VecVirtual{2: XMM, 4: YMM}[width]
			value, result := register(), register()
			VMOVDQU(cell, value)
			addTo = func(sum Mem) {
				VPADDD(sum, value, result)
				VMOVDQU(result, sum)
			}
		}

		done, cursor := label(), histogram
		if binBytes == 2 {
			cursor = copyOf(histogram)
		}
		for lane := range kernels.GroupLanes {
			if lane > 0 && lane%2 == 0 {
				CMPQ(count, U8(lane))
				JEQ(done)
			}
			sum := scaled(cursor, loadBin(Mem{Base: rowBins, Disp: lane * binBytes}, binBytes))
			if binBytes == 1 {
				addTo(sum.Offset(lane * narrowLaneCells * width * 8))
			} else {
				addTo(sum)
				ADDQ(laneBytes, cursor)
			}
		}
		Label(string(done))
	})
	finish()
}

// partition writes each row to both sides and advances only one, so it has no branch to mispredict.
func partition(binBytes int) {
	function(fmt.Sprintf("partition%d", 8*binBytes), "func(rows, scratch *int32, n int, bins *byte, low, count int) int")
	rows, scratch, bins, low, count := word("rows"), word("scratch"), word("bins"), word("low"), word("count")
	inside := GP64()
	XORQ(inside, inside)
	repeat(word("n"), 1, func(i Register) {
		row, outside := GP64(), copyOf(i)
		MOVL(at(rows, i), row.As32())
		bin := loadBin(Mem{Base: bins, Index: row, Scale: uint8(binBytes)}, binBytes)
		SUBQ(inside, outside)
		MOVL(row.As32(), at(rows, inside))
		MOVL(row.As32(), at(scratch, outside))
		SUBQ(low, bin)
		CMPQ(bin, count)
		ADCQ(U8(0), inside)
	})
	Store(inside, ReturnIndex(0))
	RET()
}

func addSums() {
	function("addSumsAVX2", "func(to, from *int32, n int, sign int32)")
	to, from, sign := word("to"), word("from"), spread("sign")
	repeat(word("n"), lanes, func(i Register) {
		signed := YMM()
		VPSIGND(sign, load(at(from, i)), signed)
		VMOVUPS(addInt(signed, at(to, i)), at(to, i))
	})
	finish()
}

func sumCells() {
	function("sumCellsAVX2", "func(sums, cells *int32, n int)")
	cells, sum := word("cells"), zero()
	repeat(word("n"), lanes, func(i Register) { VPADDD(at(cells, i), sum, sum) })
	VMOVUPS(sum, Mem{Base: word("sums")})
	finish()
}

func cumulate() {
	function("cumulateAVX2", "func(sums, cells *int32, bins, laneBytes, binBytes int, ordered *int32)")
	sums, cells, laneBytes, binBytes := word("sums"), word("cells"), word("laneBytes"), word("binBytes")
	ordered := load(Mem{Base: word("ordered")})
	threeLanes, upperCells := GP64(), GP64()
	LEAQ(Mem{Base: laneBytes, Index: laneBytes, Scale: 2}, threeLanes)
	LEAQ(Mem{Base: cells, Index: laneBytes, Scale: 4}, upperCells)

	// fourCells fetches two lanes of each half of the panel.
	fourCells := func(first, second Mem) VecVirtual {
		result := YMM()
		for i, base := range []Register{cells, cells, upperCells, upperCells} {
			from, cell := []Mem{first, second}[i%2], result
			from.Base = base
			if i > 0 {
				cell = YMM()
			}
			VPBROADCASTQ(from, cell)
			if i > 0 {
				VPBLENDD(U8(3<<(2*i)), cell, result, result)
			}
		}
		return result
	}
	emit := func(values [2]VecVirtual) {
		VMOVUPS(values[0], Mem{Base: sums})
		VMOVUPS(values[1], Mem{Base: sums, Disp: vectorBytes})
		ADDQ(U8(binSumsBytes), sums)
	}

	running, total := [2]VecVirtual{zero(), zero()}, [2]VecVirtual{zero(), zero()}
	repeat(word("bins"), 1, func(Register) {
		a := fourCells(Mem{}, Mem{Index: laneBytes, Scale: 1})
		b := fourCells(Mem{Index: laneBytes, Scale: 2}, Mem{Index: threeLanes, Scale: 1})
		for i, order := range []U8{0b10_00_10_00, 0b11_01_11_01} {
			value := YMM()
			VSHUFPS(order, b, a, value)
			VPADDD(value, and(running[i], ordered), running[i])
			VPADDD(value, total[i], total[i])
		}
		emit(running)
		ADDQ(binBytes, cells)
		ADDQ(binBytes, upperCells)
	})
	emit(total)
	finish()
}
