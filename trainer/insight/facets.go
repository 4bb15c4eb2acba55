package insight

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"podium/kernels/parallel"
	"podium/trainer/features"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

const (
	numberBins = 32
	// A column's rarer categories and words make no conditions.
	mostLevels = 500
	mostWords  = 3000
)

// A facet divides a subject's rows into bins by one column. Bin 0 holds the missing values.
type facet struct {
	column *table.Column
	// bins has each row's bin, or for a text its place in words. It is -1 for none.
	bins  []int32
	words [][]int32
	// Bin i of a number ends with cuts[i-1], and holds values from least[i] to most[i].
	cuts, least, most []float64
	// labels names each bin of a category or text.
	labels []string
}

func (s Subject) facets(threads int) []*facet {
	facets := make([]*facet, len(s.Columns))
	parallel.For(threads, len(facets), func(i int) {
		f := &facet{column: s.Table.Column(s.Columns[i]), bins: make([]int32, len(s.Rows))}
		switch facets[i] = f; f.column.Kind {
		case table.Text:
			f.binWords(s.Rows, threads)
		case table.Categorical:
			f.binLevels(s.Rows)
		default:
			f.binNumbers(s.Rows)
		}
	})
	return facets
}

func (f *facet) count() int { return len(f.labels) + len(f.least) }

// of returns the bins that the row at a place falls in: one at most, but for a text.
func (f *facet) of(place int32) []int32 {
	switch bin := f.bins[place]; {
	case bin < 0:
		return nil
	case f.words != nil:
		return f.words[bin]
	}
	return f.bins[place : place+1]
}

func (f *facet) binNumbers(rows []int32) {
	f.cuts = neighbors.Quantiles(f.column, rows, numberBins)
	for i := 0; i+1 < len(f.cuts); i++ {
		f.cuts[i] = roundest(f.cuts[i], f.cuts[i+1], f.column.Kind)
	}
	f.least, f.most = slices.Repeat([]float64{math.Inf(1)}, len(f.cuts)+2), slices.Repeat([]float64{math.Inf(-1)}, len(f.cuts)+2)
	for place, row := range rows {
		if value := f.column.Number(int(row)); !math.IsNaN(value) {
			bin, _ := slices.BinarySearch(f.cuts, value)
			bin++
			f.bins[place], f.least[bin], f.most[bin] = int32(bin), min(f.least[bin], value), max(f.most[bin], value)
		}
	}
}

// roundest returns the number with the fewest digits, or the first midnight, from one cut up to the next.
func roundest(cut, next float64, kind table.Kind) float64 {
	if midnight := math.Ceil(cut/table.SecondsPerDay) * table.SecondsPerDay; kind == table.Date && midnight < next {
		return midnight
	}
	for power := int(math.Ceil(math.Log10(max(-cut, next)))); kind == table.Numeric && power > -20; power-- {
		digits := math.Ceil(cut / math.Pow10(power))
		round, err := strconv.ParseFloat(strconv.FormatFloat(digits, 'f', 0, 64)+"e"+strconv.Itoa(power), 64)
		if err == nil && cut <= round && round < next {
			return round
		}
	}
	return cut
}

func (f *facet) binLevels(rows []int32) {
	counts := neighbors.CountLevels(f.column, rows)
	codes := features.Sequence(len(counts))
	slices.SortStableFunc(codes, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })
	binOf := slices.Repeat([]int32{-1}, len(counts))
	f.labels = []string{""}
	for _, code := range codes[:min(len(codes), mostLevels)] {
		binOf[code], f.labels = int32(len(f.labels)), append(f.labels, f.column.Levels[code])
	}
	for place, row := range rows {
		if code := f.column.Codes[row]; code >= 0 {
			f.bins[place] = binOf[code]
		}
	}
}

func (f *facet) binWords(rows []int32, threads int) {
	counts := neighbors.CountWords(f.column, neighbors.Sample(rows, 20_000), threads)
	f.labels = append([]string{""}, neighbors.Commonest(counts, mostWords)...)
	binOf := map[string]int32{}
	for bin, word := range f.labels {
		binOf[word] = int32(bin)
	}
	f.words = make([][]int32, len(rows))
	parallel.For(threads, len(rows), func(place int) {
		var bins []int32
		for word := range features.Tokenize(f.column.String(int(rows[place]))) {
			if bin, known := binOf[word]; known {
				bins = append(bins, bin)
			}
		}
		if f.column.Missing(int(rows[place])) {
			bins = []int32{0}
		}
		slices.Sort(bins)
		f.bins[place], f.words[place] = int32(place), slices.Clone(slices.Compact(bins))
	})
}
