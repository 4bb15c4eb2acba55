package setup

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"podium/kernels"
	"podium/store"
	"podium/trainer/group"
	"podium/trainer/table"
)

const (
	// driftSample is the most rows of each table that numbers are compared on. It leaves an error of about 0.02.
	driftSample = 5000
	// Rarer categories are pooled, since each would differ by chance.
	comparedCategories = 30
	shownUnseen        = 5
)

// compareColumns measures how far test's values lie from train's.
func compareColumns(train, test *table.Column) *store.ColumnInTest {
	compared := &store.ColumnInTest{Profile: table.Profile(test)}
	switch {
	case train.Codes == nil:
		compared.Drift = largestGap(sortedSample(train), sortedSample(test))
	case train.Kind == table.Categorical:
		compareCategories(train, test, compared)
	}
	return compared
}

// sortedSample has missing values first.
func sortedSample(c *table.Column) []float64 {
	values := make([]float64, min(c.Len(), driftSample))
	for i := range values {
		// One row at random from each stretch, so that no period in the file's order can fool it.
		first, end := i*c.Len()/len(values), (i+1)*c.Len()/len(values)
		values[i] = c.Number(first + int(kernels.Hash(uint64(i))%uint64(end-first)))
	}
	slices.Sort(values)
	return values
}

// largestGap is the Kolmogorov-Smirnov distance between two sorted samples.
func largestGap(a, b []float64) (gap float64) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		least := a[i]
		if cmp.Less(b[j], least) {
			least = b[j]
		}
		for i < len(a) && cmp.Compare(a[i], least) == 0 {
			i++
		}
		for j < len(b) && cmp.Compare(b[j], least) == 0 {
			j++
		}
		gap = max(gap, math.Abs(float64(i)/float64(len(a))-float64(j)/float64(len(b))))
	}
	return gap
}

// compareCategories finds the share of rows that would have to change their category, and the categories that are new in test.
func compareCategories(train, test *table.Column, compared *store.ColumnInTest) {
	known := group.ByWithMissing(train)
	inTrain, inTest := known.Sizes(), make([]float64, known.Count)
	var unseenRows []int32
	for row, category := range known.Find(test) {
		if category >= 0 {
			inTest[category]++
		} else if !test.Missing(row) {
			unseenRows = append(unseenRows, int32(row))
		}
	}
	rest := 0.0
	for _, category := range commonest(inTrain, comparedCategories) {
		difference := inTrain[category]/float64(train.Len()) - inTest[category]/float64(test.Len())
		compared.Drift, rest = compared.Drift+math.Abs(difference)/2, rest+difference
	}
	compared.Drift += math.Abs(rest) / 2
	if compared.Unseen = float64(len(unseenRows)) / float64(test.Len()); unseenRows != nil {
		for _, top := range table.Profile(test.Take(unseenRows)).Top {
			if top.Count > 0 && len(compared.UnseenValues) < shownUnseen {
				compared.UnseenValues = append(compared.UnseenValues, top.Value)
			}
		}
	}
}

// commonest returns the positions of the largest counts.
func commonest(counts []float64, most int) []int32 {
	order := rowsWhere(len(counts), func(int) bool { return true })
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	return order[:min(most, len(order))]
}

// nearMatches pairs the columns that only one of train and test has, where the names differ in punctuation or by one slip.
func nearMatches(train, test []string) (matches []store.NearMatch) {
	lacks := func(names []string) func(string) bool {
		known := map[string]bool{}
		for _, name := range names {
			known[strings.ToLower(name)] = true
		}
		return func(name string) bool { return !known[strings.ToLower(name)] }
	}
	train, test = keep(train, lacks(test)), keep(test, lacks(train))
	const mostComparedPairs = 1 << 20
	spellings, taken := namesOf(test), map[string]bool{"": true}
	for _, name := range train {
		other := spellings.find(name)
		if other == "" && len(train)*len(test) <= mostComparedPairs {
			if near := keep(test, func(other string) bool { return oneSlipApart(plain(name), plain(other)) }); len(near) == 1 {
				other = near[0]
			}
		}
		if !taken[other] {
			taken[other], matches = true, append(matches, store.NearMatch{Train: name, Test: other})
		}
	}
	return matches
}

// oneSlipApart says whether a letter was added, changed or swapped with the next. Short names and digits differ on purpose.
func oneSlipApart(a, b string) bool {
	const shortest = 5
	if min(len(a), len(b)) < shortest {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (swapped || len(a) <= 1 && len(b) <= 1) && !strings.ContainsFunc(a+b, unicode.IsDigit)
}
