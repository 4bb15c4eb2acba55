package apriori

import (
	"context"
	"errors"
	"slices"
)

// A level holds the frequent sets of one length, in order. Its items are numbers of bitsets.
type level struct {
	length int
	items  []int32
	counts []int32
	// without has, for each item of each set, the place in the level before of the set without that item.
	without []int32
	// The sets that extend set i of the level before are those from families[i] up to families[i+1].
	families []int32
	// last has each set's last item.
	last []int32
}

func firstLevel(counts []int32) *level {
	l := &level{length: 1, counts: counts, without: make([]int32, len(counts)), families: []int32{0, int32(len(counts))}}
	for item := range counts {
		l.items = append(l.items, int32(item))
	}
	l.last = slices.Clone(l.items)
	return l
}

func (l *level) set(i int) []int32 { return l.items[i*l.length : (i+1)*l.length : (i+1)*l.length] }

// family returns the last items of the sets that extend set i without its j-th item, and the place of the first.
func (l *level) family(i, j int) ([]int32, int) {
	parent := l.without[i*l.length+j]
	return l.last[l.families[parent]:l.families[parent+1]], int(l.families[parent])
}

// candidates appends the items that extend set i to a set whose shorter subsets are all frequent.
func (l *level) candidates(to []int32, i int) []int32 {
	siblings, first := l.family(i, l.length-1)
	start := len(to)
	to = append(to, siblings[i+1-first:]...)
	for j := 0; j < l.length-1 && len(to) > start; j++ {
		allowed, _ := l.family(i, j)
		at, _ := slices.BinarySearch(allowed, to[start])
		kept := to[:start]
		for _, item := range to[start:] {
			for at < len(allowed) && allowed[at] < item {
				at++
			}
			if at < len(allowed) && allowed[at] == item {
				kept = append(kept, item)
			}
		}
		to = kept
	}
	return to
}

// add appends the extension of set i of the level before.
func (l *level) add(before *level, i int, item, count int32) {
	l.items = append(append(l.items, before.set(i)...), item)
	l.last, l.counts = append(l.last, item), append(l.counts, count)
	for j := range before.length {
		family, first := before.family(i, j)
		at, _ := slices.BinarySearch(family, item)
		l.without = append(l.without, int32(first+at))
	}
	l.without = append(l.without, int32(i))
}

type miner struct {
	ctx      context.Context
	counter  Counter
	minCount int32
	batch    Batch
}

// batchCounts bounds the memory for candidates, and the wait for a cancelled search.
const batchCounts = 1 << 18

// count takes each set of a level with each bitset that extensions appends for it, and reports their counts.
func (m *miner) count(l *level, extensions func(to []int32, set int) []int32, report func(set int, last, counts []int32) error) error {
	for first, b := 0, &m.batch; first < len(l.counts); {
		b.Length, b.Starts, b.Last = l.length, append(b.Starts[:0], 0), b.Last[:0]
		end := first
		for ; end < len(l.counts) && len(b.Last) < batchCounts; end++ {
			b.Last = extensions(b.Last, end)
			b.Starts = append(b.Starts, int32(len(b.Last)))
		}
		b.Prefixes = l.items[first*l.length : end*l.length]
		counts, err := m.counter.Count(b)
		err = errors.Join(err, m.ctx.Err())
		for i := 0; first < end && err == nil; first, i = first+1, i+1 {
			err = report(first, b.Last[b.Starts[i]:b.Starts[i+1]], counts[b.Starts[i]:b.Starts[i+1]])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// extend returns the next level, if there is room for its sets.
func (m *miner) extend(l *level, room int) (*level, error) {
	next := &level{length: l.length + 1, families: make([]int32, 1, len(l.counts)+1)}
	return next, m.count(l, l.candidates, func(set int, items, counts []int32) error {
		for i, count := range counts {
			if count >= m.minCount {
				next.add(l, set, items[i], count)
			}
		}
		if next.families = append(next.families, int32(len(next.counts))); len(next.counts) > room {
			return tooMany("frequent sets", "raise the support, or limit their length")
		}
		return nil
	})
}

// weigh sums the weights of each set's baskets, bit by bit.
func (m *miner) weigh(l *level, t *table) ([]int64, error) {
	weights := make([]int64, len(l.counts))
	if t.weightBits == 0 {
		return weights, nil
	}
	bitsets := make([]int32, t.weightBits)
	for bit := range bitsets {
		bitsets[bit] = int32(len(t.items) + bit)
	}
	return weights, m.count(l, func(to []int32, _ int) []int32 { return append(to, bitsets...) }, func(set int, _, counts []int32) error {
		for bit, count := range counts {
			weights[set] += int64(count) << bit
		}
		return nil
	})
}
