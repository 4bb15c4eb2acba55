// Package apriori finds the sets of items that many baskets hold, and the rules among them.
package apriori

import (
	"context"
	"errors"
	"fmt"
	"time"

	"podium/kernels"
	"podium/kernels/vector"
)

// MaxSets is the most frequent sets, and the most rules, that are returned.
const MaxSets = 2_000_000

// ErrTooMany marks a search that was given up for its size.
var ErrTooMany = errors.New("too many")

// Baskets holds basket i's items at Starts[i] up to Starts[i+1]. Items are numbers from 0, in any order,
// and a repeat counts once.
type Baskets struct {
	Starts []int32
	Items  []int32
}

// Len returns the number of baskets.
func (b *Baskets) Len() int { return max(len(b.Starts)-1, 0) }

func (b *Baskets) basket(i int) []int32 { return b.Items[b.Starts[i]:b.Starts[i+1]] }

// Options say which sets to find.
type Options struct {
	// MinCount is the fewest baskets that must hold a set, at least 1.
	MinCount int
	// MaxLength is the most items in a set. 0 means any number.
	MaxLength int
	// Weights, if any, has one for each basket.
	Weights []uint16
	// Transfer, if set, receives the time that a GPU took to load the input.
	Transfer *time.Duration
}

// A Set is some items in ascending order, with the number and the weight of the baskets that hold them all.
type Set struct {
	Items  []int32
	Count  int
	Weight int64
}

// A Device has its own way to count. Any other kernels.Device means the processor.
type Device interface {
	// LoadBitsets takes bitsets of some words each, one after another.
	LoadBitsets(bitsets []uint64, words int) Counter
}

// A Counter holds bitsets. One goroutine drives it.
type Counter interface {
	// Count returns, for each of a batch's Last, how many bits it shares with all those of its prefix.
	Count(batch *Batch) ([]int32, error)
	Close() error
}

// A Batch numbers the bitsets to intersect. Prefix i goes with each of Last from Starts[i] up to Starts[i+1].
type Batch struct {
	// Prefixes has Length bitsets for each prefix.
	Prefixes []int32
	Length   int
	Starts   []int32
	Last     []int32
}

// Mine returns the frequent sets, by length and then by items.
func Mine(ctx context.Context, device kernels.Device, baskets *Baskets, o Options) (_ []Set, err error) {
	t, err := newTable(baskets, o)
	if err != nil || len(t.items) == 0 {
		return nil, err
	}
	m := &miner{ctx: ctx, minCount: int32(max(o.MinCount, 1))}
	if own, ok := device.(Device); ok {
		began := time.Now()
		m.counter = own.LoadBitsets(t.bitsets, t.words)
		if o.Transfer != nil {
			*o.Transfer = time.Since(began)
		}
	} else {
		m.counter = onProcessor(vector.Of(device), t)
	}
	defer func() { err = errors.Join(err, m.counter.Close()) }()

	var levels []*level
	found := 0
	for l := firstLevel(t.counts); len(l.counts) > 0; {
		levels, found = append(levels, l), found+len(l.counts)
		if l.length == o.MaxLength {
			break
		}
		if l, err = m.extend(l, MaxSets-found); err != nil {
			return nil, err
		}
	}
	sets := make([]Set, 0, found)
	for _, l := range levels {
		weights, err := m.weigh(l, t)
		if err != nil {
			return nil, err
		}
		for i, bitset := range l.items {
			l.items[i] = t.items[bitset]
		}
		for i, count := range l.counts {
			sets = append(sets, Set{l.set(i), int(count), weights[i]})
		}
	}
	return sets, nil
}

func tooMany(what, remedy string) error {
	return fmt.Errorf("%w %s (over %d): %s", ErrTooMany, what, MaxSets, remedy)
}
