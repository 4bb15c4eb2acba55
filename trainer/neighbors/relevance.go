package neighbors

import (
	"math"
	"slices"

	"podium/kernels/parallel"
	"podium/trainer/features"
	"podium/trainer/table"
)

const (
	relevanceRows  = 50_000
	relevanceTexts = 10_000
	relevanceBins  = 10
	// textBoost makes up for cosine distances, which differ less between near and far rows than those of numbers do.
	textBoost = 2
	// leastRelevance, as a share of the most, leaves some say to a column that only matters beside others.
	leastRelevance = 0.002
)

// weigh sets each column's part of the squared distance by the share of the target's variance that it explains alone.
func (s *Space) weigh(lesson Lesson, columns []*table.Column, rows []int32, threads int) {
	rows = Sample(rows, relevanceRows)
	shares := make([]float64, len(columns))
	parallel.For(threads, len(columns), func(i int) {
		column, rows := columns[i], rows
		if column.Kind == table.Text {
			column, rows = lesson.scoreWords(column, Shuffled(Sample(rows, relevanceTexts)))
		}
		groups, count := groupsOf(column, rows)
		shares[i] = lesson.explained(rows, groups, count)
	})
	most := slices.Max(shares)
	if most <= 0 {
		return
	}
	for i, share := range shares {
		in := &s.Inputs[i]
		if in.Weight = math.Sqrt(max(share/most, leastRelevance)); in.Kind == table.Text {
			in.Weight *= textBoost
		}
	}
}

// scoreWords learns how far each word moves the target on half of the rows. It returns the other half, and a column
// that adds up those moves for them. Of many classes, it only tells the first half from the second.
func (l Lesson) scoreWords(column *table.Column, rows []int32) (_ *table.Column, scored []int32) {
	const priorRows = 10
	type effect struct{ rows, sum float64 }
	targetOf := func(row int32) float64 {
		if l.Classes > 2 {
			return indicator(2*int(l.Target[row]) < l.Classes)
		}
		return l.Target[row]
	}
	learning, scored := rows[:len(rows)/2], rows[len(rows)/2:]
	effects, mean := map[string]effect{}, 0.0
	for _, row := range learning {
		mean += targetOf(row) / float64(len(learning))
	}
	for _, row := range learning {
		for word := range features.Tokenize(column.String(int(row))) {
			e := effects[word]
			effects[word] = effect{e.rows + 1, e.sum + (targetOf(row) - mean)}
		}
	}
	scores := &table.Column{Float64: make([]float64, column.Len())}
	for _, row := range scored {
		for word := range features.Tokenize(column.String(int(row))) {
			scores.Float64[row] += effects[word].sum / (effects[word].rows + priorRows)
		}
	}
	return scores, scored
}

// groupsOf numbers the rows' categories, or the quantile bins of their numbers. Missing values are group 0.
func groupsOf(column *table.Column, rows []int32) (groups []int32, count int) {
	groups = make([]int32, len(rows))
	if column.Codes != nil {
		// By first appearance among these rows, so that the order of sums owes nothing to other rows.
		numbers := make([]int32, len(column.Levels))
		for i, row := range rows {
			if code := column.Codes[row]; code >= 0 {
				if numbers[code] == 0 {
					count++
					numbers[code] = int32(count)
				}
				groups[i] = numbers[code]
			}
		}
		return groups, count + 1
	}
	cuts := Quantiles(column, rows, relevanceBins)
	for i, row := range rows {
		if value := column.Number(int(row)); !math.IsNaN(value) {
			bin, _ := slices.BinarySearch(cuts, value)
			groups[i] = int32(bin + 1)
		}
	}
	return groups, len(cuts) + 2
}

// Quantiles returns the distinct values that end each but the last of so many bins of equally many rows.
func Quantiles(column *table.Column, rows []int32, bins int) (cuts []float64) {
	var values []float64
	for _, row := range Sample(rows, 10_000) {
		if value := column.Number(int(row)); usable(value) {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	for bin := 1; bin < bins && len(values) > 0; bin++ {
		// Where the largest value fills several bins, the cut goes just below it.
		at, _ := slices.BinarySearch(values, values[len(values)-1])
		if at = min(at-1, bin*len(values)/bins); at >= 0 {
			cuts = append(cuts, values[at])
		}
	}
	return slices.Compact(cuts)
}

// explained is the share of the target's variance that lies between groups, less what chance would put there.
func (l Lesson) explained(rows, groups []int32, count int) float64 {
	n, sizes := float64(len(rows)), make([]float64, count)
	for _, group := range groups {
		sizes[group]++
	}
	var total, between float64
	sums := make([]float64, count)
	for class := range max(l.Classes, 1) {
		valueOf := func(row int32) float64 {
			if l.Classes == 0 {
				return l.Target[row]
			}
			return indicator(int(l.Target[row]) == class)
		}
		mean := 0.0
		for _, row := range rows {
			mean += valueOf(row) / n
		}
		clear(sums)
		for i, row := range rows {
			deviation := valueOf(row) - mean
			sums[groups[i]] += deviation
			total += float64(deviation * deviation)
		}
		for group, sum := range sums {
			between += sum * sum / max(sizes[group], 1)
		}
	}
	used := float64(len(slices.DeleteFunc(sizes, func(size float64) bool { return size == 0 })))
	// With nearly a group a row, as for names, the estimate is all noise.
	if total <= 0 || 2*used > n {
		return 0
	}
	return (between - (used-1)*(total-between)/(n-used)) / total
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
