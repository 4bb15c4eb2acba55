package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The twins of plain_bins.go.

const (
	binSumsBytes  = 2 * vectorBytes
	prefetchBytes = 16 * binSumsBytes
)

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

func cumulate() {
	function("cumulateAVX2", "func(sums, parent, cells *int32, bins, laneBytes, binBytes int, ordered *int32)")
	sums, parent, cells, laneBytes, binBytes := word("sums"), word("parent"), word("cells"), word("laneBytes"), word("binBytes")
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
	eachBin := func(subtracts bool) {
		emit := func(values [2]VecVirtual) {
			for i, value := range values {
				VMOVUPS(value, Mem{Base: sums, Disp: i * vectorBytes})
				if rest := (Mem{Base: parent, Disp: i * vectorBytes}); subtracts {
					VMOVUPS(subInt(load(rest), value), rest)
				}
			}
			ADDQ(U8(binSumsBytes), sums)
			ADDQ(U8(binSumsBytes), parent)
		}
		running, total := [2]VecVirtual{zero(), zero()}, [2]VecVirtual{zero(), zero()}
		repeat(word("bins"), 1, func(Register) {
			// Stores that miss the cache wait for each other, and prefetches do not.
			if PREFETCHT0(Mem{Base: sums, Disp: prefetchBytes}); subtracts {
				PREFETCHT0(Mem{Base: parent, Disp: prefetchBytes})
			}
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

	orphan := label()
	TESTQ(parent, parent)
	JZ(orphan)
	eachBin(true)
	Label(string(orphan))
	eachBin(false)
}
