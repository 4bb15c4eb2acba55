package recipe

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"podium/trainer/formula"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// An Adjustment is one formula that makes new predictions from old ones, p, and from the rows' columns.
type Adjustment struct {
	recipe *Recipe
	schema Schema
}

const predictionWord = "p"

// NewAdjustment checks a formula against the columns that both train and test have.
func NewAdjustment(text string, kinds map[string]table.Kind) (*Adjustment, error) {
	root, err := formula.Parse(text)
	if err != nil {
		return nil, err
	}
	// The sum refuses categories, and no formula can spell the line's name.
	amount := &formula.Node{Position: root.Position, Form: formula.Call, Word: "+", Args: []*formula.Node{root, {Form: formula.Number}}}
	line := formula.Assignment{Position: root.Position, Value: amount}
	a := &Adjustment{&Recipe{lines: []formula.Assignment{line}, places: map[string]int{"": 0}}, Schema{Kinds: map[string]table.Kind{}}}
	maps.Copy(a.schema.Kinds, kinds)
	a.schema.Kinds[predictionWord] = table.Numeric
	if err := a.recipe.checkCalls(root, 0); err != nil {
		return nil, err
	}
	return a, a.recipe.Check(a.schema)
}

// Apply adjusts the predictions for a table's rows, of which alone groups are made. The formula is applied to each
// class or target in turn. Probabilities are kept between 0 and 1, and those of several classes add up to 1.
func (a *Adjustment) Apply(ctx context.Context, t *table.Table, task metric.Task, old metric.Predictions) (metric.Predictions, error) {
	adjusted := metric.Predictions{Width: old.Width, Values: make([]float64, len(old.Values))}
	for output := range old.Width {
		p := formula.Numbers(old.Column(output).Values)
		p.Name = predictionWord
		prepared, err := a.recipe.Prepare(ctx, &table.Table{Columns: slices.Concat([]*table.Column{p}, t.Columns), Rows: t.Rows}, a.schema, Options{})
		if err != nil {
			return adjusted, err
		}
		for row, value := range prepared.Columns()[0].Float64 {
			if math.IsNaN(value) {
				return adjusted, fmt.Errorf("the formula gives no number for a row whose p is %v; fill(…, p) leaves such rows as they are", p.Number(row))
			}
			if task != metric.Regression {
				value = min(max(value, 0), 1)
			}
			adjusted.Row(row)[output] = value
		}
	}
	for row := 0; task == metric.Multiclass && row < t.Rows; row++ {
		total := 0.0
		for _, value := range adjusted.Row(row) {
			total += value
		}
		if total == 0 {
			return adjusted, fmt.Errorf("the formula leaves no class any probability in a row that had %.3g", old.Row(row))
		}
		for class := range adjusted.Width {
			adjusted.Row(row)[class] /= total
		}
	}
	return adjusted, nil
}
