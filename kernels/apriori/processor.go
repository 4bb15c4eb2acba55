package apriori

import (
	"math/bits"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/kernels/vector"
)

// A processor intersects each prefix once. If few baskets are left it reads those, and otherwise more bitsets.
type processor struct {
	*table
	unit vector.Unit
	team *parallel.Team
	// Each member of the team has room for a prefix's bitset, and a tally for each bitset.
	prefixes [][]uint64
	tallies  [][]int32
	// basketWords of a bitset take as long to count as a basket does.
	basketWords int
}

// Fewer words than these, in all the bitsets, are not worth another thread.
const sharedWords = 1 << 10

func onProcessor(unit vector.Unit, t *table) *processor {
	p := &processor{table: t, unit: unit, team: parallel.NewTeam(min(unit.Threads, len(t.bitsets)/sharedWords+1))}
	p.basketWords = 40 + 3*len(t.baskets.Items)/t.baskets.Len()
	for range p.team.Size() {
		p.prefixes = append(p.prefixes, memory.Make[uint64](t.words))
		p.tallies = append(p.tallies, memory.Make[int32](len(t.items)+t.weightBits))
	}
	return p
}

func (p *processor) Close() error {
	p.team.Close()
	return nil
}

func (p *processor) Count(b *Batch) ([]int32, error) {
	counts := make([]int32, len(b.Last))
	p.team.For(len(b.Starts)-1, func(member, i int) {
		last, counts := b.Last[b.Starts[i]:b.Starts[i+1]], counts[b.Starts[i]:]
		if len(last) == 0 {
			return
		}
		prefix := p.bitset(b.Prefixes[i*b.Length])
		for _, bitset := range b.Prefixes[i*b.Length+1 : (i+1)*b.Length] {
			p.unit.And(p.prefixes[member], prefix, p.bitset(bitset))
			prefix = p.prefixes[member]
		}
		// Finding the baskets costs about as much as a few bitsets do.
		if saved := len(last) - 4; saved > 0 && p.unit.CountBoth(prefix, prefix)*p.basketWords < saved*p.words {
			p.tally(counts, p.tallies[member], prefix, last)
			return
		}
		for j, bitset := range last {
			counts[j] = int32(p.unit.CountBoth(prefix, p.bitset(bitset)))
		}
	})
	return counts, nil
}

// tally counts by reading the baskets that hold a prefix. The tallies of other bitsets are left to run on.
func (p *processor) tally(counts, tallies []int32, prefix []uint64, last []int32) {
	for _, bitset := range last {
		tallies[bitset] = 0
	}
	for i, word := range prefix {
		for ; word != 0; word &= word - 1 {
			for _, bitset := range p.baskets.basket(64*i + bits.TrailingZeros64(word)) {
				tallies[bitset]++
			}
		}
	}
	for j, bitset := range last {
		counts[j] = tallies[bitset]
	}
}
