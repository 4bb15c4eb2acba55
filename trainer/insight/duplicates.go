package insight

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"podium/kernels/nearest"
	"podium/kernels/points"
	"podium/trainer/group"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

const (
	// yardstick is the neighbour whose distance says what is near in a row's part of the table.
	yardstick = 10
	// A near-duplicate is nearer than chance would put one row in a thousand, and within half the yardstick.
	chanceOfNear, farthestNear = 0.001, 0.5
	// searchBudget, in products of coordinates, is some seconds of a CPU.
	searchBudget, leastSearched = 4e11, 1000

	shownPairs, shownDifferences, closenessBins = 100, 4, 20
)

// Duplicates are the rows of test that train also has, or nearly has.
type Duplicates struct {
	TrainRows   int            `json:"train_rows"`
	TestRows    int            `json:"test_rows"`
	Exact       int            `json:"exact" doc:"Rows of test that equal a row of train in every feature."`
	Searched    int            `json:"searched" doc:"How many of the other rows of test were searched for near-duplicates."`
	Near        int            `json:"near" doc:"How many of those have one."`
	Repeated    int            `json:"repeated" doc:"Rows of train that equal an earlier row of train."`
	Conflicting int            `json:"conflicting" doc:"How many of those have another target than that row."`
	ExactPairs  []Duplicate    `json:"exact_pairs" doc:"The first 100."`
	NearPairs   []Duplicate    `json:"near_pairs" doc:"The closest 100."`
	Closeness   []ClosenessBin `json:"closeness" doc:"Searched rows by their distance to the nearest row of train as a share of that to the tenth, in equal bins from 0 to 1."`
}

// A ClosenessBin counts rows of test, and the near-duplicates among them.
type ClosenessBin struct {
	Rows int `json:"rows"`
	Near int `json:"near"`
}

// A Duplicate is a row of test and its like in train, each by id or by number from 1.
type Duplicate struct {
	Test        string          `json:"test"`
	Train       string          `json:"train"`
	Target      string          `json:"target" doc:"That of the row of train."`
	Closeness   float64         `json:"closeness"`
	Differing   int             `json:"differing" doc:"In how many columns they differ."`
	Differences []DifferingCell `json:"differences" doc:"The first few."`
}

// A DifferingCell is a column in which a pair differs.
type DifferingCell struct {
	Column string `json:"column"`
	Test   string `json:"test"`
	Train  string `json:"train"`
}

// A matching is one search for duplicates.
type matching struct {
	train, test Subject
	targets     []string
	Duplicates
}

// Duplicates compares all rows of two tables in train's columns. Unless asked for all, it searches only a sample of
// a large test table for near-duplicates.
func (w *Work) Duplicates(ctx context.Context, train Subject, test *table.Table, targets []string, all bool) (*Duplicates, error) {
	m := &matching{train: train, test: Subject{Table: test, Columns: train.Columns, ID: train.ID}, targets: targets}
	m.TrainRows, m.TestRows, m.Closeness = train.Table.Rows, test.Rows, make([]ClosenessBin, closenessBins)
	m.ExactPairs, m.NearPairs = []Duplicate{}, []Duplicate{}
	space, err := train.space(neighbors.Standard, w.Threads)
	if err == nil {
		_, err = space.Points(test, []int32{}, w.Threads) // names a column that test lacks
	}
	if err != nil {
		return nil, err
	}
	distinct, unmatched := m.matchExactly()
	if len(distinct) < yardstick || len(unmatched) == 0 {
		return &m.Duplicates, nil
	}
	reference, err := space.Points(train.Table, distinct, w.Threads)
	if err != nil {
		return nil, err
	}
	if !all {
		unmatched = neighbors.Sample(unmatched, affordable(reference))
	}
	queries, err := space.Points(test, unmatched, w.Threads)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	found, err := nearest.Search(ctx, w.Open(), reference, queries, yardstick)
	if err != nil {
		return nil, err
	}
	w.record(start, found.Transfer)
	m.matchNearly(found, distinct, unmatched)
	return &m.Duplicates, nil
}

