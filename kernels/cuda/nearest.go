//go:build cuda

package cuda

// #include "algorithms.h"
import "C"

import (
	"podium/kernels/nearest"
	"podium/kernels/points"
)

var _ nearest.Device = (*Device)(nil)

// searchQueries at a time give every multiprocessor several to select for.
const searchQueries = 1024

type search struct {
	ruler
	reference, queries C.Points
	k                  int
	keys               slot[nearest.Key]
}

// LoadSearch implements nearest.Device.
func (d *Device) LoadSearch(reference, queries *points.Set, k int) nearest.Searcher {
	s := &search{ruler: ruler{session: newSession(d)}, k: k}
	s.reference = new(pointSlots).put(s.queue, reference)
	if s.queries = s.reference; queries != reference {
		s.queries = new(pointSlots).put(s.queue, queries)
	}
	s.loaded()
	return s
}

func (s *search) Find(keys []nearest.Key, first int) error {
	const rowsAtOnce = pairCells / searchQueries
	queries, found := someRows(s.queries, first, len(keys)/s.k), s.keys.reserve(s.queue, len(keys))
	for query := 0; query < int(queries.rows); query += searchQueries {
		for row := 0; row < int(s.reference.rows); row += rowsAtOnce {
			pairs := s.pairs(someRows(queries, query, searchQueries), someRows(s.reference, row, rowsAtOnce), C.SELECT_STEP)
			args := C.Selection{pairs: pairs, keys: past[nearest.Key](found, query*s.k), k: C.int(s.k), first_row: C.int(row)}
			if queries.columns == 0 {
				args.screened = 1
				s.overTiles("screen_dense", C.SCREEN_TILE, &pairs)
			} else {
				s.measure(pairs)
			}
			start(s.queue, &launch{kernel: "keep_nearest", grid: [3]int{int(pairs.from.rows)}, threads: C.PAIR_THREADS}, &args)
		}
	}
	read(s.queue, keys, found)
	return s.wait()
}
