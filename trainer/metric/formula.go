package metric

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"podium/trainer/formula"
	"podium/trainer/table"
)

var directions = map[string]bool{"minimize": false, "minimise": false, "maximize": true, "maximise": true}

// lookupFormula reads a metric such as "minimize sqrt(mean((y - p)^2))".
func lookupFormula(text string) (m Metric, isFormula bool, err error) {
	text = strings.Join(strings.Fields(text), " ")
	direction, body, _ := strings.Cut(text, " ")
	higher, isFormula := directions[strings.ToLower(direction)]
	if !isFormula {
		if strings.Contains(text, "mean(") || strings.Contains(text, "sum(") {
			return m, true, fmt.Errorf("unknown metric %q: a formula starts with minimize or maximize", text)
		}
		return m, false, nil
	}
	// Spaces in the direction's place keep the columns that errors give.
	root, err := formula.Parse(strings.Repeat(" ", len(direction)+1) + body)
	if err == nil {
		err = checkTerms(root, false)
	}
	if err == nil {
		_, err = formula.Evaluate(root, (&scoring{predictions: Predictions{Width: 1}}).scope)
	}
	if err == nil && !readsPrediction(root) {
		err = root.Errorf("it does not read the prediction, p or label")
	}
	if err != nil {
		return m, true, fmt.Errorf("the metric's formula, %w", err)
	}
	return Metric{
		Name: text, Title: body, HigherIsBetter: higher, Tasks: []Task{Binary, Multiclass, Regression},
		ofValues: func(truth []float64, p Predictions, weight weights) float64 {
			score, err := formula.Evaluate(root, (&scoring{truth, p, weight}).scope)
			if err != nil {
				return math.NaN()
			}
			return score.Number(0)
		},
	}, true, nil
}

// scoring is the rows that a formula scores.
type scoring struct {
	truth       []float64
	predictions Predictions
	weight      weights
}

// terms are a row's numbers.
var terms = map[string]func(s *scoring, row int) float64{
	"y": func(s *scoring, row int) float64 { return s.truth[row] },
	"p": func(s *scoring, row int) float64 {
		if s.predictions.Width == 1 {
			return s.predictions.Values[row]
		}
		return s.predictions.Probability(row, int(s.truth[row]))
	},
	"label": func(s *scoring, row int) float64 {
		values := s.predictions.Row(row)
		if len(values) == 1 {
			return math.RoundToEven(values[0])
		}
		return float64(slices.Index(values, slices.Max(values)))
	},
}

// aggregates make one number of all the rows'. A missing one leaves the metric undefined.
var aggregates = map[string]func(values []float64, weight weights) float64{
	"mean": func(values []float64, weight weights) float64 { return meanOf(values, weight).value() },
	"sum":  func(values []float64, weight weights) float64 { return meanOf(values, weight).sum },
	"std": func(values []float64, weight weights) float64 {
		centre, squares := meanOf(values, weight).value(), mean{}
		for row, value := range values {
			squares = squares.with((value-centre)*(value-centre), weight.at(row))
		}
		return math.Sqrt(squares.value())
	},
	"min": func(values []float64, _ weights) float64 { return slices.Min(values) },
	"max": func(values []float64, _ weights) float64 { return slices.Max(values) },
	"median": func(values []float64, _ weights) float64 {
		sorted := slices.Sorted(slices.Values(values))
		return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
	},
}

func meanOf(values []float64, weight weights) (m mean) {
	for row, value := range values {
		m = m.with(value, weight.at(row))
	}
	return m
}

// checkTerms makes sure that a formula gives one number.
func checkTerms(part *formula.Node, aggregated bool) error {
	return formula.Walk(part, func(n *formula.Node) error {
		switch {
		case n.Form == formula.Name && terms[n.Word] == nil:
			return n.Errorf("%s means nothing here: y is the truth, p the prediction and label the likeliest class", n)
		case n.Form == formula.Name && !aggregated:
			return n.Errorf("%s differs from row to row, so it must be inside an aggregate such as mean()", n)
		case n.Form == formula.Name:
			return nil
		case aggregates[n.Word] == nil:
			return formula.Unknown(n, slices.Collect(maps.Keys(aggregates)))
		}
		if err := (formula.Signature{Name: n.Word, Example: n.Word + "(y - p)", Least: 1, Most: 1}).Check(n); err != nil {
			return err
		}
		return checkTerms(n.Args[0], true)
	})
}

func readsPrediction(n *formula.Node) bool {
	return n.Form == formula.Name && n.Word != "y" || slices.ContainsFunc(n.Args, readsPrediction)
}

func (s *scoring) scope(n *formula.Node) (*table.Column, error) {
	if n.Form == formula.Name {
		values, term := make([]float64, len(s.truth)), terms[n.Word]
		for row := range values {
			values[row] = term(s, row)
		}
		return formula.Numbers(values), nil
	}
	value, err := formula.Evaluate(n.Args[0], s.scope)
	if err != nil {
		return nil, err
	}
	values, err := formula.NumbersOf(formula.Expand(value, len(s.truth)), n.Args[0])
	if len(values) == 0 || slices.ContainsFunc(values, math.IsNaN) {
		return formula.Numbers([]float64{math.NaN()}), err
	}
	return formula.Numbers([]float64{aggregates[n.Word](values, s.weight)}), nil
}
