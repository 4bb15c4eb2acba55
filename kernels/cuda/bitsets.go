//go:build cuda

package cuda

// #include "algorithms.h"
import "C"

import "podium/kernels/apriori"

var _ apriori.Device = (*Device)(nil)

type counter struct {
	session
	bitsets                        C.uint64_t
	words                          int
	prefixes, starts, last, counts slot[int32]
}

// LoadBitsets implements apriori.Device.
func (d *Device) LoadBitsets(bitsets []uint64, words int) apriori.Counter {
	c := &counter{session: newSession(d), words: words}
	c.bitsets = clone(c.queue, bitsets)
	c.loaded()
	return c
}

func (c *counter) Count(b *apriori.Batch) ([]int32, error) {
	q, counts := c.queue, make([]int32, len(b.Last))
	if len(counts) > 0 {
		args := C.Counting{
			bitsets: c.bitsets, words: C.int(c.words), length: C.int(b.Length), prefix_count: C.int(len(b.Starts) - 1), last_count: C.int(len(b.Last)),
			prefixes: c.prefixes.put(q, b.Prefixes), starts: c.starts.put(q, b.Starts), last: c.last.put(q, b.Last), counts: c.counts.reserve(q, len(counts)),
		}
		start(q, overRows("count_bits", len(counts)*C.LANES), &args)
		read(q, counts, args.counts)
	}
	return counts, c.wait()
}
