package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"podium/kernels"
)

// The twins of plain_rows.go. Each takes a positive multiple of eight rows.

func derivatives(name string, of func(score, target VecVirtual) (g, h VecVirtual)) {
	function(name, "func(gs, hs, scores, target *float32, n int)")
	gs, hs, scores, target := word("gs"), word("hs"), word("scores"), word("target")
	repeat(word("n"), lanes, func(i Register) {
		g, h := of(load(at(scores, i)), load(at(target, i)))
		VMOVUPS(g, at(gs, i))
		VMOVUPS(h, at(hs, i))
	})
	finish()
}

func squared() {
	derivatives("squaredAVX2", func(score, target VecVirtual) (g, h VecVirtual) {
		return sub(target, score), load(number(1))
	})
}

func negate(x VecVirtual) VecVirtual { return xor(x, bits(1<<31)) }

func logistic() {
	derivatives("logisticAVX2", func(score, target VecVirtual) (g, h VecVirtual) {
		one := load(number(1))
		p := div(one, add(one, exp(negate(score))))
		return sub(target, p), mul(p, sub(one, p))
	})
}

func logisticValues() {
	function("logisticValuesAVX2", "func(values, scores, target *float32, n int)")
	values, scores, target := word("values"), word("scores"), word("target")
	repeat(word("n"), lanes, func(i Register) {
		one := load(number(1))
		margin := mul(sub(one, mul(load(number(2)), at(target, i))), at(scores, i))
		VMOVUPS(add(most(margin, zero()), log(add(one, exp(negate(abs(margin)))))), at(values, i))
	})
	finish()
}

// eachClass runs body with the class's number in every lane, and a cursor that moves by stride bytes.
func eachClass(classes, start, stride Register, body func(class VecVirtual, cursor Register)) {
	class, cursor := zero(), copyOf(start)
	repeat(classes, 1, func(Register) {
		body(class, cursor)
		VADDPS(number(1), class, class)
		ADDQ(stride, cursor)
	})
}

// softmaxSum is kernels.SoftmaxSum. It shows each class's score and power to visit.
func softmaxSum(classes, scores, stride, i Register, visit func(class, score, power VecVirtual)) (largest, sum VecVirtual) {
	largest, sum = load(at(scores, i)), zero()
	eachClass(classes, scores, stride, func(_ VecVirtual, cursor Register) {
		VMAXPS(largest, load(at(cursor, i)), largest)
	})
	eachClass(classes, scores, stride, func(class VecVirtual, cursor Register) {
		score := load(at(cursor, i))
		power := exp(sub(score, largest))
		VADDPS(power, sum, sum)
		visit(class, score, power)
	})
	return largest, sum
}

func softmax() {
	function("softmaxAVX2", "func(gs, hs, scores, target *float32, n, classes, strideBytes, scoreBytes int, factor float32)")
	gs, hs, scores, target := word("gs"), word("hs"), word("scores"), word("target")
	classes, stride, scoreStride, factor := word("classes"), word("strideBytes"), word("scoreBytes"), spread("factor")
	repeat(word("n"), lanes, func(i Register) {
		powers := copyOf(gs)
		_, sum := softmaxSum(classes, scores, scoreStride, i, func(_, _, power VecVirtual) {
			VMOVUPS(power, at(powers, i))
			ADDQ(stride, powers)
		})
		one, h := load(number(1)), copyOf(hs)
		inverse := div(one, sum)
		eachClass(classes, gs, stride, func(class VecVirtual, g Register) {
			p := mul(inverse, at(g, i))
			VMOVUPS(sub(and(equal(class, at(target, i)), one), p), at(g, i))
			VMOVUPS(mul(mul(p, sub(one, p)), factor), at(h, i))
			ADDQ(stride, h)
		})
	})
	finish()
}

func softmaxValues() {
	function("softmaxValuesAVX2", "func(values, scores, target *float32, n, classes, scoreBytes int)")
	values, scores, target, classes, stride := word("values"), word("scores"), word("target"), word("classes"), word("scoreBytes")
	repeat(word("n"), lanes, func(i Register) {
		own := zero()
		largest, sum := softmaxSum(classes, scores, stride, i, func(class, score, _ VecVirtual) {
			VBLENDVPS(equal(class, at(target, i)), score, own, own)
		})
		VMOVUPS(add(log(sum), sub(largest, own)), at(values, i))
	})
	finish()
}

