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

// SpanRows is fixed, so that sums over spans do not depend on the number of threads.
const SpanRows = 1 << 16

// Spans is For over the rows below n, SpanRows at a time.
func Spans(threads, n int, body func(first, end int)) {
	For(threads, (n+SpanRows-1)/SpanRows, func(i int) { body(i*SpanRows, min((i+1)*SpanRows, n)) })
}
