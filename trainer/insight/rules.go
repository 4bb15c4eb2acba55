package insight

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"podium/kernels/apriori"
	"podium/trainer/features"
	"podium/trainer/table"
)

// RuleSettings say which item sets and rules to keep.
type RuleSettings struct {
	// Support is the least share of the baskets that hold a set, and Confidence the least of a rule.
	Support, Confidence float64
	// MaxLength is the most items in a set, and 0 for any number.
	MaxLength int
	// SetsOnly skips the rules.
	SetsOnly bool
}

// Associations are the frequent item sets of some baskets, and the rules among them.
type Associations struct {
	Baskets int `json:"baskets"`
	// Sets start with the commonest, and Rules with the highest lift.
	Sets  []ItemSet `json:"itemsets"`
	Rules []Rule    `json:"rules"`
}

// An ItemSet is items that many baskets hold together.
type ItemSet struct {
	Items   []string `json:"items"`
	Count   int      `json:"count"`
	Support float64  `json:"support"`
}

// A Rule says that baskets with some items tend to have others.
type Rule struct {
	If         []string `json:"if"`
	Then       []string `json:"then"`
	Count      int      `json:"count"`
	Support    float64  `json:"support"`
	Confidence float64  `json:"confidence"`
	Lift       float64  `json:"lift"`
}

// Check refuses settings that are out of range.
func (s RuleSettings) Check() error {
	switch {
	case !(s.Support > 0 && s.Support <= 1):
		return fmt.Errorf("the support is a share of the baskets, above 0 and at most 1, such as 0.01; not %v", s.Support)
	case !(s.Confidence >= 0 && s.Confidence <= 1):
		return fmt.Errorf("the confidence is a share from 0 to 1, such as 0.5; not %v", s.Confidence)
	case s.MaxLength < 0:
		return fmt.Errorf("a set cannot have at most %d items", s.MaxLength)
	}
	return nil
}

// Associate finds item sets and rules. Their items are in alphabetical order.
func (w *Work) Associate(ctx context.Context, read *table.Baskets, settings RuleSettings) (*Associations, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	if len(read.Codes) > math.MaxInt32 {
		return nil, fmt.Errorf("the baskets hold %d items in all, and the limit is %d", len(read.Codes), math.MaxInt32)
	}
	baskets, names := alphabetical(read)
	found := &Associations{Baskets: len(read.Starts) - 1, Sets: []ItemSet{}, Rules: []Rule{}}
	// 0.07 of 100 baskets is 7, though the product is a little more.
	least := int(math.Ceil(settings.Support * float64(found.Baskets) * (1 - 1e-12)))
	var transfer time.Duration
	start := time.Now()
	sets, err := apriori.Mine(ctx, w.Open(), baskets, apriori.Options{MinCount: least, MaxLength: settings.MaxLength, Transfer: &transfer})
	if err != nil {
		return nil, err
	}
	w.record(start, transfer)
	for _, set := range sets {
		found.Sets = append(found.Sets, ItemSet{features.Pick(names, set.Items), set.Count, float64(set.Count) / float64(found.Baskets)})
	}
	found.Sets = descending(found.Sets, func(set *ItemSet) float64 { return set.Support })
	if settings.SetsOnly {
		return found, nil
	}
	rules, err := apriori.Rules(sets, found.Baskets, settings.Confidence)
	for _, r := range rules {
		found.Rules = append(found.Rules, Rule{features.Pick(names, r.If), features.Pick(names, r.Then), r.Count, r.Support, r.Confidence, r.Lift})
	}
	found.Rules = descending(found.Rules, func(rule *Rule) float64 { return rule.Lift })
	return found, err
}

// alphabetical numbers the items by name, so that the order of the baskets changes nothing.
func alphabetical(read *table.Baskets) (_ *apriori.Baskets, names []string) {
	order, numbers := features.Sequence(len(read.Items)), make([]int32, len(read.Items))
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(read.Items[a], read.Items[b]) })
	for number, code := range order {
		numbers[code] = int32(number)
	}
	baskets := &apriori.Baskets{Starts: make([]int32, len(read.Starts)), Items: features.Pick(numbers, read.Codes)}
	for i, start := range read.Starts {
		baskets.Starts[i] = int32(start)
	}
	return baskets, features.Pick(read.Items, order)
}

// descending is a stable sort that moves each of its large elements only once.
func descending[T any](elements []T, key func(*T) float64) []T {
	type keyed struct {
		key   float64
		place int
	}
	order, sorted := make([]keyed, len(elements)), make([]T, len(elements))
	for place := range order {
		order[place] = keyed{key(&elements[place]), place}
	}
	slices.SortFunc(order, func(a, b keyed) int { return cmp.Or(cmp.Compare(b.key, a.key), a.place-b.place) })
	for i, one := range order {
		sorted[i] = elements[one.place]
	}
	return sorted
}
