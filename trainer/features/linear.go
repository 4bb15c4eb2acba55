package features

import (
	"math"
	"slices"

	"podium/kernels/parallel"
)

// A Linear is a linear model of numbers, categories and texts. Trees need many splits to add up
// many small effects, and get the sum from it as one column.
type Linear struct {
	Numbers   []Ramp
	Groupings []Grouping
	Texts     []Vocabulary
	// Weights holds, for each output, a constant and then the weights of the terms above, in order.
	Weights [][]float32
}

// A Ramp is a number clamped to [Low, High] and then standardised. A missing number counts as 0.
type Ramp struct {
	Field                  Field
	Low, High, Mean, Scale float64
}

// A Vocabulary turns a text into a vector of length 1, in which each token it holds has its own scale.
type Vocabulary struct {
	Field  Field
	Tokens []uint64
	Scales []float32
}

func (l *Linear) fields() []Field {
	var fields []Field
	for _, ramp := range l.Numbers {
		fields = append(fields, ramp.Field)
	}
	for _, grouping := range l.Groupings {
		fields = append(fields, grouping.Fields...)
	}
	for _, vocabulary := range l.Texts {
		fields = append(fields, vocabulary.Field)
	}
	return fields
}

func (l *Linear) width() int {
	width := 1 + len(l.Numbers)
	for _, grouping := range l.Groupings {
		width += len(grouping.Keys)
	}
	for _, vocabulary := range l.Texts {
		width += len(vocabulary.Tokens)
	}
	return width
}

func (l *Linear) valid() bool {
	width := l.width()
	return !slices.ContainsFunc(l.Numbers, func(r Ramp) bool { return !r.Field.isNumber() }) &&
		!slices.ContainsFunc(l.Groupings, func(g Grouping) bool { return !g.valid() }) &&
		!slices.ContainsFunc(l.Texts, func(v Vocabulary) bool { return !v.Field.isText() || len(v.Scales) != len(v.Tokens) }) &&
		!slices.ContainsFunc(l.Weights, func(w []float32) bool { return len(w) != width })
}

// A term is a non-zero entry in a row of the design matrix.
type term struct {
	place int32
	value float32
}

func dot(terms []term, weights []float32) (sum float32) {
	for _, t := range terms {
		sum += float32(t.value * weights[t.place])
	}
	return sum
}

// designer returns a function that appends the terms of rows[i]. It may be called concurrently.
func (l *Linear) designer(source *Source, rows []int32, threads int) func(terms []term, i int) []term {
	values := make([]numbers, len(l.Numbers))
	parallel.For(threads, len(values), func(n int) { values[n] = source.numbers(l.Numbers[n].Field) })
	groups := make([][]int32, len(l.Groupings))
	parallel.For(threads, len(groups), func(g int) { groups[g] = l.Groupings[g].groups(source, rows) })
	corpora, places := make([]*corpus, len(l.Texts)), make([][]int32, len(l.Texts))
	for v, vocabulary := range l.Texts {
		corpora[v] = source.corpus(vocabulary.Field, threads)
		places[v] = corpora[v].places(vocabulary.Tokens)
	}
	return func(terms []term, i int) []term {
		terms = append(terms, term{0, 1})
		offset := int32(1)
		for n := range l.Numbers {
			if ramp, value := &l.Numbers[n], values[n].at(rows[i]); !math.IsNaN(value) {
				terms = append(terms, term{offset, ramp.at(value)})
			}
			offset++
		}
		for g := range l.Groupings {
			known := int32(len(l.Groupings[g].Keys))
			if group := groups[g][i]; group < known {
				terms = append(terms, term{offset + group, 1})
			}
			offset += known
		}
		for v := range l.Texts {
			terms = l.Texts[v].appendTerms(terms, corpora[v].document(rows[i]), places[v], offset)
			offset += int32(len(l.Texts[v].Tokens))
		}
		return terms
	}
}

func (v *Vocabulary) appendTerms(terms []term, document, places []int32, offset int32) []term {
	start := len(terms)
	var squares float32
	for _, token := range document {
		if place := places[token]; place >= 0 {
			terms = append(terms, term{offset + place, v.Scales[place]})
			squares += float32(v.Scales[place] * v.Scales[place])
		}
	}
	norm := float32(math.Sqrt(float64(squares)))
	for i := start; i < len(terms); i++ {
		terms[i].value /= norm
	}
	return terms
}

// designBlock is the number of rows that one thread takes at a time.
const designBlock = 1024

// design returns the terms of each row.
func (l *Linear) design(source *Source, rows []int32, threads int) [][]term {
	appendTerms, matrix := l.designer(source, rows, threads), make([][]term, len(rows))
	parallel.For(threads, (len(rows)+designBlock-1)/designBlock, func(block int) {
		var terms []term
		for i := block * designBlock; i < min(len(rows), (block+1)*designBlock); i++ {
			terms = appendTerms(terms[:0], i)
			matrix[i] = slices.Clone(terms)
		}
	})
	return matrix
}

// score returns each output's value for each row.
func (l *Linear) score(source *Source, rows []int32, threads int) [][]float32 {
	appendTerms, scores := l.designer(source, rows, threads), make([][]float32, len(l.Weights))
	for output := range scores {
		scores[output] = make([]float32, len(rows))
	}
	parallel.For(threads, (len(rows)+designBlock-1)/designBlock, func(block int) {
		var terms []term
		for i := block * designBlock; i < min(len(rows), (block+1)*designBlock); i++ {
			terms = appendTerms(terms[:0], i)
			for output, weights := range l.Weights {
				scores[output][i] = dot(terms, weights)
			}
		}
	})
	return scores
}
