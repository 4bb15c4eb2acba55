package metric

import (
	"math"
	"slices"

	"podium/trainer/table"
)

// confusion is what label metrics need of a confusion matrix. It is linear in the number of labels.
type confusion struct {
	// Weight by label: of rows that have it, that were given it, and both.
	actual, predicted, right []float64
	// squaredMiss sums weight × (actual - predicted)².
	squaredMiss float64
}

func newConfusion(labels int) confusion {
	return confusion{actual: make([]float64, labels), predicted: make([]float64, labels), right: make([]float64, labels)}
}

// add counts rows. A negative weight takes them out again.
func (c *confusion) add(actual, predicted int, weight float64) {
	c.actual[actual] += weight
	c.predicted[predicted] += weight
	hit := 0
	if actual == predicted {
		hit = 1
	}
	c.right[actual] += float64(float64(hit) * weight)
	c.squaredMiss += float64(weight * float64((actual-predicted)*(actual-predicted)))
}

func tally(truth, labels []float64, weight weights) confusion {
	count, dense := countIndexes(truth, labels)
	if !dense {
		known := distinct(truth, labels)
		count, truth, labels = len(known), positions(known, truth), positions(known, labels)
	}
	c := newConfusion(max(count, 2))
	for row, y := range truth {
		c.add(int(y), int(labels[row]), weight.at(row))
	}
	return c
}

// countIndexes counts the labels if they are 0, 1, 2… with none left out, or nothing but 0 and 1.
func countIndexes(lists ...[]float64) (count int, dense bool) {
	var seen [table.MaxClasses]bool
	for _, list := range lists {
		for _, label := range list {
			index := int(label)
			if uint(index) >= uint(len(seen)) || float64(index) != label {
				return 0, false
			}
			seen[index], count = true, max(count, index+1)
		}
	}
	return count, count <= 2 || !slices.Contains(seen[:count], false)
}

// distinct lists the values in ascending order, once each.
func distinct(lists ...[]float64) []float64 {
	p := Predictions{1, slices.Concat(lists...)}
	var values []float64
	for tied := range tiedRows(p, 0) {
		values = append(values, p.Values[tied[0].row])
	}
	return values
}

func positions(known, values []float64) []float64 {
	found := make([]float64, len(values))
	for row, value := range values {
		position, _ := slices.BinarySearch(known, value)
		found[row] = float64(position)
	}
	return found
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func dot(a, b []float64) (total float64) {
	for i := range a {
		total += float64(a[i] * b[i])
	}
	return total
}

func accuracy(c confusion) float64 { return sum(c.right) / sum(c.actual) }

func balancedAccuracy(c confusion) float64 {
	var recall mean
	for label, actual := range c.actual {
		if actual > 0 {
			recall = recall.with(c.right[label]/actual, 1)
		}
	}
	return recall.value()
}

func (c confusion) f1(label int) float64 {
	if c.right[label] == 0 {
		return 0
	}
	return 2 * c.right[label] / (c.actual[label] + c.predicted[label])
}

func binaryF1(c confusion) float64 { return c.f1(1) }

func macroF1(c confusion) float64 {
	var average mean
	for label := range c.actual {
		if c.actual[label]+c.predicted[label] > 0 {
			average = average.with(c.f1(label), 1)
		}
	}
	return average.value()
}

func matthews(c confusion) float64 {
	// Each margin is squared by its own sum, so that a single label gives a spread of exactly 0.
	spread := func(margin []float64) float64 {
		total := sum(margin)
		return float64(total*total) - dot(margin, margin)
	}
	scale := spread(c.actual) * spread(c.predicted)
	if scale <= 0 {
		return 0
	}
	return (float64(sum(c.right)*sum(c.actual)) - dot(c.actual, c.predicted)) / math.Sqrt(scale)
}

// quadraticKappa gets the squared miss that chance would give from the margins' first two moments.
func quadraticKappa(c confusion) float64 {
	var actual, predicted, squares float64
	for label := range c.actual {
		x := float64(label)
		actual += float64(x * c.actual[label])
		predicted += float64(x * c.predicted[label])
		squares += float64(x * x * (c.actual[label] + c.predicted[label]))
	}
	return 1 - c.squaredMiss/(squares-2*actual*predicted/sum(c.actual))
}