func affordable(reference *points.Set) int {
	// What it costs to look at a row at all, and at one of its categories or words.
	const rowCost, termCost = 16, 40
	return max(leastSearched, searchBudget/(reference.Rows*(reference.Dims+rowCost)+termCost*len(reference.Sparse.Values)))
}

// matchExactly returns the distinct rows of train, and the rows of test that are none of them.
func (m *matching) matchExactly() (distinct, unmatched []int32) {
	groups, answers := group.ByWithMissing(m.train.columns(m.train.Columns)...), group.ByWithMissing(m.train.columns(m.targets)...)
	m.Repeated = m.TrainRows - groups.Count
	for row, of := range groups.Of {
		if answers.Of[row] != answers.Of[groups.Firsts[of]] {
			m.Conflicting++
		}
	}
	for row, of := range groups.Find(m.test.columns(m.test.Columns)...) {
		if of < 0 {
			unmatched = append(unmatched, int32(row))
		} else if m.Exact++; m.Exact <= shownPairs {
			m.ExactPairs = append(m.ExactPairs, m.pair(int32(row), groups.Firsts[of], 0))
		}
	}
	return groups.Firsts, unmatched
}

func (m *matching) matchNearly(found *nearest.Result, trainRows, testRows []int32) {
	m.Searched = len(testRows)
	closeness, overall := make([]float64, len(testRows)), sparseness(found.Squared).mean()
	var near []int
	for query := range closeness {
		squared := found.Squared[query*yardstick:][:yardstick]
		closeness[query] = finiteOrZero(math.Sqrt(float64(squared[0] / squared[yardstick-1])))
		bin := &m.Closeness[min(int(closeness[query]*closenessBins), closenessBins-1)]
		bin.Rows++
		// In few dimensions, as among rows that share their categories, some are very close by chance.
		if closeness[query] <= min(farthestNear, math.Pow(chanceOfNear/(yardstick-1), max(overall, sparseness(squared).mean()))) {
			bin.Near, near = bin.Near+1, append(near, query)
		}
	}
	m.Near = len(near)
	slices.SortStableFunc(near, func(a, b int) int { return cmp.Compare(closeness[a], closeness[b]) })
	for _, query := range near[:min(len(near), shownPairs)] {
		m.NearPairs = append(m.NearPairs, m.pair(testRows[query], trainRows[found.Rows[query*yardstick]], closeness[query]))
	}
}

// sparseness tallies an estimate of 1/D for some rows' neighbours, D being the dimension of the data around them.
// A neighbour inside the yardstick is within a share r of it with probability r**D, so the mean of -log r is 1/D.
// The nearest neighbours, which may be duplicates, stay out of it.
func sparseness(distances []float32) (logs tally) {
	for squared := range slices.Chunk(distances, yardstick) {
		for _, square := range squared[1 : yardstick-1] {
			if square > 0 {
				logs = logs.plus(tally{1, float64(math.Log(float64(squared[yardstick-1]/square)) / 2)})
			}
		}
	}
	return logs
}

func (m *matching) pair(testRow, trainRow int32, closeness float64) Duplicate {
	pair := Duplicate{Test: m.test.Name(testRow), Train: m.train.Name(trainRow), Target: m.train.spell(m.targets, trainRow), Closeness: closeness}
	pair.Differences = []DifferingCell{}
	for _, name := range m.train.Columns {
		test, train := m.test.Table.Column(name).String(int(testRow)), m.train.Table.Column(name).String(int(trainRow))
		if test == train {
			continue
		}
		if pair.Differing++; pair.Differing <= shownDifferences {
			pair.Differences = append(pair.Differences, differenceOf(name, test, train))
		}
	}
	return pair
}

// differenceOf shows long cells from just before where they part.
func differenceOf(column, test, train string) DifferingCell {
	const before, length = 20, 70
	a, b, shared := []rune(test), []rune(train), 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared > 2*before {
		test, train = "…"+string(a[shared-before:]), "…"+string(b[shared-before:])
	}
	return DifferingCell{column, excerpt(test, length), excerpt(train, length)}
}
