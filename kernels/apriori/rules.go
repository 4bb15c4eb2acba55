package apriori

import (
	"cmp"
	"errors"
	"slices"
)

// A Rule says that baskets with some items tend to hold others too.
type Rule struct {
	If, Then []int32
	// Count is the number of baskets with both, and Support their share of all baskets.
	Count   int
	Support float64
	// Confidence is their share of those with If, and Lift its ratio to the share of all with Then.
	Confidence, Lift float64
}

// Rules splits each set in two in every way that gives enough confidence. The sets are those of Mine, in its order.
func Rules(sets []Set, baskets int, minConfidence float64) ([]Rule, error) {
	r := ruleMaker{sets: sets, baskets: float64(baskets), minConfidence: minConfidence}
	for i := 0; i < len(sets) && r.err == nil; i++ {
		r.shift(&sets[i], sets[i].Items, nil, 0)
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.rules, nil
}

type ruleMaker struct {
	sets                   []Set
	baskets, minConfidence float64
	rules                  []Rule
	err                    error
	items                  []int32
}

// shift moves each condition from the first on to the consequence. That never raises the confidence,
// so a rule that falls short ends its branch.
func (r *ruleMaker) shift(whole *Set, conditions, consequence []int32, first int) {
	for i := first; i < len(conditions) && len(conditions) > 1 && r.err == nil; i++ {
		before := r.find(conditions[:i], conditions[i+1:])
		confidence := float64(whole.Count) / float64(before.Count)
		if confidence < r.minConfidence {
			continue
		}
		after := r.find(consequence, conditions[i:i+1])
		lift := confidence / (float64(after.Count) / r.baskets)
		r.rules = append(r.rules, Rule{before.Items, after.Items, whole.Count, float64(whole.Count) / r.baskets, confidence, lift})
		if len(r.rules) > MaxSets {
			r.err = tooMany("rules", "raise the support or the confidence, or limit their length")
		}
		r.shift(whole, before.Items, after.Items, i)
	}
}

// find returns the set with the items of a and then b.
func (r *ruleMaker) find(a, b []int32) Set {
	r.items = append(append(r.items[:0], a...), b...)
	i, found := slices.BinarySearchFunc(r.sets, r.items, func(s Set, items []int32) int {
		if len(s.Items) != len(items) {
			return cmp.Compare(len(s.Items), len(items))
		}
		return slices.Compare(s.Items, items)
	})
	if !found {
		r.err = errors.New("rules need all the frequent sets, in order")
		return Set{}
	}
	return r.sets[i]
}
