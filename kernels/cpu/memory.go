package cpu

import "unsafe"

const cacheLine = 64

// memory counts a fit's large allocations.
type memory struct{ bytes int64 }

// allocate returns n zero values that start on a cache line. T must hold no pointers.
func allocate[T any](m *memory, n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	m.bytes += int64(size)
	raw := make([]byte, size+2*cacheLine)
	preferHugePages(raw)
	skip := -uintptr(unsafe.Pointer(&raw[0])) % cacheLine
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[skip])), n)
}
