package features

import (
	"fmt"
	"math"
	"slices"

	"podium/kernels"
	"podium/kernels/parallel"
)

const (
	// A token is in a vocabulary if two training texts have it, and a feature of its own if five do.
	fewestForVocabulary = 2
	fewestForFeature    = 5
	largestVocabulary   = 1 << 18
)

func (l *learner) addText(field Field) {
	texts := l.source.corpus(field, l.Threads)
	counts, example := make([]int32, len(texts.tokens.keys)), make([]int32, len(texts.tokens.keys))
	for _, row := range l.Train {
		for _, token := range texts.document(row) {
			counts[token]++
			example[token] = row
		}
	}
	var common []int32
	for token, count := range counts {
		if count >= fewestForVocabulary {
			common = append(common, int32(token))
		}
	}
	slices.SortStableFunc(common, func(a, b int32) int { return int(counts[b] - counts[a]) })
	common = common[:min(len(common), largestVocabulary)]
	if len(common) == 0 {
		return
	}

	var members []int
	for _, token := range common[:min(len(common), l.Params.TextMaxTokens)] {
		if hash := texts.tokens.keys[token]; counts[token] >= fewestForFeature {
			word := spell(l.source.column(field.Column).Levels[texts.codes[example[token]]], field.View, hash)
			members = append(members, len(l.columns))
			l.add(Feature{Name: fmt.Sprintf("%s has %q", field.Column, word), Kind: Token, Sources: []string{field.Column}, Field: field, Token: hash}, kernels.Column{Bins: 2})
		}
	}
	l.encoder.binTokens(l.columns, members, texts, l.rows)

	vocabulary := Vocabulary{Field: field, Tokens: Pick(texts.tokens.keys, common)}
	for _, token := range common { // a rare token says more
		vocabulary.Scales = append(vocabulary.Scales, float32(1+kernels.Log(float64(len(l.Train)+1)/float64(counts[token]+1))))
	}
	model := Linear{Texts: []Vocabulary{vocabulary}}
	design := model.design(l.source, l.Train, l.Threads)
	if l.Params.TextNaiveBayes {
		l.addNaiveBayes(field.Column+": naive Bayes", model, design)
	}
	if l.Params.LinearFeatures {
		l.addLinear(field.Column+": linear score", model, design)
	}
}

// addNaiveBayes adds up each token's evidence, which for a training row comes from the rows before it.
// For classes that is the token's log odds ratio, and for regression the shift in the mean.
func (l *learner) addNaiveBayes(name string, model Linear, design [][]term) {
	// The priors count rows. A value is noisier than a class is.
	const prior, valuePrior = 1, 10
	scores := make([][]float32, len(l.goal.outputs))
	model.Weights = make([][]float32, len(scores))
	parallel.For(l.Threads, len(scores), func(output int) {
		values, mean := l.goal.outputs[output], l.goal.means[output]
		cells, weights := make([]cell, model.width()), make([]float32, model.width())
		scores[output] = make([]float32, len(design))
		for _, i := range l.goal.order {
			scores[output][i] = dot(design[i], weights)
			for _, t := range design[i][1:] {
				c := &cells[t.place]
				c.sum, c.count = c.sum+values[i], c.count+1
				if l.goal.classes == nil {
					weights[t.place] = c.sum / (c.count + valuePrior)
				} else {
					odds := (c.sum + float32(prior*mean)) / (c.count - c.sum + float32(prior*(1-mean)))
					weights[t.place] = kernels.Log32(min(odds*(1-mean)/mean, math.MaxFloat32))
				}
			}
		}
		model.Weights[output] = weights
	})
	l.addScores(name, model, scores)
}
