package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Where a bin's sums lie in it.
const hessians, gradients = 0, vectorBytes

// binOffset returns where the bin that a parameter names lies in a plane.
func binOffset(name string) Register {
	offset := word(name)
	SHLQ(U8(6), offset)
	return offset
}

// addPlainGains is addGains for one output and no L1, which is the usual case and takes half the instructions.
func addPlainGains() {
	function("addPlainGainsAVX2",
		"func(to *float32, histogram *int32, first, n, bins int, allowed *int32, low int32, l2, minHessian, minGain float32, minRows int32)")
	to, sums, cursor := word("to"), word("histogram"), binOffset("first")
	l2, minHessian, minGain, allowed := spread("l2"), spread("minHessian"), spread("minGain"), Mem{Base: word("allowed")}
	size, counts := binOffset("bins"), GP64()
	LEAQ(Mem{Base: sums, Index: size, Scale: 1, Disp: binSumsBytes}, counts)

	// A bin's inside is its sum less skipped, and its outside is what that leaves of the total.
	sidesOf := func(plane Register, part int) (sides func() (inside, outside VecVirtual), total VecVirtual) {
		skipped := mulInt(spread("low"), Mem{Base: plane, Disp: part})
		total = load(Mem{Base: plane, Index: size, Scale: 1, Disp: part})
		return func() (inside, outside VecVirtual) {
			inside = subInt(load(Mem{Base: plane, Index: cursor, Scale: 1, Disp: part}), skipped)
			return inside, subInt(total, inside)
		}, total
	}
	term := func(g, h VecVirtual) VecVirtual {
		g = toFloat(g)
		return div(mul(g, g), add(h, l2))
	}
	hSides, totalH := sidesOf(sums, hessians)
	gSides, totalG := sidesOf(sums, gradients)
	parent := term(totalG, toFloat(totalH))
	eachBin := func(check func(valid VecVirtual) VecVirtual) {
		repeat(word("n"), 1, func(Register) {
			insideH, outsideH := hSides()
			insideH, outsideH = toFloat(insideH), toFloat(outsideH)
			heavy := and(atLeast(least(insideH, outsideH), minHessian), allowed)
			insideG, outsideG := gSides()
			gain := sub(add(term(insideG, insideH), term(outsideG, outsideH)), parent)
			VMOVUPS(add(and(gain, check(and(greater(gain, minGain), heavy))), Mem{Base: to}), Mem{Base: to})
			ADDQ(U8(vectorBytes), to)
			ADDQ(U8(binSumsBytes), cursor)
		})
		finish()
	}

	counted := label()
	CMPL(Load(Param("minRows"), GP32()), U8(1))
	JG(counted)
	eachBin(func(valid VecVirtual) VecVirtual { return valid })

	Label(string(counted))
	countSides, _ := sidesOf(counts, hessians)
	eachBin(func(valid VecVirtual) VecVirtual {
		inside, outside := countSides()
		VANDNPS(valid, greaterInt(spread("minRows"), binary(VPMINSD)(inside, outside)), valid)
		return valid
	})
}

