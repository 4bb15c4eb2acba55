// This program writes the AVX2 twins of the functions in ../kernel.go.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	blockRows  = 256
	groupTrees = 8

	vectorBytes = 32
	slotBytes   = 2
)

// The layout of a step.
const (
	stepOffset = 0
	stepShift  = 4
	stepLimit  = 5
	stepFrom   = 6
	stepTo     = 7
	stepBytes  = 8
)

func main() {
	packBits()
	followSplits()
	add("addScalarsAVX2", 1)
	add("addVectorsAVX2", 4)
	Generate()
}

func packBits() {
	TEXT("packBitsAVX2", NOSPLIT, "func(block []uint8, steps []struct{offset uint32; shift, limit int8; from, to uint8}, out *[256]uint16, extend bool)")
	Pragma("noescape")
	states := eachStep(func(Mem) func(state, outside Register) {
		return func(state, outside Register) {
			VPADDB(state, state, state)
			VPSUBB(outside, state, state)
		}
	})
	TESTB(Imm(1), Load(Param("extend"), GP8()))
	JNZ(LabelRef("extend"))
	storeSlots(states, false)
	Label("extend")
	storeSlots(states, true)
}

func followSplits() {
	TEXT("followSplitsAVX2", NOSPLIT, "func(block []uint8, steps []struct{offset uint32; shift, limit int8; from, to uint8}, out *[256]uint16)")
	Pragma("noescape")
	states := eachStep(func(step Mem) func(state, outside Register) {
		from, to := broadcast(step.Offset(stepFrom)), broadcast(step.Offset(stepTo))
		return func(state, outside Register) {
			moves := YMM()
			VPCMPEQB(from, state, moves)
			VPAND(outside, moves, moves)
			VPBLENDVB(moves, to, state, state)
		}
	})
	storeSlots(states, false)
}

func broadcast(from Mem) Register {
	all := YMM()
	VPBROADCASTB(from, all)
	return all
}

// eachStep keeps a byte of state for every row of the block in registers, from zero, and loops over the
// steps. begin emits a step's own set-up and returns what updates a register from its mask of rows outside.
func eachStep(begin func(step Mem) func(state, outside Register)) []Register {
	block := Load(Param("block").Base(), GP64())
	step := Mem{Base: Load(Param("steps").Base(), GP64())}
	left := Load(Param("steps").Len(), GP64())
	states := make([]Register, blockRows/vectorBytes)
	for i := range states {
		states[i] = YMM()
		VPXOR(states[i], states[i], states[i])
	}
	TESTQ(left, left)
	JZ(LabelRef("store"))

	Label("step")
	column := GP64()
	MOVL(step.Offset(stepOffset), column.As32())
	ADDQ(block, column)
	shift, limit := broadcast(step.Offset(stepShift)), broadcast(step.Offset(stepLimit))
	update := begin(step)
	for i, state := range states {
		outside := YMM()
		VPADDB(Mem{Base: column, Disp: i * vectorBytes}, shift, outside)
		VPCMPGTB(limit, outside, outside)
		update(state, outside)
	}
	ADDQ(Imm(stepBytes), step.Base)
	DECQ(left)
	JNZ(LabelRef("step"))
	Label("store")
	return states
}

// storeSlots widens the states to 16 bits, stores them and returns.
func storeSlots(states []Register, extend bool) {
	out, zero := Mem{Base: Load(Param("out"), GP64())}, YMM()
	VPXOR(zero, zero, zero)
	for i, state := range states {
		// Unpacking works within each half of a register, so the middle quarters change places first.
		VPERMQ(Imm(0b11_01_10_00), state, state)
		for j, unpack := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
			at, wide := out.Offset((2*i+j)*vectorBytes), YMM()
			unpack(zero, state, wide)
			if extend {
				old := YMM()
				VMOVDQU(at, old)
				VPSLLW(Imm(8), old, old)
				VPOR(old, wide, wide)
			}
			VMOVDQU(wide, at)
		}
	}
	VZEROUPPER()
	RET()
}

// add uses plain loads, which beat the gather instructions, and interleaves rows to hide the latency of adding.
func add(name string, lanes int) {
	const together = 4
	TEXT(name, NOSPLIT, "func(scores, values []float64, starts *[8]int, in *[8][256]uint16)")
	Pragma("noescape")
	values, starts := Load(Param("values").Base(), GP64()), Load(Param("starts"), GP64())
	tables := make([]Register, groupTrees)
	for tree := range tables {
		tables[tree] = GP64()
		MOVQ(Mem{Base: starts, Disp: 8 * tree}, tables[tree])
		LEAQ(Mem{Base: values, Index: tables[tree], Scale: 8}, tables[tree])
	}
	scores, in := Mem{Base: Load(Param("scores").Base(), GP64())}, Mem{Base: Load(Param("in"), GP64())}
	left := GP64()
	MOVQ(U32(blockRows/together), left)

	newSum, move, plus := XMM, func(from, to Op) { VMOVSD(from, to) }, VADDSD
	if lanes > 1 {
		newSum, move, plus = YMM, func(from, to Op) { VMOVUPD(from, to) }, VADDPD
	}
	Label("rows")
	sums := make([]Register, together)
	for row := range sums {
		sums[row] = newSum()
		move(scores.Offset(8*lanes*row), sums[row])
	}
	for tree, table := range tables {
		// Loads are scarcer than shifts, so one brings the slots of all the rows.
		packed := GP64()
		MOVQ(in.Offset(tree*blockRows*slotBytes), packed)
		for row, sum := range sums {
			slot := packed
			if row > 0 {
				SHRQ(Imm(8*slotBytes), packed)
			}
			if row < together-1 {
				slot = GP64()
				MOVWLZX(packed.As16(), slot.As32())
			}
			if lanes > 1 {
				SHLL(Imm(2), slot.As32())
			}
			plus(Mem{Base: table, Index: slot, Scale: 8}, sum, sum)
		}
	}
	for row, sum := range sums {
		move(sum, scores.Offset(8*lanes*row))
	}
	ADDQ(U32(8*lanes*together), scores.Base)
	ADDQ(Imm(slotBytes*together), in.Base)
	DECQ(left)
	JNZ(LabelRef("rows"))
	VZEROUPPER()
	RET()
}
