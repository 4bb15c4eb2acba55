package recipe

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/kernels"
	"podium/trainer/formula"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// Options say how to work. Device and Threads never change a result, and may be left empty.
type Options struct {
	Device  kernels.Device
	Threads int
	// Blind keeps the outcomes of a fit's other rows from the lags of rows that are predicted later.
	// Those must not have seen them if they go back into training, as pseudo-labels do.
	Blind bool
}

// An evaluation works out a recipe's lines for one table, each line and each step once.
type evaluation struct {
	*Recipe
	Options
	ctx   context.Context
	table *table.Table
	// values are by the spelling of a name or a call, and states by that of a call.
	values map[string]*table.Column
	states map[string]*state

	// plan is only there while steps learn. They may read the outcomes of the rows in train.
	plan  *plan
	train []int32
}

func (e *evaluation) scope(n *formula.Node) (*table.Column, error) {
	if err := e.ctx.Err(); err != nil {
		return nil, err
	}
	if n.Form == formula.Name {
		return e.named(n.Word)
	}
	key := n.String()
	if value := e.values[key]; value != nil {
		return value, nil
	}
	s, err := findStep(n)
	switch {
	case err != nil:
	case e.plan != nil:
		e.values[key], e.states[key], err = s.learn(e, n)
	case e.states[key] == nil:
		err = errDamaged
	default:
		e.values[key], err = s.apply(e, n, e.states[key])
	}
	return e.values[key], err
}

var errDamaged = errors.New("the model's recipe is damaged")

func (e *evaluation) named(name string) (value *table.Column, err error) {
	if place, made := e.places[name]; made {
		key := formula.Quote(name)
		if e.values[key] == nil {
			e.values[key], err = e.column(e.lines[place].Value)
		}
		return e.values[key], err
	}
	if e.plan != nil {
		name = e.plan.schema.column(name)
	}
	if value = e.table.Column(name); value == nil {
		return nil, fmt.Errorf("the table has no column %q, which the recipe needs", name)
	}
	return value, nil
}

// made returns the columns of some lines.
func (e *evaluation) made(names []string) (columns []*table.Column, err error) {
	for _, name := range names {
		value, err := e.named(name)
		if err != nil {
			return nil, err
		}
		column := *value
		column.Name = name
		columns = append(columns, &column)
	}
	return columns, nil
}

func (e *evaluation) column(n *formula.Node) (*table.Column, error) {
	value, err := formula.Evaluate(n, e.scope)
	if err != nil {
		return nil, err
	}
	return formula.Expand(value, e.table.Rows), nil
}

// keys returns the columns to group by. With none, all rows are one group.
func (e *evaluation) keys(nodes []*formula.Node) (columns []*table.Column, err error) {
	if len(nodes) == 0 {
		nodes = []*formula.Node{{Form: formula.Number}}
	}
	columns = make([]*table.Column, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		columns[i], err = e.column(nodes[i])
	}
	return columns, err
}

// numbers counts an outcome with two classes as 1 for the one that sorts last, as predictions do.
func (e *evaluation) numbers(n *formula.Node, isOutcome bool) ([]float64, error) {
	value, err := e.column(n)
	if err != nil {
		return nil, err
	}
	if isOutcome && len(value.Levels) == 2 {
		ranks, _, err := metric.Encode(&table.Column{Codes: []int32{0, 1}, Levels: value.Levels}, metric.Binary)
		return formula.Pick(formula.Numbers(ranks), value.Codes).Float64, err
	}
	return formula.NumbersOf(value, n)
}

// inFold says whether a step that is learning reads an outcome.
func (e *evaluation) inFold(call *formula.Node) bool { return e.plan.inFold[call.String()] }

// only returns the values of some rows in their places, and leaves the others missing.
func only(values []float64, rows []int32) []float64 {
	kept := slices.Repeat([]float64{math.NaN()}, len(values))
	for _, row := range rows {
		kept[row] = values[row]
	}
	return kept
}
