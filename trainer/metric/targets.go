package metric

import (
	"fmt"
	"slices"

	"podium/trainer/table"
)

// Several targets share one task, binary or regression. Their predictions have a value for each target in
// every row, and their truth has the same shape. A score is the mean of the targets' scores.

// MaxTargets is the most targets that one run can fit.
const MaxTargets = 1000

// Targets is the number of targets that the predictions are for.
func (p Predictions) Targets(task Task) int {
	if task == Multiclass {
		return 1
	}
	return max(p.Width, 1)
}

// Column returns the predictions for one of several targets.
func (p Predictions) Column(target int) Predictions {
	return Predictions{Width: 1, Values: Column(p.Values, p.Width, target)}
}

// Column returns one value from each row of so many. It copies nothing if the rows have only one.
func Column(values []float64, width, column int) []float64 {
	if width <= 1 {
		return values
	}
	picked := make([]float64, len(values)/width)
	for row := range picked {
		picked[row] = values[row*width+column]
	}
	return picked
}

// Pick returns some rows of so many values each, or nil if there are no values.
func Pick(values []float64, width int, rows []int32) []float64 {
	if values == nil {
		return nil
	}
	picked := make([]float64, width*len(rows))
	for i, row := range rows {
		for column := range width {
			picked[i*width+column] = values[int(row)*width+column]
		}
	}
	return picked
}

// SideBySide joins the predictions for each target into those for all.
func SideBySide(targets []Predictions) Predictions {
	if len(targets) == 1 {
		return targets[0]
	}
	all := Predictions{Width: len(targets), Values: make([]float64, len(targets)*len(targets[0].Values))}
	for target, p := range targets {
		for row, value := range p.Values {
			all.Values[row*all.Width+target] = value
		}
	}
	return all
}

// InferSharedTask is InferTask for some columns of a table. Several are binary if each is, and otherwise regression.
func InferSharedTask(t *table.Table, names []string) Task {
	if len(names) == 1 {
		return InferTask(t.Column(names[0]))
	}
	for _, name := range names {
		if InferTask(t.Column(name)) != Binary {
			return Regression
		}
	}
	return Binary
}

// EncodeAll is Encode for some columns of a table. It returns their values row after row, and each one's classes.
func EncodeAll(t *table.Table, names []string, task Task) (truth []float64, classes [][]string, err error) {
	if len(names) > MaxTargets {
		return nil, nil, fmt.Errorf("there are %d targets, and the limit is %d", len(names), MaxTargets)
	}
	columns, classes := make([]Predictions, len(names)), make([][]string, len(names))
	for i, name := range names {
		target := t.Column(name)
		if len(names) > 1 && (task == Multiclass || task == Regression && target.Codes != nil) {
			return nil, nil, fmt.Errorf("several targets must all have two classes or all be numbers, and %q does not fit: train it on its own", name)
		}
		columns[i].Width = 1
		if columns[i].Values, classes[i], err = Encode(target, task); err != nil {
			return nil, nil, err
		}
	}
	return SideBySide(columns).Values, classes, nil
}

// ScoreEach is ScoreWith for each target.
func (m Metric) ScoreEach(task Task, truth []float64, p Predictions, weight, thresholds []float64) []float64 {
	scores := make([]float64, p.Targets(task))
	if len(scores) == 1 {
		return []float64{m.scoreOne(task, truth, p, weight, thresholds)}
	}
	for i := range scores {
		scores[i] = m.scoreOne(task, Column(truth, len(scores), i), p.Column(i), weight, ThresholdsOf(thresholds, len(scores), i))
	}
	return scores
}

// Mean is the score of several targets, from each one's.
func Mean(scores []float64) float64 {
	var all mean
	for _, score := range scores {
		all = all.with(score, 1)
	}
	return all.value()
}

// ThresholdsOf returns one target's part of the thresholds of several.
func ThresholdsOf(thresholds []float64, targets, target int) []float64 {
	if len(thresholds) == 0 {
		return nil
	}
	size := len(thresholds) / targets
	return thresholds[target*size:][:size]
}

// fitEachThresholds gives every target a part of the same length, by repeating the last step of shorter ladders.
func (m Metric) fitEachThresholds(task Task, truth []float64, p Predictions) (all []float64) {
	parts, longest := make([][]float64, p.Width), 0
	for i := range parts {
		if parts[i] = m.FitThresholds(task, Column(truth, p.Width, i), p.Column(i)); parts[i] == nil {
			return nil
		}
		longest = max(longest, len(parts[i]))
	}
	for _, part := range parts {
		all = slices.Concat(all, part, slices.Repeat(part[len(part)-1:], longest-len(part)))
	}
	return all
}

func (m Metric) eachLabels(task Task, p Predictions, thresholds []float64) []float64 {
	columns := make([]Predictions, p.Width)
	for i := range columns {
		columns[i] = Predictions{Width: 1, Values: m.Labels(task, p.Column(i), ThresholdsOf(thresholds, p.Width, i))}
	}
	return SideBySide(columns).Values
}
