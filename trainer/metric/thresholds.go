package metric

import (
	"math"
	"slices"
)

const (
	mostCutPasses = 20
	mostOrdinals  = 100
)

// FitThresholds finds the thresholds that turn these predictions, which should be out-of-fold, into the
// best-scoring labels. It returns nil where there is nothing to fit. The result is for Labels and ScoreWith:
//   - binary: the one probability above which a row gets the last class;
//   - an ordinal metric: labels and the cuts between them in turn, such as 1, 1.6, 2, 2.4, 3;
//   - multiclass otherwise: a divisor for each class's probability.
func (m Metric) FitThresholds(task Task, truth []float64, p Predictions) []float64 {
	switch {
	case m.ofLabels == nil || len(truth) == 0:
		return nil
	case p.Targets(task) > 1:
		return m.fitEachThresholds(task, truth, p)
	case task == Binary:
		return m.fitCuts([]float64{0, 1}, truth, p.Values)
	case !m.ordinal:
		return m.fitDivisors(truth, p)
	}
	labels := distinct(truth)
	if len(labels) > mostOrdinals {
		return nil
	}
	ladder := []float64{labels[0]}
	for i, cut := range m.fitCuts(labels, positions(labels, truth), expectedValues(p)) {
		ladder = append(ladder, cut, labels[i+1])
	}
	return ladder
}

// Labels gives each row a class index, or for regression a value of the target.
// With nil thresholds it is the likeliest class, or the nearest whole number.
func (m Metric) Labels(task Task, p Predictions, thresholds []float64) []float64 {
	if p.Targets(task) > 1 {
		return m.eachLabels(task, p, thresholds)
	}
	labels := make([]float64, p.Rows())
	switch {
	case task == Binary:
		cut := 0.5
		if len(thresholds) > 0 {
			cut = thresholds[0]
		}
		for row, probability := range p.Values {
			label := 0
			if probability > cut {
				label = 1
			}
			labels[row] = float64(label)
		}
	case m.ordinal && len(thresholds) > 0:
		for row, value := range expectedValues(p) {
			step := 0
			for step+2 < len(thresholds) && value > thresholds[step+1] {
				step += 2
			}
			labels[row] = thresholds[step]
		}
	case task == Regression:
		for row, value := range p.Values {
			labels[row] = math.Round(value) + 0 // adding 0 turns -0 into 0
		}
	default:
		for row := range labels {
			labels[row] = float64(likeliest(p.Row(row), thresholds))
		}
	}
	return labels
}

func likeliest(probabilities, divisors []float64) int {
	best, highest := 0, math.Inf(-1)
	for class, probability := range probabilities {
		if class < len(divisors) {
			probability /= divisors[class]
		}
		if probability > highest {
			best, highest = class, probability
		}
	}
	return best
}

// expectedValues is each row's value, or the mean class index under its probabilities.
func expectedValues(p Predictions) []float64 {
	if p.Width == 1 {
		return p.Values
	}
	values := make([]float64, p.Rows())
	for row := range values {
		for class, probability := range p.Row(row) {
			values[row] += float64(float64(class) * probability)
		}
	}
	return values
}

// fitDivisors tries the class counts to the powers ¼, ½, ¾ and 1. A free divisor for each class would overfit rare ones.
func (m Metric) fitDivisors(truth []float64, p Predictions) []float64 {
	roots := slices.Repeat([]float64{1}, p.Width)
	for _, class := range truth {
		roots[int(class)]++
	}
	for class, count := range roots {
		roots[class] = math.Sqrt(math.Sqrt(count / float64(len(truth))))
	}
	divisors := slices.Repeat([]float64{1}, p.Width)
	best, bestScore := slices.Clone(divisors), m.Score(Multiclass, truth, p, nil)
	for range 4 {
		for class := range divisors {
			divisors[class] *= roots[class]
		}
		if score := m.ScoreWith(Multiclass, truth, p, nil, divisors); score > bestScore {
			best, bestScore = slices.Clone(divisors), score
		}
	}
	return best
}

// cutSearch moves the cuts between neighbouring labels over rows sorted by prediction.
type cutSearch struct {
	values []float64 // ascending
	truth  []int     // the position of each row's label
	cuts   []float64
	counts confusion
}

// fitCuts starts halfway between labels, and moves one cut at a time to its best place until none gains.
func (m Metric) fitCuts(labels, truth, values []float64) []float64 {
	s := cutSearch{counts: newConfusion(len(labels))}
	for i := range len(labels) - 1 {
		s.cuts = append(s.cuts, (labels[i]+labels[i+1])/2)
	}
	for tied := range tiedRows(Predictions{1, values}, 0) {
		for _, r := range tied {
			s.values, s.truth = append(s.values, values[r.row]), append(s.truth, int(truth[r.row]))
			label, _ := slices.BinarySearch(s.cuts, values[r.row])
			s.counts.add(int(truth[r.row]), label, 1)
		}
	}
	for range mostCutPasses {
		before := slices.Clone(s.cuts)
		for cut := range s.cuts {
			s.improve(cut, m.ofLabels)
		}
		if len(s.cuts) == 1 || slices.Equal(before, s.cuts) {
			break
		}
	}
	return s.cuts
}

// improve sweeps one cut from its lower neighbour to its upper one, and leaves it where it scored best.
func (s *cutSearch) improve(cut int, score func(confusion) float64) {
	low, high := s.rowsBelow(cut-1), s.rowsBelow(cut+1)
	best, bestScore := s.rowsBelow(cut), score(s.counts)
	s.relabel(low, best, cut, cut+1)
	for row := low; row < high; row++ {
		s.relabel(row, row+1, cut+1, cut)
		if row+1 == high || s.values[row] == s.values[row+1] {
			continue
		}
		if candidate := score(s.counts); candidate > bestScore {
			best, bestScore = row+1, candidate
			// The midpoint of adjacent floats may round up, which would put the upper row below the cut.
			s.cuts[cut] = min((s.values[row]+s.values[row+1])/2, math.Nextafter(s.values[row+1], math.Inf(-1)))
		}
	}
	s.relabel(best, high, cut, cut+1)
}

func (s *cutSearch) rowsBelow(cut int) int {
	switch {
	case cut < 0:
		return 0
	case cut == len(s.cuts):
		return len(s.values)
	}
	rows, _ := slices.BinarySearch(s.values, math.Nextafter(s.cuts[cut], math.Inf(1)))
	return rows
}

func (s *cutSearch) relabel(start, end, from, to int) {
	for _, actual := range s.truth[start:end] {
		s.counts.add(actual, from, -1)
		s.counts.add(actual, to, 1)
	}
}
