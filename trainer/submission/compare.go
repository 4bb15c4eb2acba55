package submission

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"podium/trainer/metric"
	"podium/trainer/table"
)

// scoreColumns scores complete guesses whose rows are those of truth.
func scoreColumns(truth *table.Column, guesses *table.Table, m metric.Metric) (float64, error) {
	guess, several := guesses.Columns[0], len(guesses.Columns) > 1
	switch {
	case several && m.Suits(metric.Binary):
		return scoreClassColumns(truth, guesses, m)
	case several:
		return 0, fmt.Errorf("%s needs one column of predictions, but there are %s, and none is named %q", m.Title, listed(guesses.Names()), truth.Name)
	case m.TopK > 0:
		return scoreTopLabels(truth, guess, m.TopK), nil
	case m.WantsLabels:
		return scoreLabels(truth, guess, m)
	case truth.Kind == table.Numeric:
		values, _, err := metric.Encode(truth, metric.Regression)
		return m.Score(metric.Regression, values, predictionsOf(guess), nil), err
	}
	values, classes, err := metric.Encode(truth, metric.Multiclass)
	if err != nil {
		return 0, err
	}
	if len(classes) > 2 {
		return 0, fmt.Errorf("%s needs a probability column for each of the %d classes, %s", m.Title, len(classes), listed(classes))
	}
	return scoreProbabilities(values, predictionsOf(guess), m)
}

func predictionsOf(columns ...*table.Column) metric.Predictions {
	p := metric.Predictions{Width: len(columns), Values: make([]float64, len(columns)*columns[0].Len())}
	for i, column := range columns {
		for row := range column.Len() {
			p.Values[row*p.Width+i] = column.Number(row)
		}
	}
	return p
}

// scoreProbabilities rescales each row to sum to 1 for log loss, as Kaggle does.
func scoreProbabilities(truth []float64, p metric.Predictions, m metric.Metric) (float64, error) {
	task := metric.Binary
	if p.Width > 1 {
		task = metric.Multiclass
	}
	if m.Name != metric.Default(task).Name {
		return m.Score(task, truth, p, nil), nil
	}
	if bad := slices.IndexFunc(p.Values, func(value float64) bool { return value < 0 || value > 1 }); bad >= 0 {
		return 0, fmt.Errorf("%s needs probabilities from 0 to 1, but one is %v", m.Title, p.Values[bad])
	}
	for row := 0; row < p.Rows() && p.Width > 1; row++ {
		total := 0.0
		for _, value := range p.Row(row) {
			total += value
		}
		for class := range p.Width {
			p.Row(row)[class] /= max(total, math.SmallestNonzeroFloat64)
		}
	}
	return m.Score(task, truth, p, nil), nil
}

// scoreClassColumns takes a probability column for each class, also for classes that the solution lacks.
func scoreClassColumns(truth *table.Column, guesses *table.Table, m metric.Metric) (float64, error) {
	values, classes, err := metric.Encode(truth, metric.Multiclass)
	if err != nil {
		return 0, err
	}
	var columns []*table.Column
	for class, column := range MatchColumns(classes, guesses.Names()) {
		if column < 0 {
			return 0, fmt.Errorf("there is no column named %q, nor one for class %q, among %s", truth.Name, classes[class], listed(guesses.Names()))
		}
		columns = append(columns, guesses.Columns[column])
	}
	for _, column := range guesses.Columns {
		if !slices.Contains(columns, column) {
			columns, classes = append(columns, column), append(classes, column.Name)
		}
	}
	switch p := predictionsOf(columns...); {
	case m.WantsLabels && m.TopK == 0:
		likeliest := &table.Column{Kind: table.Categorical, Levels: classes}
		for _, class := range m.Labels(metric.Multiclass, p, nil) {
			likeliest.Codes = append(likeliest.Codes, int32(class))
		}
		return scoreLabels(truth, likeliest, m)
	case m.Suits(metric.Multiclass):
		return scoreProbabilities(values, p, m)
	case len(columns) > 2:
		return 0, fmt.Errorf("%s is for two classes, but there are %d", m.Title, len(columns))
	}
	return scoreProbabilities(values, predictionsOf(columns[1]), m)
}

// scoreLabels takes labels, or probabilities of the last of two classes, or numbers to round if the metric suits a regression.
func scoreLabels(truth, guess *table.Column, m metric.Metric) (float64, error) {
	values, classes, err := metric.Encode(truth, metric.Multiclass)
	if err != nil {
		return 0, err
	}
	find := classFinder(classes)
	indexes, numbers := make([]float64, len(guess.Levels)), make([]float64, len(guess.Levels))
	var unknown []string
	for code, level := range guess.Levels {
		numbers[code] = table.ParseNumber(strings.Replace(level, ",", ".", 1))
		if indexes[code] = float64(find(level)); indexes[code] < 0 {
			indexes[code], unknown = float64(len(classes)+len(unknown)), append(unknown, level)
		}
	}
	byRow := func(byLevel []float64) metric.Predictions {
		p := metric.Predictions{Width: 1, Values: make([]float64, len(values))}
		for row, code := range guess.Codes {
			p.Values[row] = byLevel[code]
		}
		return p
	}
	// A class that the solution happens to lack is a wrong label; anything else is a wrong kind of file.
	fractional := slices.ContainsFunc(unknown, func(label string) bool { value := table.ParseNumber(label); return value > math.Floor(value) })
	switch {
	case len(classes) > 2 && !m.Suits(metric.Multiclass):
		return 0, fmt.Errorf("%s is for two classes, but %q has %d", m.Title, truth.Name, len(classes))
	case unknown != nil && len(classes) == 2 && slices.Min(numbers) >= 0 && slices.Max(numbers) <= 1:
		return m.Score(metric.Binary, values, byRow(numbers), nil), nil
	case truth.Kind == table.Numeric && !slices.ContainsFunc(numbers, math.IsNaN):
		return m.Score(metric.Regression, predictionsOf(truth).Values, byRow(numbers), nil), nil
	case len(unknown) == len(guess.Levels) || fractional || unknown != nil && (!m.Suits(metric.Multiclass) || m.Suits(metric.Regression)):
		return 0, fmt.Errorf("%s needs labels such as %s, not %s", m.Title, listed(classes), listed(unknown))
	}
	return m.ScoreLabels(values, byRow(indexes).Values, nil), nil
}

func scoreTopLabels(truth, guess *table.Column, k int) float64 {
	labelsOf := func(c *table.Column, row int) []string {
		labels := strings.Fields(c.String(row))
		for i, label := range labels {
			labels[i] = table.Canonical(label)
		}
		return labels
	}
	total := 0.0
	for row := range truth.Len() {
		total += metric.AveragePrecisionAtK(labelsOf(truth, row), labelsOf(guess, row), k)
	}
	return total / float64(truth.Len())
}
