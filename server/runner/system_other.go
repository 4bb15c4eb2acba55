//go:build !linux

package runner

import (
	"runtime/metrics"
	"syscall"
)

// residentBytes is the memory that Go holds for the process.
func residentBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

func countOOMKills() int { return 0 }

func volunteerForOOMKill() {}

func wakeWhenOrphaned() *syscall.SysProcAttr { return nil }
