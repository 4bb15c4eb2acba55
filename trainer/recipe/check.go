package recipe

import (
	"context"
	"maps"
	"slices"
	"strings"

	"podium/trainer/formula"
	"podium/trainer/table"
)

// A Schema describes the training table.
type Schema struct {
	// Kinds has every column. A kind may be empty where it is not known.
	Kinds map[string]table.Kind
	// Target is the column that the word target stands for.
	Target string
	// Outcomes are the columns that rows to predict do not have, such as the targets.
	Outcomes []string
}

// KindsOf returns a Schema's Kinds for a table.
func KindsOf(t *table.Table) map[string]table.Kind {
	kinds := make(map[string]table.Kind, len(t.Columns))
	for _, column := range t.Columns {
		kinds[column.Name] = column.Kind
	}
	return kinds
}

const targetWord = "target"

func (s Schema) column(word string) string {
	if _, exists := s.Kinds[word]; !exists && word == targetWord {
		return s.Target
	}
	return word
}

// A reach is what a formula depends on.
type reach struct {
	// own is where it reads an outcome of its own row, and learned where it reads those of other rows.
	own, learned *formula.Node
	// Prediction needs these columns, and what these steps have learned.
	columns, steps map[string]bool
}

func newReach() reach { return reach{columns: map[string]bool{}, steps: map[string]bool{}} }

func (r *reach) add(other reach) {
	if r.own == nil {
		r.own = other.own
	}
	if r.learned == nil {
		r.learned = other.learned
	}
	maps.Copy(r.columns, other.columns)
	maps.Copy(r.steps, other.steps)
}

// A plan is a recipe that is known to keep each row's outcomes from it.
type plan struct {
	*Recipe
	schema  Schema
	reaches []reach
	// free has the calls of steps that read no outcome, and inFold the spellings of the others.
	free   []*formula.Node
	inFold map[string]bool
}

// Check returns what Prepare and Fit would refuse, as far as that shows without the rows.
func (r *Recipe) Check(schema Schema) error {
	if slices.Contains(slices.Collect(maps.Values(schema.Kinds)), "") {
		_, err := r.plan(schema)
		return err
	}
	// A table without rows shows up the values of a wrong kind.
	empty := &table.Table{}
	for name, kind := range schema.Kinds {
		column := &table.Column{Name: name, Kind: kind, Float64: []float64{}}
		if kind == table.Categorical || kind == table.Text {
			column.Float64, column.Codes = nil, []int32{}
		}
		empty.Columns = append(empty.Columns, column)
	}
	prepared, err := r.Prepare(context.Background(), empty, schema, Options{})
	if err == nil {
		_, _, err = prepared.Fit(context.Background(), nil, Options{})
	}
	return err
}

func (r *Recipe) plan(schema Schema) (*plan, error) {
	p, taken := &plan{Recipe: r, schema: schema, inFold: map[string]bool{}}, map[string]bool{targetWord: true}
	for name := range schema.Kinds {
		taken[strings.ToLower(name)] = true
	}
	for _, line := range r.lines {
		if taken[strings.ToLower(line.Name)] {
			return nil, line.Errorf("the table already has a column %s: give the new one another name", formula.Quote(line.Name))
		}
		reached, err := p.reach(line.Value)
		if err != nil {
			return nil, err
		}
		if own := reached.own; own != nil && !isHelper(line.Name) {
			return nil, own.Errorf("%s is not known for the rows to predict: use it inside a group statistic, a lag or a rolling statistic", own)
		}
		p.reaches = append(p.reaches, reached)
	}
	return p, nil
}

func (p *plan) reach(part *formula.Node) (reach, error) {
	all := newReach()
	err := formula.Walk(part, func(n *formula.Node) error {
		find := p.reachOfName
		if n.Form == formula.Call {
			find = p.reachOfStep
		}
		reached, err := find(n)
		all.add(reached)
		return err
	})
	return all, err
}

func (p *plan) reachOfName(n *formula.Node) (reach, error) {
	if place, made := p.places[n.Word]; made {
		reached := p.reaches[place]
		if reached.own != nil {
			reached.own = n
		}
		if reached.learned != nil {
			reached.learned = n
		}
		return reached, nil
	}
	name := p.schema.column(n.Word)
	if _, exists := p.schema.Kinds[name]; !exists {
		return reach{}, formula.Unknown(n, slices.AppendSeq(slices.Collect(maps.Keys(p.places)), maps.Keys(p.schema.Kinds)))
	}
	if name == p.schema.Target || slices.Contains(p.schema.Outcomes, name) {
		return reach{own: n}, nil
	}
	return reach{columns: map[string]bool{name: true}}, nil
}

// reachOfStep keeps what has been learned from outcomes out of further steps, which could hand a row its own back.
func (p *plan) reachOfStep(call *formula.Node) (reach, error) {
	all := newReach()
	s, err := findStep(call)
	if err != nil {
		return all, err
	}
	for i, input := range s.inputs(call) {
		reached, err := p.reach(input)
		switch {
		case err != nil:
			return all, err
		case reached.learned != nil:
			return all, reached.learned.Errorf("%s comes from other rows' targets, so %s could hand a row its own back", reached.learned, s.Name)
		case reached.own != nil && (i > 0 || !s.takesOutcome):
			return all, reached.own.Errorf("%s is not known for the rows to predict, so %s cannot take it here", reached.own, s.Name)
		case reached.own != nil:
			all.learned, p.inFold[call.String()] = call, true
		default:
			all.add(reached)
		}
	}
	if all.steps[call.String()] = true; all.learned == nil {
		p.free = append(p.free, call)
	}
	return all, nil
}