// addGains is kernels.Rules.Gain, without a monotone constraint, for eight lanes at once.
func addGains(low int) {
	function(fmt.Sprintf("addGains%dAVX2", low),
		"func(to *float32, histogram *int32, first, n, bins, outputs int, allowed *int32, l1, l2, minHessian, minGain float32, minRows int32)")
	to, histogram, outputs, allowed := word("to"), word("histogram"), word("outputs"), word("allowed")
	l1, l2, minHessian, minGain := spread("l1"), spread("l2"), spread("minHessian"), spread("minGain")
	minRows, nothing := Load(Param("minRows"), GP32()), zero()
	totalOffset, planeBytes, cursor := binOffset("bins"), GP64(), binOffset("first")
	LEAQ(Mem{Base: totalOffset, Disp: binSumsBytes}, planeBytes)

	total := func(plane Register, part int) Mem { return Mem{Base: plane, Index: totalOffset, Scale: 1, Disp: part} }
	sides := func(plane Register, part int) (inside, outside VecVirtual) {
		inside = load(Mem{Base: plane, Index: cursor, Scale: 1, Disp: part})
		if low == 1 {
			inside = subInt(inside, Mem{Base: plane, Disp: part})
		}
		return inside, subInt(load(total(plane, part)), inside)
	}
	term := func(g Op, h VecVirtual) VecVirtual {
		size := most(sub(abs(toFloat(g)), l1), nothing)
		return div(mul(size, size), add(h, l2))
	}
	eachOutput := func(body func(plane Register)) (countPlane Register) {
		plane := copyOf(histogram)
		repeat(outputs, 1, func(Register) {
			body(plane)
			ADDQ(planeBytes, plane)
		})
		return plane
	}

	parent := zero()
	eachOutput(func(plane Register) {
		VADDPS(term(total(plane, gradients), toFloat(total(plane, hessians))), parent, parent)
	})
	repeat(word("n"), 1, func(Register) {
		children, insideHessian, outsideHessian := zero(), zero(), zero()
		countPlane := eachOutput(func(plane Register) {
			insideH, outsideH := sides(plane, hessians)
			insideH, outsideH = toFloat(insideH), toFloat(outsideH)
			VADDPS(insideH, insideHessian, insideHessian)
			VADDPS(outsideH, outsideHessian, outsideHessian)
			insideG, outsideG := sides(plane, gradients)
			VADDPS(add(term(insideG, insideH), term(outsideG, outsideH)), children, children)
		})
		gain, uncounted := sub(children, parent), label()
		valid := and(and(greater(gain, minGain), atLeast(least(insideHessian, outsideHessian), minHessian)), Mem{Base: allowed})
		CMPL(minRows, U8(1))
		JLE(uncounted)
		VANDNPS(valid, greaterInt(spread("minRows"), binary(VPMINSD)(sides(countPlane, hessians))), valid)
		Label(string(uncounted))
		VMOVUPS(add(and(gain, valid), Mem{Base: to}), Mem{Base: to})
		ADDQ(U8(vectorBytes), to)
		ADDQ(U8(binSumsBytes), cursor)
	})
	finish()
}

func strike() {
	function("strikeAVX2", "func(sums *float32, counts *int32, n int, ordered *int32, minusLow, fewest, most int32)")
	sums, counts, ordered := word("sums"), word("counts"), load(Mem{Base: word("ordered")})
	inside, fewest, most := mulInt(spread("minusLow"), Mem{Base: counts}), spread("fewest"), spread("most")
	repeat(word("n"), 1, func(Register) {
		VPADDD(Mem{Base: counts}, and(inside, ordered), inside)
		lopsided := or(greaterInt(fewest, inside), greaterInt(inside, most))
		VMOVUPS(binary(VANDNPS)(lopsided, Mem{Base: sums}), Mem{Base: sums})
		ADDQ(U8(vectorBytes), sums)
		ADDQ(U8(vectorBytes), counts)
	})
	finish()
}

func bestBins() {
	function("bestBinsAVX2", "func(sums *float32, first int32, n int, worth, bonus, slope, favourite, merits *float32, bins *int32)")
	sums, worth, bonus := word("sums"), load(Mem{Base: word("worth")}), load(Mem{Base: word("bonus")})
	slope, favourite := load(Mem{Base: word("slope")}), load(Mem{Base: word("favourite")})
	nothing, best, bestBin, bin := zero(), zero(), zero(), spread("first")
	repeat(word("n"), 1, func(Register) {
		gain := load(Mem{Base: sums})
		luck := sub(bonus, mul(slope, abs(sub(toFloat(bin), favourite))))
		merit := and(add(mul(sqrt(gain), worth), luck), greater(gain, nothing))
		// Against a best that is not negative, merits compare as integers, and a better one has a later bin.
		VPMAXSD(and(greaterInt(merit, best), bin), bestBin, bestBin)
		VPMAXSD(merit, best, best)
		VPADDD(bits(1), bin, bin)
		ADDQ(U8(vectorBytes), sums)
	})
	VMOVUPS(best, Mem{Base: word("merits")})
	VMOVUPS(bestBin, Mem{Base: word("bins")})
	finish()
}
