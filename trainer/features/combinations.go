package features

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"podium/kernels/parallel"
)

// Combinations are chosen before boosting, by boosting in miniature: each step takes the tuple of
// fields whose ordered mean best predicts what the fields alone, and the tuples so far, have left.

const (
	searchedRows     = 1 << 18
	searchedOutputs  = 3
	searchedParts    = 20
	mostCombinations = 30
	// A merit is a squared z-score: one tuple of pure noise in a few thousand reaches this.
	leastMerit = 12
	// rescored tuples are rated again after each choice; the others can only have lost.
	rescored = 16
)

// A tuple is a set of the search's parts, a bit each.
type tuple struct {
	parts uint32
	merit float64
}

type search struct {
	*learner
	fields    []Field
	levels    map[Field]int // of the categories
	keys      [][]uint64    // by part, then row in the goal's order
	residuals [][]float32
	scratch   sync.Pool
}

// combinations returns the tuples of fields that are worth statistics of their own.
func (l *learner) combinations(singles []*grouped) [][]Field {
	var fields []Field
	levels := map[Field]int{}
	for _, g := range singles {
		fields, levels[g.Fields[0]] = append(fields, g.Fields[0]), len(g.Keys)
	}
	fields = append(fields, l.levelled...)
	if l.Params.MaxCtrComplexity < 2 || len(fields) < 2 {
		return nil
	}
	s := l.newSearch(fields)
	s.levels = levels
	seen := map[uint32]bool{}
	var open []tuple
	extend := func(base uint32) {
		for part := range s.fields {
			parts := base | 1<<part
			if !seen[parts] && parts != base && s.allows(parts) {
				seen[parts], open = true, append(open, tuple{parts: parts})
			}
		}
	}
	for part, field := range s.fields {
		extend(1 << part)
		if field.View == wholeDay { // the day by itself has no statistic yet
			open = append(open, tuple{parts: 1 << part})
		}
	}

	var chosen [][]Field
	for stale := len(open); len(open) > 0 && len(chosen) < mostCombinations; {
		fresh := open[len(open)-min(stale, len(open)):]
		parallel.For(l.Threads, len(fresh), func(i int) { fresh[i].merit = s.rate(fresh[i].parts, false) })
		slices.SortFunc(fresh, byMerit)
		best := fresh[len(fresh)-1]
		if best.merit < leastMerit {
			break
		}
		open = open[:len(open)-1]
		slices.SortFunc(open, byMerit)
		s.rate(best.parts, true)
		chosen = append(chosen, s.fieldsOf(best.parts))
		before := len(open)
		extend(best.parts)
		stale = len(open) - before + rescored
	}
	return chosen
}

func byMerit(a, b tuple) int {
	return cmp.Or(cmp.Compare(a.merit, b.merit), cmp.Compare(b.parts, a.parts))
}

// newSearch keeps the fields that say most alone, and takes what they say out of the residuals.
func (l *learner) newSearch(fields []Field) *search {
	order := l.goal.order[:min(len(l.Train), searchedRows)]
	rows := Pick(l.Train, order)
	s := &search{learner: l}
	for output := range min(len(l.goal.outputs), searchedOutputs) {
		residuals := Pick(l.goal.outputs[output], order)
		for i := range residuals {
			residuals[i] -= l.goal.means[output]
		}
		s.residuals = append(s.residuals, residuals)
	}
	s.scratch.New = func() any {
		return &scratch{make([]cell, 4<<bits.Len(uint(len(rows)))), make([]uint64, len(rows)), make([]float32, len(rows))}
	}

	merits := make([]float64, len(fields))
	parallel.For(l.Threads, len(fields), func(i int) {
		merits[i] = s.rateKeys([][]uint64{l.source.groupKeys(fields[i:i+1], rows)}, false)
	})
	for _, i := range largest(merits, searchedParts) {
		s.fields, s.keys = append(s.fields, fields[i]), append(s.keys, l.source.groupKeys(fields[i:i+1], rows))
		if fields[i].View != wholeDay {
			s.rate(1<<(len(s.keys)-1), true)
		}
	}
	return s
}

func (s *search) fieldsOf(parts uint32) []Field {
	var fields []Field
	for ; parts != 0; parts &= parts - 1 {
		fields = append(fields, s.fields[bits.TrailingZeros32(parts)])
	}
	return fields
}

// allows leaves it to the trees to combine ordered or few-valued fields, which they do better.
// A tuple needs a category with many values, or two with several.
func (s *search) allows(parts uint32) bool {
	const several, many = 8, 50
	fields, worth := s.fieldsOf(parts), 0
	for _, field := range fields {
		levels := s.levels[field]
		worth += oneIf(levels > several) + oneIf(levels > many || field.View == wholeDay)*2
	}
	return worth >= 2 && len(fields) <= s.Params.MaxCtrComplexity && (s.Combinable == nil || s.Combinable(columnsOf(fields)))
}

// A cell gathers a group's residuals. Groups are told apart by hash alone: a few collisions only add noise.
type cell struct{ sum, count float32 }

type scratch struct {
	cells   []cell
	keys    []uint64
	guesses []float32
}

func (s *search) rate(parts uint32, take bool) float64 {
	var keys [][]uint64
	for ; parts != 0; parts &= parts - 1 {
		keys = append(keys, s.keys[bits.TrailingZeros32(parts)])
	}
	return s.rateKeys(keys, take)
}

// rateKeys returns how surely the groups' ordered means predict the residuals. With take, it subtracts them.
func (s *search) rateKeys(parts [][]uint64, take bool) (merit float64) {
	const prior = 4
	work := s.scratch.Get().(*scratch)
	defer s.scratch.Put(work)
	keys, shift := work.keys, 65-bits.Len(uint(len(work.cells)))
	copy(keys, parts[0])
	for _, part := range parts[1:] {
		for i, key := range part[:len(keys)] {
			keys[i] += key
		}
	}

	groups := 0
	for _, residuals := range s.residuals {
		clear(work.cells)
		var agreement, spread, size float64
		groups = 0
		for i, residual := range residuals {
			c := &work.cells[keys[i]>>shift]
			guess := c.sum / (c.count + prior)
			groups += oneIf(c.count == 0)
			work.guesses[i], c.sum, c.count = guess, c.sum+residual, c.count+1
			product := float32(guess * residual)
			agreement += float64(product)
			spread += float64(float32(product * product))
			size += float64(float32(guess * guess))
		}
		if agreement <= 0 || spread == 0 || size == 0 {
			continue
		}
		merit += agreement * agreement / spread
		for i := 0; take && i < len(residuals); i++ {
			residuals[i] -= float32(float32(agreement/size) * work.guesses[i])
		}
	}
	worth := s.worth(groups, len(parts))
	return merit * worth * worth
}
