package apriori

import (
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"testing"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/synthetic"
)

func draw(n, items int) (b *Baskets, weights []uint16) {
	b = &Baskets{Starts: []int32{0}}
	for i := range n {
		basket := synthetic.Basket(kernels.Stream(kernels.Hash(uint64(i))), items)
		slices.Reverse(basket)
		b.Items = append(append(b.Items, basket...), basket[:len(basket)/3]...)
		b.Starts, weights = append(b.Starts, int32(len(b.Items))), append(weights, uint16(kernels.Hash(7, uint64(i))))
	}
	return b, weights
}

func subset(items []int32, mask int) (in, out []int32) {
	for i, item := range items {
		if mask>>i&1 != 0 {
			in = append(in, item)
		} else {
			out = append(out, item)
		}
	}
	return in, out
}

// enumerate tallies every subset of every basket.
func enumerate(b *Baskets, o Options) (sets []Set) {
	tally := map[[8]int32]Set{}
	for i := range b.Len() {
		items := slices.Compact(slices.Sorted(slices.Values(b.basket(i))))
		for mask := 1; mask < 1<<len(items); mask++ {
			if o.MaxLength == 0 || bits.OnesCount(uint(mask)) <= o.MaxLength {
				in, _ := subset(items, mask)
				key := [8]int32{int32(len(in))}
				copy(key[1:], in)
				tally[key] = Set{in, tally[key].Count + 1, tally[key].Weight + int64(o.Weights[i])}
			}
		}
	}
	for _, set := range tally {
		if set.Count >= o.MinCount {
			sets = append(sets, set)
		}
	}
	slices.SortFunc(sets, func(a, b Set) int { return 2*(len(a.Items)-len(b.Items)) + slices.Compare(a.Items, b.Items) })
	return sets
}

func TestMineEqualsEnumeration(t *testing.T) {
	for _, c := range []struct{ baskets, items, minCount, maxLength int }{{1, 7, 1, 0}, {513, 7, 3, 0}, {40, 7, 41, 0}, {700, 30, 20, 1}, {1100, 60, 4, 3}} {
		b, weights := draw(c.baskets, c.items)
		o := Options{MinCount: c.minCount, MaxLength: c.maxLength, Weights: weights}
		got, err := Mine(t.Context(), cpu.New(3), b, o)
		if want := enumerate(b, o); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %d sets (%v), want %d", c, len(got), err, len(want))
		}
	}
}

func TestRulesAreEverySplitWithEnoughConfidence(t *testing.T) {
	b, _ := draw(400, 12)
	sets, _ := Mine(t.Context(), cpu.New(1), b, Options{MinCount: 8})
	counts := map[string]float64{}
	for _, set := range sets {
		counts[fmt.Sprint(set.Items)] = float64(set.Count)
	}
	var got, want []string
	for _, set := range sets {
		for mask := 1; mask < 1<<len(set.Items)-1; mask++ {
			in, out := subset(set.Items, mask)
			if confidence := float64(set.Count) / counts[fmt.Sprint(in)]; confidence >= 0.2 {
				want = append(want, fmt.Sprint(Rule{in, out, set.Count, float64(set.Count) / 400, confidence, confidence / (counts[fmt.Sprint(out)] / 400)}))
			}
		}
	}
	rules, err := Rules(sets, 400, 0.2)
	for _, rule := range rules {
		got = append(got, fmt.Sprint(rule))
	}
	slices.Sort(got)
	slices.Sort(want)
	if err != nil || len(want) < 100 || !slices.Equal(got, want) {
		t.Errorf("got %d rules (%v), want %d", len(got), err, len(want))
	}
	if _, err := Rules(sets[1:], 400, 0.2); err == nil {
		t.Error("made rules without one of the sets")
	}
}

func TestAnExplosionIsRefused(t *testing.T) {
	b := &Baskets{Starts: []int32{0, 2100}}
	for item := range int32(2100) {
		b.Items = append(b.Items, item)
	}
	if _, err := Mine(t.Context(), cpu.New(1), b, Options{MinCount: 1}); !errors.Is(err, ErrTooMany) {
		t.Errorf("got %v", err)
	}
}
