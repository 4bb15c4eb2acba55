package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const vectorWords = vectorBytes / 8

func both(a, b Mem) VecVirtual {
	v := YMM()
	VMOVDQU(a, v)
	VPAND(b, v, v)
	return v
}

func and() {
	function("and", "(to, a, b []uint64)")
	to, a, b, i := base("to"), base("a"), base("b"), counter()
	while("words", i, length("to"), vectorWords, func() { VMOVDQU(both(a.Idx(i, 8), b.Idx(i, 8)), to.Idx(i, 8)) })
	finish()
}

// countBoth looks up the count of each half of each byte.
func countBoth() {
	counts := GLOBL("nibbleCounts", RODATA|NOPTR)
	for nibble := range vectorBytes {
		DATA(nibble, U8(bits.OnesCount(uint(nibble%16))))
	}
	function("countBoth", "(a, b []uint64) int")
	a, b, i := base("a"), base("b"), counter()
	table, nibbles, nothing, sums := YMM(), constant(0x0f0f0f0f), zero(), zero()
	VMOVDQU(counts, table)
	while("words", i, length("a"), 2*vectorWords, func() {
		bytes := zero()
		for half := range 2 {
			low, high := both(a.Idx(i, 8).Offset(half*vectorBytes), b.Idx(i, 8).Offset(half*vectorBytes)), YMM()
			VPSRLW(Imm(4), low, high)
			for _, v := range []VecVirtual{low, high} {
				VPAND(nibbles, v, v)
				VPSHUFB(v, table, v)
				VPADDB(v, bytes, bytes)
			}
		}
		VPSADBW(nothing, bytes, bytes)
		VPADDD(bytes, sums, sums)
	})
	count := GP64()
	VMOVD(fold(sums, VPADDD).AsX(), count.As32())
	Store(count, ReturnIndex(0))
	finish()
}
