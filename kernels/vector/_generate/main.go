// This program writes the AVX2 twins of the plain loops in the folder above.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 8
	vectorBytes = 32

	// Predicates of VCMPPS.
	differs = 0x04
	below   = 0x11
	atMost  = 0x12
)

// masks has a vector of ones before a vector of zeros.
var masks Mem

func main() {
	masks = GLOBL("masks", RODATA|NOPTR)
	for i := range 2 * lanes {
		DATA(4*i, U32(math.MaxUint32*(1-i/lanes)))
	}
	squared()
	squaredToPanels()
	squaredToBox()
	addScaled()
	dots()
	finishSparse()
	capAt()
	largest()
	round()
	bounds()
	firstAtMost()
	leastTwo()
	pull()
	roots()
	and()
	countBoth()
	Generate()
}

func function(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, "func"+signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

func base(slice string) Mem { return Mem{Base: Load(Param(slice).Base(), GP64())} }

func length(slice string) Register { return Load(Param(slice).Len(), GP64()) }

func zero() VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func counter() GPVirtual {
	i := GP64()
	XORL(i.As32(), i.As32())
	return i
}

// spread fills a vector with a float parameter.
func spread(name string) VecVirtual {
	address, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return broadcast(address.Addr)
}

func broadcast(from Op) VecVirtual {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

func constant(bits uint32) VecVirtual {
	word, v := GP32(), YMM()
	MOVL(U32(bits), word)
	VMOVD(word, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

// while repeats body, and adds a step to i, while i is below end.
func while(label string, i, end Register, step int, body func()) {
	CMPQ(i, end)
	JGE(LabelRef(label + "_done"))
	Label(label)
	body()
	ADDQ(U32(step), i)
	CMPQ(i, end)
	JLT(LabelRef(label))
	Label(label + "_done")
}

// A cursor is a place in several arrays of floats. At their ragged end it has a mask.
type cursor struct {
	i    Register
	mask VecVirtual
}

func (c cursor) load(array Mem) VecVirtual {
	v := YMM()
	if c.mask == nil {
		VMOVUPS(array.Idx(c.i, 4), v)
	} else {
		VMASKMOVPS(array.Idx(c.i, 4), c.mask, v)
	}
	return v
}

// overWhole runs body on each vector of n floats, n being a multiple of the lanes.
func overWhole(n Register, body func(cursor)) Register {
	i := counter()
	while("whole", i, n, lanes, func() { body(cursor{i: i}) })
	return i
}

// overRagged is overWhole for any n.
func overRagged(n Register, body func(cursor)) {
	whole, table, mask := GP64(), GP64(), YMM()
	MOVQ(n, whole)
	ANDQ(I8(-lanes), whole)
	i := overWhole(whole, body)
	SUBQ(n, whole)
	JZ(LabelRef("ragged_done"))
	LEAQ(masks, table)
	VMOVUPS(Mem{Base: table, Index: whole, Scale: 4, Disp: vectorBytes}, mask)
	body(cursor{i, mask})
	Label("ragged_done")
}

// partners each pair a vector's lanes off, in the order of total.
var partners = []func(from, to VecVirtual){
	func(from, to VecVirtual) { VPERM2F128(Imm(1), from, from, to) },
	func(from, to VecVirtual) { VPERMILPS(Imm(0x4e), from, to) },
	func(from, to VecVirtual) { VPERMILPS(Imm(0xb1), from, to) },
}

// fold leaves in each lane of v the combination of them all.
func fold(v VecVirtual, combine func(...Op)) VecVirtual {
	for _, partner := range partners {
		other := YMM()
		partner(v, other)
		combine(other, v, v)
	}
	return v
}

func returnFloat(v VecVirtual) {
	VZEROUPPER()
	Store(v.AsX(), ReturnIndex(0))
	RET()
}
