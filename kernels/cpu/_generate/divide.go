package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The twins of listRows, route and partition. The table orders lists the bits that each byte has set.

func orderOf(orders, mask Register) VecVirtual {
	return unary(VPMOVZXBD)(Mem{Base: orders, Index: mask, Scale: 8})
}

// splitTest returns a function that sets all bits of the 16-bit bins that lie inside a split.
func splitTest() func(bins VecVirtual) VecVirtual {
	low, span := unary(VPBROADCASTW)(parameter("low")), unary(VPBROADCASTW)(parameter("span"))
	return func(bins VecVirtual) VecVirtual {
		above := binary(VPSUBW)(bins, low)
		return binary(VPCMPEQW)(binary(VPMINUW)(above, span), above)
	}
}

func listRows() {
	function("listRowsAVX2", "func(rows *int32, weights *float32, n int, first, invert int32, orders *[256][8]uint8) int")
	rows, weights, orders, listed := word("rows"), word("weights"), word("orders"), GP64()
	first, invert, nothing := spread("first"), spread("invert"), zero()
	XORQ(listed, listed)
	repeat(word("n"), lanes, func(i Register) {
		mask := GP64()
		VMOVMSKPS(xor(less(nothing, at(weights, i)), invert), mask.As32())
		VMOVDQU(addInt(orderOf(orders, mask), first), at(rows, listed))
		VPADDD(bits(lanes), first, first)
		POPCNTQ(mask, mask)
		ADDQ(mask, listed)
	})
	Store(listed, ReturnIndex(0))
	finish()
}

func route(binBytes int) {
	function(fmt.Sprintf("route%dAVX2", 8*binBytes), "func(paths *uint16, bins *byte, n int, low, span uint16)")
	paths, bins, holds := word("paths"), word("bins"), splitTest()
	read, addWords := map[int]func(Op) VecVirtual{1: unary(VPMOVZXBW), 2: load}[binBytes], binary(VPADDW)
	repeat(word("n"), 2*lanes, func(i Register) {
		path := Mem{Base: paths, Index: i, Scale: 2}
		side := addWords(holds(read(Mem{Base: bins, Index: i, Scale: uint8(binBytes)})), bits(1<<16|1))
		VMOVDQU(addWords(addWords(side, path), path), path)
	})
	finish()
}

// partition writes each row to both sides and advances only one, so it has no branch to mispredict.
// It fetches bins one by one, since many processors are slow to gather.
func partition(binBytes int) {
	function(fmt.Sprintf("partition%dAVX2", 8*binBytes), "func(rows, scratch *int32, n int, bins *byte, low, span uint16, orders *[256][8]uint8) int")
	rows, scratch, n, bins, orders := word("rows"), word("scratch"), word("n"), word("bins"), word("orders")
	low, span, inside, i, whole := word("low"), word("span"), GP64(), GP64(), copyOf(n)
	holds := splitTest()
	XORQ(inside, inside)
	XORQ(i, i)
	ANDQ(I8(-lanes), whole)
	binOf := func(offset int) (row GPVirtual, bin Mem) {
		row = GP64()
		MOVL(at(rows, i).Offset(4*offset), row.As32())
		return row, Mem{Base: bins, Index: row, Scale: uint8(binBytes)}
	}
	places := func() (insides, outsides Mem) {
		outside := copyOf(i)
		SUBQ(inside, outside)
		return at(rows, inside), at(scratch, outside)
	}

	while(i, whole, lanes, func() {
		values, mask := zero(), GP64()
		for lane := range lanes {
			if _, bin := binOf(lane); binBytes == 1 {
				VPINSRB(U8(2*lane), bin, values.AsX(), values.AsX())
			} else {
				VPINSRW(U8(lane), bin, values.AsX(), values.AsX())
			}
		}
		VPMOVMSKB(binary(VPACKSSWB)(holds(values), zero()).AsX(), mask.As32())

		eight := load(at(rows, i))
		insides, outsides := places()
		for _, side := range []Mem{outsides, insides} {
			XORL(U32(255), mask.As32())
			VMOVDQU(binary(VPERMD)(orderOf(orders, mask), eight), side)
		}
		POPCNTL(mask.As32(), mask.As32())
		ADDQ(mask, inside)
	})
	while(i, n, 1, func() {
		row, place := binOf(0)
		bin := loadBin(place, binBytes)
		insides, outsides := places()
		MOVL(row.As32(), insides)
		MOVL(row.As32(), outsides)
		SUBQ(low, bin)
		CMPQ(span, bin)
		SBBQ(I8(-1), inside)
	})
	Store(inside, ReturnIndex(0))
	finish()
}
