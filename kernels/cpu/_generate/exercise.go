package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"podium/kernels"
)

// The twins of exercise.go.

func saxpy() {
	const unrolled = 4
	function("saxpyAVX2", "func(out, x, y *float32, n int, factor float32)")
	out, x, y, factor := word("out"), word("x"), word("y"), spread("factor")
	repeat(word("n"), unrolled*lanes, func(i Register) {
		for offset := 0; offset < unrolled*vectorBytes; offset += vectorBytes {
			VMOVUPS(add(mul(factor, at(x, i).Offset(offset)), at(y, i).Offset(offset)), at(out, i).Offset(offset))
		}
	})
	finish()
}

func rowProducts() {
	function("rowProductsAVX2", "func(out, matrix, x *float32, n int)")
	out, matrix, x := word("out"), word("matrix"), word("x")
	var parts [kernels.ExerciseWidth / lanes]VecVirtual
	for i := range parts {
		parts[i] = load(Mem{Base: x, Disp: i * vectorBytes})
	}
	repeat(word("n"), 1, func(row Register) {
		sum, half := mul(parts[0], Mem{Base: matrix}), XMM()
		for i := 1; i < len(parts); i++ {
			sum = add(sum, mul(parts[i], Mem{Base: matrix, Disp: i * vectorBytes}))
		}
		VEXTRACTF128(U8(1), sum, half)
		VADDPS(sum.AsX(), half, half)
		VHADDPS(half, half, half)
		VHADDPS(half, half, half)
		VMOVSS(half, at(out, row))
		ADDQ(U32(4*kernels.ExerciseWidth), matrix)
	})
	finish()
}
