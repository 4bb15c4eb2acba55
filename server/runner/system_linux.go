package runner

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// residentBytes is the memory that the process holds, or 0 where /proc is hidden.
func residentBytes() int64 {
	var size, resident int64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &resident)
	return resident * int64(os.Getpagesize())
}

// countOOMKills returns how many processes the kernel has killed for lack of memory, or 0 where /proc is hidden.
func countOOMKills() (kills int) {
	text, _ := os.ReadFile("/proc/vmstat")
	_, rest, _ := strings.Cut(string(text), "\noom_kill ")
	_, _ = fmt.Sscan(rest, &kills)
	return kills
}

// volunteerForOOMKill asks the kernel to kill this process when memory runs out, rather than a server or its database.
func volunteerForOOMKill() { _ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) }

// wakeWhenOrphaned lets a child that has been stopped by a signal notice that its parent is gone.
func wakeWhenOrphaned() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGCONT} }
