// Package nearest finds exact nearest neighbours. Every device gives the rows and distances that sorting
// all of points.Squared would.
package nearest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"podium/kernels"
	"podium/kernels/points"
	"podium/kernels/vector"
)

// MaxK is the most neighbours that a query may ask for.
const MaxK = 1024

// A Result has K neighbours for each query, nearest first. Ties go to the lowest row.
type Result struct {
	K       int
	Rows    []int32
	Squared []float32
	// Transfer is the time that a GPU took to load the input.
	Transfer time.Duration
}

// A Key is a squared distance's bits above a row, so that keys sort as neighbours do.
type Key uint64

// noKey is beyond every neighbour, and short of the infinitely far points that pad a panel.
const noKey Key = 0x7f7fffff_ffffffff

func keyOf(squared float32, row int32) Key { return Key(math.Float32bits(squared))<<32 | Key(row) }

func (k Key) squared() float32 { return math.Float32frombits(uint32(k >> 32)) }

// A Device has its own way to search. Any other kernels.Device means the processor.
type Device interface {
	LoadSearch(reference, queries *points.Set, k int) Searcher
}

// A Searcher holds the reference rows and the queries. One goroutine drives it.
type Searcher interface {
	// Find writes the k least keys, in order, for each of len(keys)/k queries from the first.
	Find(keys []Key, first int) error
	Close() error
}

// batchQueries bounds the memory for keys, and the wait for a cancelled search.
const batchQueries = 1 << 14

// Search finds each query's k nearest reference rows, or all of them if there are fewer.
func Search(ctx context.Context, device kernels.Device, reference, queries *points.Set, k int) (_ *Result, err error) {
	unit := vector.Of(device)
	if err := check(unit, reference, queries, k); err != nil {
		return nil, err
	}
	k = min(k, reference.Rows)
	result := &Result{K: k, Rows: make([]int32, queries.Rows*k), Squared: make([]float32, queries.Rows*k)}
	if len(result.Rows) == 0 {
		return result, nil
	}
	var searcher Searcher
	if own, ok := device.(Device); ok {
		began := time.Now()
		searcher = own.LoadSearch(reference, queries, k)
		result.Transfer = time.Since(began)
	} else {
		searcher = onProcessor(ctx, unit, reference, queries, k)
	}
	defer func() { err = errors.Join(err, searcher.Close()) }()

	keys := make([]Key, min(batchQueries, queries.Rows)*k)
	for first := 0; first < queries.Rows; first += batchQueries {
		keys = keys[:min(batchQueries, queries.Rows-first)*k]
		if err := errors.Join(searcher.Find(keys, first), ctx.Err()); err != nil {
			return nil, err
		}
		for i, key := range keys {
			result.Rows[first*k+i], result.Squared[first*k+i] = int32(key), key.squared()
		}
	}
	return result, nil
}

func check(unit vector.Unit, reference, queries *points.Set, k int) error {
	if k < 1 || k > MaxK {
		return fmt.Errorf("the number of neighbours must be from 1 to %d, not %d", MaxK, k)
	}
	if reference.Dims != queries.Dims || reference.Sparse.Columns != queries.Sparse.Columns {
		return errors.New("the queries do not have the columns of the reference rows")
	}
	_, err := reference.Magnitudes(unit)
	if err == nil && queries != reference {
		_, err = queries.Magnitudes(unit)
	}
	return err
}
