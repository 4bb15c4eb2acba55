package cpu

import (
	"math/bits"
	"unsafe"

	"podium/kernels"
)

const cellBytes = int(unsafe.Sizeof(kernels.Cell{}))

type packedAdder func(histogram *int32, bins *byte, cells *int32, n, lanes, laneBytes int, table *byte, next *int32, nextStep, rowShift int)

// adders holds the routines for each cell width, at half of it.
var adders = [3]struct {
	inPlace    func(histogram *int32, bins *byte, cells, rows *int32, n, lanes, rowShift int)
	pack       func(toBins *byte, toCells *int32, bins *byte, cells, rows *int32, n, groups, rowShift, listBytes int)
	packed     [2]packedAdder // narrow and wide
	exceptions func(histogram *int32, bins, longRows *uint16, cells, rows *int32, n, rowShift int)
	fillUsual  func(cells *int32, laneBytes, lanes int, usual, total *int32)
}{
	{addInPlace1AVX2, pack1AVX2, [2]packedAdder{addPacked8x1AVX2, addPacked16x1AVX2}, addExceptions1AVX2, fillUsual1AVX2},
	{addInPlace2AVX2, pack2AVX2, [2]packedAdder{addPacked8x2AVX2, addPacked16x2AVX2}, addExceptions2AVX2, fillUsual2AVX2},
	{addInPlace4AVX2, pack4AVX2, [2]packedAdder{addPacked8x4AVX2, addPacked16x4AVX2}, addExceptions4AVX2, fillUsual4AVX2},
}

// addRowsInPasses takes a few lanes at a time, whose sums stay in the first-level cache. If that makes several
// passes, it first copies the scattered rows together, so that each reads only a short stream.
func addRowsInPasses(histogram []kernels.Cell, b batch) {
	s, n, routines := b.slab, len(b.rows), &adders[b.width/2]
	bins, wide := firstBin(s.narrow, s.wide, b.firstLane)
	rowShift, laneCells := bits.TrailingZeros(uint(s.stride))+wide, s.laneCells*b.width
	histogram = histogram[b.firstLane*laneCells:]
	if wide == 0 && b.lanes <= panelLanes {
		routines.inPlace(&histogram[0].H, bins, &b.cells[0].H, &b.rows[0], n, b.lanes, rowShift)
		return
	}
	lists, cells := &b.room.bins, b.room.cells[:]
	routines.pack(&lists[0][0], &cells[0].H, bins, &b.cells[0].H, &b.rows[0], n, (b.lanes<<wide+groupBytes-1)/groupBytes, rowShift, len(lists[0]))
	clear(cells[n*b.width : (n+n%2)*b.width]) // an odd row is paired with one that adds nothing

	each := panelLanes
	if s.panels[b.firstLane/panelLanes].bins*b.width > 256 {
		each /= 2 << wide
	}
	passes := (b.lanes + each - 1) / each
	for pass := range passes {
		// The passes take turns to fetch some of the next batch's bins and cells, at an even pace that hides the wait.
		table, shift, turns := bins, rowShift, (passes+1-pass%2)/2
		if pass%2 == 1 {
			table, shift = (*byte)(unsafe.Pointer(&b.cells[0])), bits.TrailingZeros(uint(cellBytes*b.width))
		}
		next, step := &b.rows[0], 0
		if len(b.next) > 0 {
			next, step = &b.next[pass/2*len(b.next)/turns], len(b.next)<<16/turns/((n+1)/2)
		}
		lane := pass * each
		own := &lists[lane<<wide/groupBytes][lane<<wide%groupBytes]
		routines.packed[wide](&histogram[lane*laneCells].H, own, &cells[0].H, n, min(each, b.lanes-lane), laneCells*cellBytes, table, next, step, shift)
	}
}
