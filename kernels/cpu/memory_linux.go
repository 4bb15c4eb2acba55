package cpu

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// preferHugePages spares scattered reads of rows a page-table walk each. It is only advice.
func preferHugePages(memory []byte) {
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage)
	if pages := (len(memory) - skip) / hugePage; pages > 0 {
		_ = unix.Madvise(memory[skip:skip+pages*hugePage], unix.MADV_HUGEPAGE)
	}
}
