//go:build cuda

package cuda

// #include "algorithms.h"
import "C"

import (
	_ "embed"
	"unsafe"

	"gorgonia.org/cu"

	"podium/kernels/points"
)

//go:embed algorithms.ptx
var algorithmsPTX string

// pairCells bounds the floats in a matrix of pairs, and in a table, where the work can be cut to fit.
const pairCells = 64 << 20

// A session is the queue of one of the algorithms' drivers.
type session struct{ *queue }

func newSession(d *Device) session { return session{newQueue(d, &algorithmsPTX)} }

// loaded waits for the uploads. An error stays with the queue, for the first method that returns one.
func (s session) loaded() { s.do(s.stream.Synchronize) }

func (s session) Close() error { return s.close() }

func (s session) fill(address C.uint64_t, word uint32, n int) {
	s.do(func() error { return cu.MemsetD32Async(cu.DevicePtr(address), uint(word), int64(n), s.stream) })
}

// overRows is a launch with a thread for each of n things.
func overRows(kernel string, n int) *launch {
	return &launch{kernel: kernel, grid: [3]int{ceilDiv(n, C.ROW_THREADS)}, threads: C.ROW_THREADS}
}

// A slot is device memory that is used again and again, and grows to suit.
type slot[T any] struct {
	address C.uint64_t
	room    int
}

func (s *slot[T]) reserve(q *queue, n int) C.uint64_t {
	if n > s.room {
		s.room = max(n, 2*s.room)
		s.address = zeros[T](q, s.room)
	}
	return s.address
}

func (s *slot[T]) put(q *queue, values []T) C.uint64_t {
	write(q, s.reserve(q, len(values)), values)
	return s.address
}

// past returns the address of the n-th value after another.
func past[T any](address C.uint64_t, n int) C.uint64_t {
	return address + C.uint64_t(n)*C.uint64_t(unsafe.Sizeof(*new(T)))
}

// pointSlots hold one set at a time.
type pointSlots struct {
	dense, values, norms slot[float32]
	starts, indices      slot[int32]
}

func (p *pointSlots) put(q *queue, s *points.Set) C.Points {
	return C.Points{
		dense: p.dense.put(q, s.Dense), norms: p.norms.put(q, s.Norms()),
		starts: p.starts.put(q, s.Sparse.Starts), indices: p.indices.put(q, s.Sparse.Indices), values: p.values.put(q, s.Sparse.Values),
		rows: C.int(s.Rows), dims: C.int(s.Dims), columns: C.int(s.Sparse.Columns),
	}
}

// someRows returns at most n rows from the first.
func someRows(p C.Points, first, n int) C.Points {
	p.dense, p.starts, p.norms = past[float32](p.dense, first*int(p.dims)), past[int32](p.starts, first), past[float32](p.norms, first)
	p.rows = C.int(min(n, int(p.rows)-first))
	return p
}

// A ruler works out the squared distances from some rows to others.
type ruler struct {
	session
	squared, table slot[float32]
}

// pairs makes room for a matrix, whose stride is a multiple of something.
func (r *ruler) pairs(from, to C.Points, multiple int) C.Pairs {
	stride := ceilDiv(int(to.rows), multiple) * multiple
	return C.Pairs{from: from, to: to, squared: r.squared.reserve(r.queue, int(from.rows)*stride), stride: C.int64_t(stride)}
}

func (r *ruler) overTiles(kernel string, tile int, p *C.Pairs) {
	start(r.queue, &launch{kernel: kernel, grid: [3]int{ceilDiv(int(p.to.rows), tile), ceilDiv(int(p.from.rows), tile)}, threads: C.PAIR_THREADS}, p)
}

// measure fills a matrix with points.Squared.
func (r *ruler) measure(p C.Pairs) {
	r.overTiles("measure_dense", C.EXACT_TILE, &p)
	columns := int(p.from.columns)
	if columns == 0 {
		return
	}
	each := max(pairCells/(columns*C.LANES), 1) * C.LANES
	for first := 0; first < int(p.from.rows); first += each {
		part := p
		part.from, part.squared = someRows(p.from, first, each), past[float32](p.squared, first*int(p.stride))
		cells := ceilDiv(int(part.from.rows), C.LANES) * C.LANES * columns
		part.table = r.table.reserve(r.queue, cells)
		r.fill(part.table, 0, cells)
		start(r.queue, &launch{kernel: "fill_table", grid: [3]int{int(part.from.rows)}, threads: C.PAIR_THREADS}, &part)
		r.overTiles("add_sparse", C.LANES, &part)
	}
}
