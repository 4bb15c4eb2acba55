package features

import (
	"math"
	"strconv"

	"podium/kernels"
	"podium/kernels/parallel"
)

const (
	// A training row's linear score comes from a model fitted on the other inner folds.
	innerFolds = 5
	// Past these sizes, trees have the rows to do without a linear model of the table, which would take longer than they do.
	mostRows, mostTerms = 300_000, 1 << 24
	// fittedTerms is about how many terms one fit visits, over all of its passes.
	fittedTerms = 1 << 24
	// A score sums up so much that it would otherwise take most splits, and the trees would learn little else.
	scorePenalty = 0.5
)

// addTableScore adds a linear model of the numbers, the categories and their combinations.
func (l *learner) addTableScore(groupings []*grouped) {
	if len(l.Train) > mostRows || len(l.Train)*(len(l.numbers)+len(groupings)) > mostTerms/len(l.goal.outputs) || l.Combinable != nil {
		return
	}
	model := Linear{Numbers: make([]Ramp, len(l.numbers))}
	parallel.For(l.Threads, len(l.numbers), func(n int) {
		column, values := l.source.numbers(l.numbers[n]), make([]float64, len(l.Train))
		for i, row := range l.Train {
			values[i] = column.at(row)
		}
		model.Numbers[n] = newRamp(values, 0.01)
		model.Numbers[n].Field = l.numbers[n]
		model.Numbers[n].Scale *= 0.5 // about the spread of a category's indicator
	})
	for _, g := range groupings {
		model.Groupings = append(model.Groupings, g.Grouping)
	}
	l.addLinear("linear score", model, model.design(l.source, l.Train, l.Threads))
}

// addLinear fits ridge or logistic regression on each inner fold, and keeps the folds' mean.
func (l *learner) addLinear(name string, model Linear, design [][]term) {
	if len(design) < 10*innerFolds {
		return
	}
	r := newRegression(l.goal, design, model.width())
	variance, useful := r.chooseVariance(l.Threads)
	if !useful {
		return
	}
	scores, fitted := make([][]float32, len(l.goal.outputs)), make([][]float32, len(l.goal.outputs)*innerFolds)
	for output := range scores {
		scores[output] = make([]float32, len(design))
	}
	parallel.For(l.Threads, len(fitted), func(task int) {
		output, fold := task/innerFolds, task%innerFolds
		fitted[task] = r.fit(output, fold, variance)
		for place := fold; place < len(design); place += innerFolds {
			scores[output][r.order[place]] = dot(design[r.order[place]], fitted[task])
		}
	})
	for output := range scores {
		mean := make([]float32, r.width)
		for _, weights := range fitted[output*innerFolds:][:innerFolds] {
			for i, weight := range weights {
				mean[i] += weight / innerFolds
			}
		}
		model.Weights = append(model.Weights, mean)
	}
	l.addScores(name, model, scores)
}

// addScores adds a feature for each of a model's outputs, given its scores on the training rows.
func (l *learner) addScores(name string, model Linear, training [][]float32) {
	valid, parts := model.score(l.source, l.Valid, l.Threads), model.describeParts(l.source, l.Train, l.Threads)
	for output, scores := range training {
		b := l.learnedBins(scores, 254)
		f := Feature{Name: name, Kind: Score, Sources: columnsOf(model.fields()), Borders: b.borders, Part: len(l.encoder.Linears), Output: output, Parts: parts[output]}
		if len(training) > 1 {
			f.Name += ", class " + strconv.Itoa(l.goal.classes[output])
		}
		if !b.constant() {
			b.column.Narrow = append(b.column.Narrow, binValues(valid[output], b.borders, false).Narrow...)
			b.column.Penalty = scorePenalty
			l.add(f, b.column)
		}
	}
	l.encoder.Linears = append(l.encoder.Linears, model)
}

// A regression fits weights with a normal prior, by stochastic dual coordinate ascent: each row
// keeps its own pull on the weights and corrects it in turn, which needs no learning rate.
type regression struct {
	*goal
	design        [][]term
	squares       []float32 // of each row's terms
	meanSquare    float32
	width, passes int
}

func newRegression(g *goal, design [][]term, width int) *regression {
	r := &regression{goal: g, design: design, width: width, squares: make([]float32, len(design))}
	terms, total := 0, 0.0
	for i, row := range design {
		for _, t := range row {
			r.squares[i] += float32(t.value * t.value)
		}
		terms, total = terms+len(row), total+float64(r.squares[i])
	}
	r.meanSquare, r.passes = float32(total/float64(len(design))), min(max(fittedTerms/terms, 3), 16)
	return r
}

func (r *regression) link(score float32) float32 {
	if r.classes == nil {
		return score
	}
	return 1 / (1 + kernels.Exp32(-score))
}

func (r *regression) intercept(output int) float32 {
	if r.classes == nil {
		return 0
	}
	return kernels.Log32(r.means[output] / (1 - r.means[output]))
}

// fit returns the weights without one inner fold, averaged over the later passes.
func (r *regression) fit(output, fold int, variance float32) []float32 {
	curvature := float32(1)
	if r.classes != nil {
		curvature = 0.25
	}
	weights, mean, pulls := make([]float32, r.width), make([]float32, r.width), make([]float32, len(r.design))
	weights[0] = r.intercept(output)
	for pass := range r.passes {
		// Another stride in each pass gives another order, on which convergence depends.
		stride := int(kernels.Hash(uint64(pass))%uint64(len(r.order))) | 1
		for gcd(stride, len(r.order)) != 1 {
			stride++
		}
		for n, place := 0, 0; n < len(r.order); n, place = n+1, (place+stride)%len(r.order) {
			if place%innerFolds == fold {
				continue
			}
			i := r.order[place]
			change := (r.outputs[output][i] - r.link(dot(r.design[i], weights)) - pulls[i]) / (1 + float32(curvature*variance*r.squares[i]))
			pulls[i] += change
			step := change * variance
			for _, t := range r.design[i] {
				weights[t.place] += float32(step * t.value)
			}
		}
		for i := 0; pass >= r.passes/2 && i < len(mean); i++ {
			mean[i] += weights[i] / float32(r.passes-r.passes/2)
		}
	}
	return mean
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// chooseVariance tries priors on the first inner fold, and reports whether any beats a constant.
func (r *regression) chooseVariance(threads int) (variance float32, useful bool) {
	variances := []float32{0.02, 0.1, 0.5, 2.5, 12}
	if r.classes != nil {
		variances = []float32{0.1, 0.5, 2.5, 12, 60}
	}
	losses := make([]float64, len(variances))
	parallel.For(threads, len(variances), func(v int) {
		variances[v] /= r.meanSquare
		losses[v] = r.error(r.fit(0, 0, variances[v]))
	})
	constant := make([]float32, r.width)
	constant[0] = r.intercept(0)
	least := math.Nextafter(r.error(constant), 0)
	for v, loss := range losses {
		if loss < least {
			least, variance, useful = loss, variances[v], true
		}
	}
	return variance, useful
}

// error returns the first output's squared error on the first inner fold.
func (r *regression) error(weights []float32) (sum float64) {
	for place := 0; place < len(r.order); place += innerFolds {
		i := r.order[place]
		miss := r.outputs[0][i] - r.link(dot(r.design[i], weights))
		sum += float64(float32(miss * miss))
	}
	return sum
}
