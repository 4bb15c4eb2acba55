package choose

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"podium/kernels/parallel"
	"podium/trainer/recipe"
	"podium/trainer/table"
)

// Screening fits no trees. It cuts a candidate into cells, and asks whether the rows of a cell share their residuals.

const (
	// A number is cut at quantiles of a sample.
	numberCells = 16
	sampledRows = 1024
	// A cell's mean is shrunk as if it had so many more rows of 0.
	priorRows = 20
	// leastMerit is in standard errors. Of a thousand candidates of pure noise, one or two reach it.
	leastMerit         = 4
	shortlistPerChoice = 5
	// mostSums keeps categories that are nearly ids from taking the memory of many tables.
	mostSums = 1 << 22
)

// cells numbers each row's bin or category.
type cells struct {
	of    []int32
	count int
}

func (s *search) cellsOf(ctx context.Context, c candidate) (cells, error) {
	r, err := recipe.Parse(s.freeName + " = " + c.formula)
	if err != nil {
		return cells{}, err
	}
	prepared, err := r.Prepare(ctx, s.Data.Table, s.schema, recipe.Options{})
	if err != nil {
		return cells{}, err
	}
	return cut(prepared.Columns()[0]), nil
}

// cut leaves cell 0 to the missing values.
func cut(column *table.Column) cells {
	c := cells{make([]int32, column.Len()), len(column.Levels) + 1}
	if column.Codes != nil {
		for row, code := range column.Codes {
			c.of[row] = code + 1
		}
		return c
	}
	var sample, borders []float64
	for row := 0; row < len(c.of); row += len(c.of)/sampledRows + 1 {
		if !column.Missing(row) {
			sample = append(sample, column.Number(row))
		}
	}
	slices.Sort(sample)
	for i := 1; i < numberCells && len(sample) > 0; i++ {
		borders = append(borders, sample[i*len(sample)/numberCells])
	}
	borders = slices.Compact(borders)
	for row := range c.of {
		if x := column.Number(row); !math.IsNaN(x) {
			c.of[row] = 1 + int32(sort.SearchFloat64s(borders, x))
		}
	}
	c.count = len(borders) + 2
	return c
}

// A jury chooses features from the rows of some folds.
type jury struct {
	parents parents
	rows    []int32
	// residuals has width values for each of the rows.
	residuals []float32
	width     int
}

type sums struct{ plain, squares, fourths float64 }

func (j *jury) sum(c cells) (all []sums, sizes []float64) {
	all, sizes = make([]sums, c.count*j.width), make([]float64, c.count)
	for i, row := range j.rows {
		cell := int(c.of[row])
		sizes[cell]++
		into := all[cell*j.width:][:j.width]
		for output, residual := range j.residuals[i*j.width:][:j.width] {
			r, s := float64(residual), &into[output]
			square := float64(r * r)
			s.plain, s.squares, s.fourths = s.plain+r, s.squares+square, s.fourths+float64(square*square)
		}
	}
	return all, sizes
}

// merit sums the products of different rows' residuals within cells, which is 0 on average for noise,
// and divides by the spread that noise would give that sum.
func (j *jury) merit(c cells) float64 {
	if c.count*j.width > mostSums {
		return 0
	}
	all, sizes := j.sum(c)
	var agreement, variance float64
	for i, s := range all {
		size := sizes[i/j.width] + priorRows
		agreement += (float64(s.plain*s.plain) - s.squares) / size
		variance += 2 * (float64(s.squares*s.squares) - s.fourths) / (size * size)
	}
	if variance <= 0 {
		return 0
	}
	return agreement / math.Sqrt(variance)
}

// explain takes out of the residuals what the other rows of each cell say of them.
func (j *jury) explain(c cells) {
	if j.merit(c) < leastMerit {
		return
	}
	all, sizes := j.sum(c)
	guesses := make([]float64, len(j.residuals))
	var agreement, size float64
	for i, residual := range j.residuals {
		cell := int(c.of[j.rows[i/j.width]])
		guess := (all[cell*j.width+i%j.width].plain - float64(residual)) / (sizes[cell] - 1 + priorRows)
		agreement, size = agreement+float64(guess*float64(residual)), size+float64(guess*guess)
		guesses[i] = all[cell*j.width+i%j.width].plain / (sizes[cell] + priorRows)
	}
	trust := min(agreement/size, 1)
	for i, guess := range guesses {
		j.residuals[i] -= float32(trust * guess)
	}
}

// screen returns each jury's choice of candidates, the best first.
func (s *search) screen(ctx context.Context, juries []*jury, r round) ([][]candidate, error) {
	var all []candidate
	askedBy := map[candidate][]int{}
	for number, j := range juries {
		for _, parent := range j.parents.themselves() {
			c, err := s.cellsOf(ctx, parent)
			if err != nil {
				return nil, err
			}
			j.explain(c)
		}
		for _, c := range j.parents.candidates(r.family) {
			if askedBy[c] = append(askedBy[c], number); len(askedBy[c]) == 1 {
				all = append(all, c)
			}
		}
	}
	merits, errs := make([]float64, len(juries)*len(all)), make([]error, len(all))
	parallel.For(0, len(all), func(i int) {
		var c cells
		if c, errs[i] = s.cellsOf(ctx, all[i]); errs[i] == nil {
			for _, number := range askedBy[all[i]] {
				merits[number*len(all)+i] = juries[number].merit(c)
			}
		}
	})
	for _, c := range all {
		s.tried[c] = true
	}
	choices, err := make([][]candidate, len(juries)), cmp.Or(errs...)
	for number := 0; number < len(juries) && err == nil; number++ {
		var shortlist []rated
		for i, merit := range merits[number*len(all):][:len(all)] {
			if merit >= leastMerit {
				shortlist = append(shortlist, rated{candidate: all[i], merit: merit})
			}
		}
		slices.SortStableFunc(shortlist, byMerit)
		choices[number], err = s.pick(ctx, juries[number], shortlist[:min(len(shortlist), shortlistPerChoice*r.most)], r.most)
	}
	return choices, err
}

type rated struct {
	candidate
	merit float64
	cells cells
}

func byMerit(a, b rated) int { return cmp.Compare(b.merit, a.merit) }

// pick takes the best candidate, and then the best for what that has left, so that no two say the same.
func (s *search) pick(ctx context.Context, j *jury, shortlist []rated, most int) (chosen []candidate, err error) {
	for i := range shortlist {
		if shortlist[i].cells, err = s.cellsOf(ctx, shortlist[i].candidate); err != nil {
			return nil, err
		}
	}
	for len(chosen) < most && len(shortlist) > 0 && shortlist[0].merit >= leastMerit {
		chosen = append(chosen, shortlist[0].candidate)
		j.explain(shortlist[0].cells)
		shortlist = shortlist[1:]
		parallel.For(0, len(shortlist), func(i int) { shortlist[i].merit = j.merit(shortlist[i].cells) })
		slices.SortStableFunc(shortlist, byMerit)
	}
	return chosen, nil
}
