package runner

import (
	"fmt"
	"os"
)

// residentBytes is the memory that the process holds, or 0 where /proc is hidden.
func residentBytes() int64 {
	var size, resident int64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &resident)
	return resident * int64(os.Getpagesize())
}
