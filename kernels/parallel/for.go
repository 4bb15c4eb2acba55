// Package parallel spreads independent pieces of work over threads.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads returns threads, or the number that the process may use when threads is not positive.
func Threads(threads int) int {
	if threads <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return threads
}

// For calls body(i) for each i below n, on at most Threads(threads) goroutines, and waits.
func For(threads, n int, body func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			body(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(Threads(threads), n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