// sumLosses adds up, by lane, each loss's coarse part and the two halves of its fine one.
// It reports false, and its sums are of no use, if a loss is past the limit.
func sumLosses() {
	function("sumLossesAVX2", "func(digits *[3][8]uint32, values, weights *float32, n int, limit float32) bool")
	values, weights, digits := word("values"), word("weights"), word("digits")
	nothing, largest, sums := zero(), zero(), [3]VecVirtual{zero(), zero(), zero()}
	repeat(word("n"), lanes, func(i Register) {
		rest := most(mul(load(at(values, i)), at(weights, i)), nothing) // which NaN becomes too
		VMAXPS(rest, largest, largest)
		for digit, scale := range []float32{1 << 8, 1 << 16, 1 << 16} {
			rest = mul(rest, number(scale))
			whole := toInt(rest)
			if VPADDD(whole, sums[digit], sums[digit]); digit < 2 {
				rest = sub(rest, toFloat(whole))
			}
		}
	})
	for digit, sum := range sums {
		VMOVDQU(sum, Mem{Base: digits, Disp: digit * vectorBytes})
	}
	past, fits := greater(largest, spread("limit")), GP8()
	VPTEST(past, past)
	SETEQ(fits)
	Store(fits, ReturnIndex(0))
	finish()
}

func weigh() {
	function("weighAVX2", "func(to, from, weights *float32, n int, limit float32, units *[4]uint64)")
	to, from, weights, limit := word("to"), word("from"), word("weights"), spread("limit")
	floor, sum := negate(limit), zero()
	top := uint32(math.Float64bits(kernels.UnitMagic) >> 32)
	magic := load(constant([lanes]uint32{0, top, 0, top, 0, top, 0, top}))
	repeat(word("n"), lanes, func(i Register) {
		value := most(least(mul(load(at(from, i)), at(weights, i)), limit), floor)
		VMOVUPS(value, at(to, i))
		size, upper := abs(value), XMM()
		VEXTRACTF128(U8(1), size, upper)
		for _, half := range []Op{size.AsX(), upper} {
			units := YMM()
			VCVTPS2PD(half, units)
			VADDPD(magic, units, units)
			VPSUBQ(magic, units, units)
			VPADDQ(units, sum, sum)
		}
	})
	VMOVUPS(sum, Mem{Base: word("units")})
	finish()
}

func addSizes() {
	function("addSizesAVX2", "func(sizes, gradients *float32, n int, floor, limit float32)")
	sizes, g, floor, limit := word("sizes"), word("gradients"), spread("floor"), spread("limit")
	repeat(word("n"), lanes, func(i Register) {
		VMOVUPS(least(add(add(floor, at(sizes, i)), abs(load(at(g, i)))), limit), at(sizes, i))
	})
	finish()
}

// rowWeights is MVS's case of kernels.Settings.RowWeight, with a ceiling on the weight.
func rowWeights() {
	function("rowWeightsAVX2", "func(sizes *float32, n int, counter uint32, threshold, ceiling float32)")
	sizes, draw, threshold, ceiling := word("sizes"), draws("counter"), spread("threshold"), spread("ceiling")
	repeat(word("n"), lanes, func(i Register) {
		uniform := mul(toFloat(or(shiftRight(draw(), U8(8)), bits(1))), number(1.0/(1<<24)))
		size := load(at(sizes, i))
		weight := least(most(div(threshold, size), number(1)), ceiling)
		VMOVUPS(and(weight, less(mul(uniform, threshold), size)), at(sizes, i))
	})
	finish()
}

func round() {
	function("roundAVX2", "func(cells *int32, gs, hs *float32, n int, counter uint32, gScale, hScale float32)")
	cells, gs, hs := word("cells"), word("gs"), word("hs")
	draw, gScale, hScale := draws("counter"), spread("gScale"), spread("hScale")
	rounded := func(scaled, chance VecVirtual) VecVirtual {
		const down = 9
		result := add(scaled, mul(toFloat(chance), number(1.0/(1<<16))))
		VROUNDPS(U8(down), result, result)
		result = toInt(result)
		VPERMQ(U8(0b11_01_10_00), result, result) // so that unpacking within halves keeps the rows' order
		return result
	}
	repeat(word("n"), lanes, func(i Register) {
		x := draw()
		g := rounded(mul(gScale, at(gs, i)), shiftRight(x, U8(16)))
		h := rounded(mul(hScale, at(hs, i)), and(x, bits(0xffff)))
		VMOVUPS(binary(VPUNPCKLDQ)(h, g), Mem{Base: cells, Index: i, Scale: 8})
		VMOVUPS(binary(VPUNPCKHDQ)(h, g), Mem{Base: cells, Index: i, Scale: 8, Disp: vectorBytes})
	})
	finish()
}
