package metric

import (
	"cmp"
	"math"
	"slices"
)

// auc for multiclass is the mean of one-against-the-rest AUCs over the classes that are present.
func auc(truth []float64, p Predictions, weight weights) float64 {
	if p.Width == 1 {
		return classAUC(truth, 1, p, 0, weight)
	}
	var average mean
	for class := range p.Width {
		if area := classAUC(truth, float64(class), p, class, weight); !math.IsNaN(area) {
			average = average.with(area, 1)
		}
	}
	return average.value()
}

func classAUC(truth []float64, class float64, p Predictions, column int, weight weights) float64 {
	var positives, negatives, pairs float64
	for tied := range tiedRows(p, column) {
		positive, negative := splitWeight(tied, truth, class, weight)
		pairs += float64(positive * (negatives + float64(negative/2)))
		positives += positive
		negatives += negative
	}
	return pairs / (positives * negatives)
}

// splitWeight sums the weight of the rows that are of the class, and of the others.
func splitWeight(rows []ranked, truth []float64, class float64, weight weights) (positive, negative float64) {
	for _, r := range rows {
		// Arithmetic instead of a branch on the class, which would be mispredicted half of the time.
		isClass := 0
		if truth[r.row] == class {
			isClass = 1
		}
		share := float64(float64(isClass) * weight.at(r.row))
		positive += share
		negative += weight.at(r.row) - share
	}
	return positive, negative
}

func averagePrecision(truth []float64, p Predictions, weight weights) float64 {
	negated := make([]float64, len(p.Values))
	for row, value := range p.Values {
		negated[row] = -value
	}
	var precision mean
	var chosen float64
	for tied := range tiedRows(Predictions{1, negated}, 0) {
		positive, negative := splitWeight(tied, truth, 1, weight)
		chosen += positive + negative
		if positive > 0 {
			precision = precision.with((precision.weight+positive)/chosen, positive)
		}
	}
	return precision.value()
}

// gini is 2·AUC - 1 on a binary target.
func gini(truth []float64, p Predictions, weight weights) float64 {
	return rankCovariance(truth, p, weight) / rankCovariance(truth, Predictions{1, truth}, weight)
}

// rankCovariance is, but for a constant factor, the area between the Lorenz curve and the diagonal. Ties share their mean rank.
func rankCovariance(truth []float64, p Predictions, weight weights) float64 {
	var total, below, covariance float64
	for row := range truth {
		total += weight.at(row)
	}
	for tied := range tiedRows(p, 0) {
		var group mean
		for _, r := range tied {
			group = group.with(truth[r.row], weight.at(r.row))
		}
		above := total - below - group.weight
		covariance += float64(group.sum * (below - above))
		below += group.weight
	}
	return covariance
}

// meanReciprocalRank is MAP@K with one right class a row. Ties go to the earlier class, as in TopClasses.
func meanReciprocalRank(truth []float64, p Predictions, weight weights, k int) float64 {
	var average mean
	for row, y := range truth {
		right, rank := p.Probability(row, int(y)), 1
		for class := range p.classes() {
			if probability := p.Probability(row, class); probability > right || probability == right && class < int(y) {
				rank++
			}
		}
		credit := 0.0
		if rank <= k {
			credit = 1 / float64(rank)
		}
		average = average.with(credit, weight.at(row))
	}
	return average.value()
}

// TopClasses lists a row's k likeliest classes, best first.
func (p Predictions) TopClasses(row, k int) []int {
	classes := make([]int, p.classes())
	for class := range classes {
		classes[class] = class
	}
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(p.Probability(row, b), p.Probability(row, a)) })
	return classes[:min(k, len(classes))]
}

// AveragePrecisionAtK is one row's term of MAP@K, for any number of right labels. A repeated guess earns nothing.
func AveragePrecisionAtK(right, guesses []string, k int) float64 {
	var hits, sum float64
	for i, guess := range guesses[:min(k, len(guesses))] {
		if slices.Contains(right, guess) && !slices.Contains(guesses[:i], guess) {
			hits++
			sum += hits / float64(i+1)
		}
	}
	return sum / float64(max(1, min(k, len(right))))
}
