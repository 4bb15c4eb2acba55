package neighbors

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/trainer/features"
	"podium/trainer/table"
)

// MaxWords is how many of a text column's commonest words count.
const MaxWords = 200_000

// CountWords returns how many of the rows hold each word of a text column.
func CountWords(column *table.Column, rows []int32, threads int) map[string]int {
	type tally struct{ rows, lastCode int }
	tallies, counts := make([]map[string]*tally, parallel.Threads(threads)), CountLevels(column, rows)
	for batch := range tallies {
		tallies[batch] = map[string]*tally{}
	}
	inBatches(threads, len(counts), func(batch, code int) {
		if counts[code] == 0 {
			return
		}
		for word := range features.Tokenize(column.Levels[code]) {
			if t := tallies[batch][word]; t == nil {
				tallies[batch][strings.Clone(word)] = &tally{int(counts[code]), code}
			} else if t.lastCode != code {
				t.rows, t.lastCode = t.rows+int(counts[code]), code
			}
		}
	})
	all := make(map[string]int, len(tallies[0]))
	for _, batch := range tallies {
		for word, t := range batch {
			all[word] += t.rows
		}
	}
	return all
}

// Commonest returns at most so many of the words, sorted.
func Commonest(counts map[string]int, most int) []string {
	words := slices.Sorted(maps.Keys(counts))
	if len(words) > most {
		slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
		words = words[:most]
		slices.Sort(words)
	}
	return words
}

func (in *Input) learnWords(column *table.Column, rows []int32, threads int) {
	counts := CountWords(column, rows, threads)
	in.Levels = Commonest(counts, MaxWords)
	in.Rarity = make([]float32, len(in.Levels))
	for i, word := range in.Levels {
		in.Rarity[i] = float32(1 + kernels.Log(float64(1+len(rows))/float64(1+counts[word])))
	}
}

// weighWords returns a text's TF-IDF vector, whose length is the input's weight. A word's count weighs 1 + log(count).
func (in *Input) weighWords(text string, places map[string]int32) []term {
	found := make([]int32, 0, 128)
	for word := range features.Tokenize(text) {
		if place, known := places[word]; known {
			found = append(found, place)
		}
	}
	slices.Sort(found)
	terms, squares := make([]term, 0, len(found)), 0.0
	for start, end := 0, 0; start < len(found); start = end {
		for end < len(found) && found[end] == found[start] {
			end++
		}
		value := in.Rarity[found[start]]
		if end-start > 1 {
			value *= float32(1 + kernels.Log(float64(end-start)))
		}
		terms, squares = append(terms, term{found[start], value}), squares+float64(float64(value)*float64(value))
	}
	for i := range terms {
		terms[i].value = float32(float64(terms[i].value) * in.Weight / math.Sqrt(squares))
	}
	return terms
}
