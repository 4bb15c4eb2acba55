package insight

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"podium/trainer/features"
	"podium/trainer/metric"
)

// reviews are about coffee and about dogs, in turn.
func reviews(rows int) Subject {
	random, text := rand.New(rand.NewPCG(4, 4)), "note\n"
	topics := [][]string{strings.Fields("coffee roast bitter cup bean"), strings.Fields("dog treat chew puppy bone")}
	for row := range rows {
		topic := topics[row%2]
		text += fmt.Sprintf("the %s and the %s is %s\n", topic[0], topic[1+random.IntN(4)], topic[1+random.IntN(4)])
	}
	return subjectOf(text)
}

func TestErrorsByCluster(t *testing.T) {
	const rows = 200
	found := must(new(Work).ErrorsByCluster(t.Context(), reviews(rows), Losses{Of: slices.Repeat([]float64{1, 3}, rows/2)}, 2))
	var got []string
	for _, cluster := range found.Clusters {
		mark := cluster.Marks[0]
		got = append(got, fmt.Sprint(mark.Condition, mark.Inside, mark.Outside, cluster.Rows, cluster.Loss))
	}
	if slices.Sort(got); found.Mean != 2 || !slices.Equal(got, []string{"note has “coffee” 1 0 100 1", "note has “dog” 1 0 100 3"}) {
		t.Errorf("the mean is %v, and the clusters %q", found.Mean, got)
	}
}

func TestAMapOfDocumentsKeepsTopicsApart(t *testing.T) {
	found := must(new(Work).MapRows(t.Context(), RowSurvey{Train: reviews(300), Test: reviews(50).Table, Rows: 120, Clusters: 2}))
	sides, inTest := map[string]bool{}, 0
	for _, row := range found.Rows {
		sides[fmt.Sprint(strings.Contains(row.Cells[0], "dog"), row.X > 0, row.Cluster)] = true
		if row.Test {
			inTest++
		}
	}
	if len(found.Rows) != 120 || inTest != 30 || len(sides) != 2 {
		t.Errorf("%d rows, %d of test, by topic, side and cluster: %v", len(found.Rows), inTest, sides)
	}
}

func TestDuplicates(t *testing.T) {
	for _, dims := range []int{2, 8} {
		random := rand.New(rand.NewPCG(5, 5))
		rows := make([][]float64, 2300)
		for i := range rows {
			for range dims {
				rows[i] = append(rows[i], random.NormFloat64())
			}
		}
		// Test starts at row 2000, with two copies and a near copy. Train repeats its first row, with another target.
		rows[1], rows[2000], rows[2001], rows[2002] = rows[0], rows[40], rows[41], slices.Clone(rows[42])
		rows[2002][1] += 1e-5
		subject := func(rows [][]float64) Subject {
			lines := []string{strings.Join(strings.Split("abcdefgh"[:dims], ""), ",") + ",y"}
			for i, row := range rows {
				lines = append(lines, fmt.Sprintf("%s,%d", strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ","), i))
			}
			s := subjectOf(strings.Join(lines, "\n"))
			s.Columns = s.Columns[:dims]
			return s
		}
		found := must(new(Work).Duplicates(t.Context(), subject(rows[:2000]), subject(rows[2000:]).Table, []string{"y"}, false))
		if found.Exact != 2 || found.Searched != 298 || found.Near < 1 || found.Near > 3 || found.Repeated != 1 || found.Conflicting != 1 {
			t.Fatalf("in %d dimensions: %+v", dims, found)
		}
		exact, near := found.ExactPairs[1], found.NearPairs[0]
		if got := fmt.Sprintln(exact.Test, exact.Train, exact.Target, near.Test, near.Train, near.Differing, near.Differences[0].Column); got != "2 42 41 3 43 1 b\n" {
			t.Errorf("in %d dimensions the pairs are %s", dims, got)
		}
	}
}

func TestDistancesBetweenPredictions(t *testing.T) {
	distances := func(byRank bool) []float32 {
		var sketches [][]float32
		for _, values := range [][]float64{{1, 2, 3, 4}, {4, 5, 6, 7}, {2, 1, 4, 3}} {
			sketches = append(sketches, Sketch(metric.Predictions{Width: 1, Values: values}, features.Sequence(4), byRank))
		}
		return Distances(sketches, 1)[:3]
	}
	if values, ranks := distances(false), distances(true); !slices.Equal(values, []float32{0, 3, 1}) || ranks[1] != 0 || math.Abs(float64(ranks[2])-0.25) > 1e-6 {
		t.Errorf("by value %v, by rank %v", values, ranks)
	}
}
