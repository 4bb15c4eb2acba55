package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// preferHugePages marks every huge page that the memory touches. It is only advice, so the
// neighbours on those pages come to no harm, and neither does a refusal.
func preferHugePages(memory []byte) {
	start := uintptr(unsafe.Pointer(&memory[0]))
	first, end := start&^(hugePage-1), (start+uintptr(len(memory))+hugePage-1)&^(hugePage-1)
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, first, end-first, unix.MADV_HUGEPAGE)
}
