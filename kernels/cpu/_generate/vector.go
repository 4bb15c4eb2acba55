package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"podium/kernels"
)

// These helpers let a routine read like its Go twin: operands come in the usual order, and each
// result is a new register. Only the second operand may be memory.

const (
	lanes       = 8
	vectorBytes = 32
)

func binary(instruction func(...Op)) func(a, b Op) VecVirtual {
	return func(a, b Op) VecVirtual {
		result := YMM()
		instruction(b, a, result)
		return result
	}
}

func compare(predicate uint8) func(a, b Op) VecVirtual {
	return binary(func(ops ...Op) { VCMPPS(U8(predicate), ops[0], ops[1], ops[2]) })
}

var (
	add, sub, mul, div  = binary(VADDPS), binary(VSUBPS), binary(VMULPS), binary(VDIVPS)
	least, most         = binary(VMINPS), binary(VMAXPS)
	addInt, subInt      = binary(VPADDD), binary(VPSUBD)
	mulInt              = binary(VPMULLD)
	and, or, xor        = binary(VANDPS), binary(VORPS), binary(VXORPS)
	equal, less         = compare(0x00), compare(0x11)
	atLeast, greater    = compare(0x1d), compare(0x1e)
	greaterInt          = binary(func(ops ...Op) { VPCMPGTD(ops[0], ops[1], ops[2]) })
	shiftLeft           = binary(VPSLLD)
	shiftRight          = binary(VPSRLD)
	shiftRightKeepsSign = binary(VPSRAD)
)

func unary(instruction func(...Op)) func(a Op) VecVirtual {
	return func(a Op) VecVirtual {
		result := YMM()
		instruction(a, result)
		return result
	}
}

var (
	load, toFloat = unary(VMOVUPS), unary(VCVTDQ2PS)
	toInt, sqrt   = unary(VCVTTPS2DQ), unary(VSQRTPS)
)

func zero() VecVirtual {
	result := YMM()
	VXORPS(result, result, result)
	return result
}

func abs(a Op) VecVirtual { return and(a, bits(math.MaxInt32)) }

var constants = map[[lanes]uint32]Mem{}

func constant(values [lanes]uint32) Mem {
	if _, ok := constants[values]; !ok {
		constants[values] = GLOBL(fmt.Sprintf("constant%d", len(constants)), RODATA|NOPTR)
		for i := 0; i < lanes; i += 2 {
			DATA(4*i, U64(uint64(values[i+1])<<32|uint64(values[i])))
		}
	}
	return constants[values]
}

func bits(x uint32) Mem    { return constant([lanes]uint32{x, x, x, x, x, x, x, x}) }
func number(x float32) Mem { return bits(math.Float32bits(x)) }

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

func word(name string) Register { return Load(Param(name), GP64()) }

// parameter returns where a parameter lies in memory.
func parameter(name string) Mem {
	component, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return component.Addr
}

// spread returns a 32-bit parameter in every lane.
func spread(name string) VecVirtual { return unary(VBROADCASTSS)(parameter(name)) }

var labels int

func label() LabelRef {
	labels++
	return LabelRef(fmt.Sprintf("l%d", labels))
}

// repeat runs body for i = 0, step, ... while i is below n, and at least once.
func repeat(n Op, step uint8, body func(i Register)) {
	i, top := GP64(), label()
	XORQ(i, i)
	Label(string(top))
	body(i)
	ADDQ(U8(step), i)
	CMPQ(i, n)
	JL(top)
}

// while runs body as long as i is below n, and adds step to i each time.
func while(i Register, n Op, step uint8, body func()) {
	top, test := label(), label()
	JMP(test)
	Label(string(top))
	body()
	ADDQ(U8(step), i)
	Label(string(test))
	CMPQ(i, n)
	JL(top)
}

func at(base, i Register) Mem { return Mem{Base: base, Index: i, Scale: 4} }

func copyOf(r Op) Register {
	result := GP64()
	MOVQ(r, result)
	return result
}

// exp is kernels.Exp32.
func exp(x VecVirtual) VecVirtual {
	x = most(least(x, number(kernels.Exp32Limit)), number(-kernels.Exp32Limit))
	shifted := add(mul(x, number(math.Log2E)), number(kernels.Exp32Magic))
	n := sub(shifted, number(kernels.Exp32Magic))
	r := sub(sub(x, mul(n, number(kernels.Exp32High))), mul(n, number(kernels.Exp32Low)))
	return addInt(polynomial(r, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1), shiftLeft(shifted, U8(23)))
}

// log is kernels.Log32.
func log(x VecVirtual) VecVirtual {
	const halfRoot2 = 0x3f3504f3
	offset := subInt(x, bits(halfRoot2))
	m := addInt(and(offset, bits(0x7fffff)), bits(halfRoot2))
	s := div(sub(m, number(1)), add(m, number(1)))
	sum := polynomial(mul(s, s), 2.0/7, 2.0/5, 2.0/3, 2)
	return add(mul(sum, s), mul(toFloat(shiftRightKeepsSign(offset, U8(23))), number(math.Ln2)))
}

func polynomial(x VecVirtual, terms ...float32) VecVirtual {
	sum := add(mul(x, number(terms[0])), number(terms[1]))
	for _, term := range terms[2:] {
		sum = add(mul(sum, x), number(term))
	}
	return sum
}

// draws returns a function that yields kernels.Stream.Draw for eight more rows in each pass of a
// loop. The parameter holds the stream plus the first row's stride.
func draws(name string) func() VecVirtual {
	var strides [lanes + 1]uint32
	for i := range strides {
		strides[i] = uint32(i) * kernels.DrawStride
	}
	counters := addInt(spread(name), constant([lanes]uint32(strides[:])))
	return func() VecVirtual {
		x := mulInt(xor(counters, shiftRight(counters, U8(16))), bits(kernels.DrawMix1))
		x = mulInt(xor(x, shiftRight(x, U8(15))), bits(kernels.DrawMix2))
		VPADDD(bits(strides[lanes]), counters, counters)
		return xor(x, shiftRight(x, U8(16)))
	}
}
