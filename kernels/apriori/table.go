package apriori

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"podium/kernels/memory"
	"podium/kernels/vector"
)

const mostBitsetBytes = 4 << 30

// A table has a bitset of baskets for each frequent item, and then for each bit of the weights.
type table struct {
	items, counts []int32
	weightBits    int
	words         int
	bitsets       []uint64
	// baskets lists the bitsets that each basket is in.
	baskets Baskets
}

func newTable(b *Baskets, o Options) (*table, error) {
	switch {
	case b.Len() > 0 && (b.Starts[0] != 0 || !slices.IsSorted(b.Starts) || int(b.Starts[b.Len()]) != len(b.Items)):
		return nil, errors.New("the baskets' starts do not match their items")
	case o.Weights != nil && len(o.Weights) != b.Len():
		return nil, fmt.Errorf("there are %d weights for %d baskets", len(o.Weights), b.Len())
	case b.Len() == 0 || len(b.Items) == 0:
		return &table{}, nil
	case slices.Min(b.Items) < 0:
		return nil, errors.New("an item's number is negative")
	}
	t := &table{words: vector.Padded((b.Len()+63)/64, vector.BitsetWords)}
	bitsetOf := countItems(b)
	for item, count := range bitsetOf {
		if bitsetOf[item] = -1; int(count) >= max(o.MinCount, 1) {
			bitsetOf[item] = int32(len(t.items))
			t.items, t.counts = append(t.items, int32(item)), append(t.counts, count)
		}
	}
	if o.Weights != nil {
		t.weightBits = bits.Len16(slices.Max(o.Weights))
	}
	words := (len(t.items) + t.weightBits) * t.words
	if 8*words > mostBitsetBytes || len(t.items) > MaxSets {
		return nil, fmt.Errorf("%w frequent items (%d, in %d baskets): raise the support", ErrTooMany, len(t.items), b.Len())
	}
	t.bitsets = memory.Make[uint64](words)
	t.baskets = Baskets{make([]int32, 1, len(b.Starts)), make([]int32, 0, len(b.Items))}
	for basket := range b.Len() {
		for _, item := range b.basket(basket) {
			if bitsetOf[item] >= 0 {
				t.put(basket, bitsetOf[item])
			}
		}
		for bit := range t.weightBits {
			if o.Weights[basket]>>bit&1 != 0 {
				t.put(basket, int32(len(t.items)+bit))
			}
		}
		t.baskets.Starts = append(t.baskets.Starts, int32(len(t.baskets.Items)))
	}
	return t, nil
}

// countItems returns the number of baskets that hold each item.
func countItems(b *Baskets) []int32 {
	counts := make([]int32, int(slices.Max(b.Items))+1)
	lastSeen := make([]int32, len(counts))
	for basket := range b.Len() {
		for _, item := range b.basket(basket) {
			if lastSeen[item] != int32(basket+1) {
				lastSeen[item] = int32(basket + 1)
				counts[item]++
			}
		}
	}
	return counts
}

func (t *table) put(basket int, bitset int32) {
	word, bit := &t.bitsets[int(bitset)*t.words+basket>>6], uint64(1)<<(basket&63)
	if *word&bit == 0 {
		*word |= bit
		t.baskets.Items = append(t.baskets.Items, bitset)
	}
}

func (t *table) bitset(i int32) []uint64 { return t.bitsets[int(i)*t.words:][:t.words] }
