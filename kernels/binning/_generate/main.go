// This program writes the AVX2 twins of search in ../binning.go. They walk the tree that newTree lays out.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	nodeBytes = 64
	together  = 8
	// Prediction takes this many values from each column in turn, which the processor does not foresee.
	aheadValues = 256

	// atLeast is the predicate "greater or equal, and false for NaN".
	atLeast = 0x1d
)

func main() {
	for _, valueBytes := range []int{4, 8} {
		for _, binBytes := range []int{1, 2} {
			search(binBytes, valueBytes)
		}
	}
	Generate()
}

// search counts a node's place in words of 8 bytes, the largest scale that an address can have.
func search(binBytes, valueBytes int) {
	const nodeWords = nodeBytes / 8
	TEXT(fmt.Sprintf("search%dFrom%dAVX2", 8*binBytes, 8*valueBytes), NOSPLIT, "func(bins, values, nodes *byte, count, levels, nodeCount int)")
	Pragma("noescape")
	bins, values := Mem{Base: Load(Param("bins"), GP64())}, Mem{Base: Load(Param("values"), GP64())}
	nodes, count, nodeCount := Load(Param("nodes"), GP64()), Load(Param("count"), GP64()), Load(Param("nodeCount"), GP64())
	broadcast, compare := VBROADCASTSS, VCMPPS
	if valueBytes == 8 {
		broadcast, compare = VBROADCASTSD, VCMPPD
	}

	Label("values")
	PREFETCHT1(values.Offset(aheadValues * valueBytes))
	var places [together]GPVirtual
	var copies [together]VecVirtual
	for i := range together {
		places[i], copies[i] = GP64(), YMM()
		XORL(places[i].As32(), places[i].As32())
		broadcast(values.Offset(i*valueBytes), copies[i])
	}
	levels := Load(Param("levels"), GP64())

	Label("level")
	for i, place := range places {
		node, low, high, reached := Mem{Base: nodes, Index: place, Scale: 8}, YMM(), YMM(), GP64()
		compare(Imm(atLeast), node, copies[i], low)
		compare(Imm(atLeast), node.Offset(nodeBytes/2), copies[i], high)
		VPACKSSDW(high, low, low)
		VPMOVMSKB(low, reached.As32())
		POPCNTL(reached.As32(), reached.As32())
		IMUL3Q(U32(nodeBytes/valueBytes+1), place, place)
		// The mask has valueBytes/2 bits for each key.
		LEAQ(Mem{Base: place, Index: reached, Scale: uint8(nodeWords / (valueBytes / 2)), Disp: nodeWords}, place)
	}
	DECQ(levels)
	JNZ(LabelRef("level"))

	for i, place := range places {
		SHRQ(Imm(3), place)
		SUBQ(nodeCount, place)
		if binBytes == 1 {
			MOVB(place.As8(), bins.Offset(i))
		} else {
			MOVW(place.As16(), bins.Offset(2*i))
		}
	}
	ADDQ(U32(together*binBytes), bins.Base)
	ADDQ(U32(together*valueBytes), values.Base)
	SUBQ(Imm(together), count)
	JNZ(LabelRef("values"))
	VZEROUPPER()
	RET()
}
