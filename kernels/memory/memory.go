// Package memory allocates large arrays of numbers.
package memory

import "unsafe"

const (
	cacheLine = 64
	// Below this size the advice would cost more than it saves.
	smallestHuge = 64 << 10
)

// Make returns n zero values that start on a cache line, on huge pages if there are many. That spares
// filling them a fault every 4 KiB, and scattered reads a walk of the page table. T must hold no pointers.
func Make[T any](n int) []T {
	raw := make([]byte, n*int(unsafe.Sizeof(*new(T)))+2*cacheLine)
	if len(raw) >= smallestHuge {
		preferHugePages(raw)
	}
	skip := -uintptr(unsafe.Pointer(&raw[0])) % cacheLine
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[skip])), n)
}
