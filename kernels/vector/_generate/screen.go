package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	headerWords = 2
	panelPoints = 2 * lanes
	rowsAtOnce  = 4
)

func round() {
	function("round", "(pairs []uint32, point, origin []float32, factor float32)")
	pairs, point, origin, factor := base("pairs"), base("point"), base("origin"), spread("factor")
	overRagged(length("point"), func(c cursor) {
		v, high := c.load(point), XMM()
		VSUBPS(c.load(origin), v, v)
		VMULPS(factor, v, v)
		VCVTPS2DQ(v, v)
		VEXTRACTI128(Imm(1), v, high)
		VPACKSSDW(high, v.AsX(), high)
		VMOVDQU(high, pairs.Idx(c.i, 2))
	})
	finish()
}

func bounds() {
	function("bounds", "(out []float32, coarse []uint32, words int, rows []int32, panels []uint32)")
	out, words, row := base("out"), Load(Param("words"), GP64()), counter()
	panelsEnd, remainder := GP64(), RDX
	// A row of out has a float for each point of the panels.
	rowBytes := Load(Param("panels").Len(), RAX)
	LEAQ(base("panels").Idx(rowBytes, 4), panelsEnd)
	XORQ(remainder, remainder)
	DIVQ(words)
	SHLQ(Imm(2), rowBytes)

	while("rows", row, length("rows"), rowsAtOnce, func() {
		var points [rowsAtOnce]Mem
		for i := range points {
			place := GP64()
			MOVL(base("rows").Idx(row, 4).Offset(4*i), place.As32())
			IMULQ(words, place)
			LEAQ(base("coarse").Idx(place, 4), place)
			points[i] = Mem{Base: place}
		}
		panel := base("panels")
		Label("panel")
		boundsOfPanel(out, rowBytes, points, panel, words)
		ADDQ(U32(4*panelPoints), out.Base)
		CMPQ(panel.Base, panelsEnd)
		JCS(LabelRef("panel"))
		for range rowsAtOnce - 1 {
			ADDQ(rowBytes, out.Base)
		}
	})
	finish()
}

// boundsOfPanel also moves on to the next panel.
func boundsOfPanel(out Mem, rowBytes Register, points [rowsAtOnce]Mem, panel Mem, words Register) {
	var dots [rowsAtOnce][2]VecVirtual
	for i := range dots {
		dots[i] = [2]VecVirtual{zero(), zero()}
	}
	header, word := Mem{Base: GP64()}, GP64()
	MOVQ(panel.Base, header.Base)
	ADDQ(U32(4*panelPoints*headerWords), panel.Base)
	MOVQ(U32(headerWords), word)
	while("word", word, words, 1, func() {
		halves := [2]VecVirtual{YMM(), YMM()}
		for half, v := range halves {
			VMOVDQU(panel.Offset(half*vectorBytes), v)
		}
		for i, point := range points {
			pair := broadcast(point.Idx(word, 4))
			for half, v := range halves {
				product := YMM()
				VPMADDWD(v, pair, product)
				VPADDD(product, dots[i][half], dots[i][half])
			}
		}
		ADDQ(U32(4*panelPoints), panel.Base)
	})
	to := Mem{Base: GP64()}
	MOVQ(out.Base, to.Base)
	for i, point := range points {
		scale, base := broadcast(point), broadcast(point.Offset(4))
		for half, dot := range dots[i] {
			bound := YMM()
			VCVTDQ2PS(dot, dot)
			VMULPS(header.Offset(half*vectorBytes), dot, dot)
			VMULPS(scale, dot, dot)
			VADDPS(header.Offset((2+half)*vectorBytes), base, bound)
			VSUBPS(dot, bound, bound)
			VMOVUPS(bound, to.Offset(half*vectorBytes))
		}
		ADDQ(rowBytes, to.Base)
	}
}

func firstAtMost() {
	function("firstAtMost", "(values []float32, limit float32) int")
	values, limit, n, place, hits := base("values"), spread("limit"), length("values"), GP64(), GP64()
	overRagged(n, func(c cursor) {
		v := c.load(values)
		VCMPPS(Imm(atMost), limit, v, v)
		if c.mask != nil {
			VANDPS(c.mask, v, v)
		}
		VMOVMSKPS(v, hits.As32())
		MOVQ(c.i, place)
		TESTL(hits.As32(), hits.As32())
		JNZ(LabelRef("found"))
	})
	Store(n, ReturnIndex(0))
	finish()
	Label("found")
	TZCNTL(hits.As32(), hits.As32())
	ADDQ(hits, place)
	Store(place, ReturnIndex(0))
	finish()
}

func leastTwo() {
	numbers := GLOBL("laneNumbers", RODATA|NOPTR)
	for lane := range lanes {
		DATA(4*lane, U32(lane))
	}
	function("leastTwo", "(out []struct{ First, Second float32; Place int32 }, values []float32, width int)")
	out, values, width := base("out"), base("values"), Load(Param("width"), GP64())
	infinity, step := constant(math.Float32bits(float32(math.Inf(1)))), constant(lanes)
	while("rows", counter(), length("out"), 1, func() {
		first, second, place, here := YMM(), YMM(), zero(), YMM()
		VMOVAPS(infinity, first)
		VMOVAPS(infinity, second)
		VMOVDQU(numbers, here)
		admit := func(v VecVirtual) {
			loser := YMM()
			VMAXPS(v, first, loser)
			VMINPS(loser, second, second)
			VMINPS(v, first, first)
		}
		overWhole(width, func(c cursor) {
			v, better := c.load(values), YMM()
			VCMPPS(Imm(below), first, v, better)
			VBLENDVPS(better, here, place, place)
			VPADDD(step, here, here)
			admit(v)
		})
		own := YMM()
		VMOVAPS(first, own)
		for _, partner := range partners {
			other := YMM()
			partner(second, other)
			VMINPS(other, second, second)
			partner(first, other)
			admit(other)
		}
		VCMPPS(Imm(differs), first, own, own)
		VPOR(own, place, place)
		for field, v := range []VecVirtual{first, second, fold(place, VPMINUD)} {
			VMOVSS(v.AsX(), out.Offset(4*field))
		}
		ADDQ(Imm(12), out.Base)
		LEAQ(values.Idx(width, 4), values.Base)
	})
	finish()
}
