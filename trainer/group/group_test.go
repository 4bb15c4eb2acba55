package group_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"podium/trainer/group"
	"podium/trainer/table"
)

var nan = math.NaN()

func numbers(values ...float64) *table.Column {
	return &table.Column{Kind: table.Numeric, Float64: values}
}

func words(cells ...string) *table.Column {
	c := &table.Column{Kind: table.Categorical}
	for _, cell := range cells {
		if cell != "" && !slices.Contains(c.Levels, cell) {
			c.Levels = append(c.Levels, cell)
		}
		c.Codes = append(c.Codes, int32(slices.Index(c.Levels, cell)))
	}
	return c
}

func TestGroupsAreNumberedAsAMapWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const rows = 5000
	for _, step := range []float64{1, -3, 0.25, 1e9, 1e300} {
		a, b := numbers(), words()
		for level := range 300 {
			b.Levels = append(b.Levels, strconv.Itoa(level))
		}
		for range rows {
			a.Float64 = append(a.Float64, []float64{nan, step * float64(random.IntN(400)-200)}[min(1, random.IntN(20))])
			b.Codes = append(b.Codes, int32(random.IntN(301)-1))
		}
		for _, withMissing := range []bool{false, true} {
			groups, known := group.By(a, b), map[[2]string]int32{}
			if withMissing {
				groups = group.ByWithMissing(a, b)
			}
			for row := range rows {
				key, want := [2]string{a.String(row), b.String(row)}, int32(-1)
				if withMissing || key[0] != "" && key[1] != "" {
					if _, seen := known[key]; !seen {
						known[key] = int32(len(known))
					}
					want = known[key]
				}
				if groups.Of[row] != want {
					t.Fatalf("step %v, row %d: group %d, want %d", step, row, groups.Of[row], want)
				}
			}
			if groups.Count != len(known) || !slices.Equal(groups.Find(a, b), groups.Of) {
				t.Errorf("step %v: %d groups, want %d, and each row to find its own", step, groups.Count, len(known))
			}
		}
	}
}

func TestKeysMatchAcrossKinds(t *testing.T) {
	for _, c := range []struct {
		own, other *table.Column
		want       []int32
	}{
		{numbers(7, 1, nan), words("1.0", "7", "x", "", "2"), []int32{1, 0, -1, -1, -1}},
		{words("7", "1.0", "TRUE"), numbers(1, 7, nan, 2), []int32{1, 0, -1, -1}},
		{words("a", "TRUE", "1.0", "1"), words("true", "b", "1", "1.0"), []int32{1, -1, 3, 2}},
		{numbers(5, 6), numbers(4, 5.5, 6, 1e300, math.Inf(-1)), []int32{-1, -1, 1, -1, -1}},
	} {
		if got := group.By(c.own).Find(c.other); !slices.Equal(got, c.want) {
			t.Errorf("%v in %v: got %v, want %v", c.other, c.own, got, c.want)
		}
	}
}

func TestSummariesFollowTheOrderAndSkipMissingValues(t *testing.T) {
	const big = 1e12
	members := group.By(words("a", "b", "a", "a", "", "a", "c")).Members(numbers(3, 1, nan, -2, 0, 3, 1))
	if got := members.Rows(0); !slices.Equal(got, []int32{3, 0, 5, 2}) {
		t.Fatalf("a has the rows %v", got)
	}
	s := members.Summarize(numbers(big+4, 9, nan, big+1, 5, big+4, nan), []group.Window{{0, 0}, {0, 1}, {0, 4}, {1, 1}, {2, 1}})
	for name, pair := range map[string][2][]float64{
		"count":    {s.Count, {0, 1, 3, 1, 0}},
		"distinct": {s.Distinct, {0, 1, 2, 1, 0}},
		"mean":     {s.Mean, {nan, big + 1, big + 3, 9, nan}},
		"spread":   {s.Spread, {nan, nan, math.Sqrt(3), nan, nan}},
		"min":      {s.Min, {nan, big + 1, big + 1, 9, nan}},
		"max":      {s.Max, {nan, big + 1, big + 4, 9, nan}},
	} {
		if slices.Compare(pair[0], pair[1]) != 0 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
	if !slices.Equal(s.First, []int32{-1, 3, 3, 1, -1}) || !slices.Equal(s.Last, []int32{-1, 3, 5, 1, -1}) {
		t.Errorf("first rows %v, last rows %v", s.First, s.Last)
	}
}
