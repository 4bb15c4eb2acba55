package recipe

import (
	"context"
	"maps"
	"slices"

	"podium/trainer/table"
)

// Prepared is the part of a recipe that reads no outcome, worked out on all of a table's rows.
// Every fit on that table can share it, also at the same time.
type Prepared struct {
	shared  evaluation
	columns []*table.Column
	fitted  *Fitted
}

// Prepare checks a recipe against the training table, and works out what needs no target.
func (r *Recipe) Prepare(ctx context.Context, t *table.Table, schema Schema, options Options) (*Prepared, error) {
	checked, err := r.plan(schema)
	if err != nil {
		return nil, err
	}
	p := &Prepared{shared: evaluation{
		Recipe: r, Options: options, ctx: ctx, table: t, plan: checked, values: map[string]*table.Column{}, states: map[string]*state{},
	}}
	for _, call := range checked.free {
		if _, err := p.shared.scope(call); err != nil {
			return nil, err
		}
	}
	p.fitted, p.columns, err = p.shared.learn(false)
	return p, err
}

// For returns the same work for a schema that differs only in which of its outcomes is the target.
func (p *Prepared) For(schema Schema) (_ *Prepared, err error) {
	other := *p
	other.shared.plan, err = p.shared.Recipe.plan(schema)
	return &other, err
}

// Columns returns the new columns that read no outcome.
func (p *Prepared) Columns() []*table.Column { return p.columns }

// Fitted returns what makes Columns for another table, or nil if there are none.
func (p *Prepared) Fitted() *Fitted { return p.fitted }

// Fit works out the other columns for all of the table's rows, from the outcomes of the training rows alone.
// It returns nothing if there are none.
func (p *Prepared) Fit(ctx context.Context, train []int32, options Options) (*Fitted, []*table.Column, error) {
	e := p.shared
	e.ctx, e.Options, e.train, e.values, e.states = ctx, options, train, maps.Clone(e.values), maps.Clone(e.states)
	return e.learn(true)
}

// learn makes either the columns that are learned from outcomes or the others.
func (e *evaluation) learn(fromOutcomes bool) (*Fitted, []*table.Column, error) {
	f, needs := &Fitted{recipe: e.Recipe, stored: stored{Text: e.String()}}, newReach()
	for i, line := range e.lines {
		if reached := e.plan.reaches[i]; !isHelper(line.Name) && fromOutcomes == (reached.learned != nil) {
			f.stored.Names = append(f.stored.Names, line.Name)
			needs.add(reached)
		}
	}
	columns, err := e.made(f.stored.Names)
	if err != nil || len(columns) == 0 {
		return nil, nil, err
	}
	f.stored.Kinds, f.stored.States = map[string]table.Kind{}, map[string]*state{}
	for name := range needs.columns {
		f.stored.Kinds[name] = e.table.Column(name).ReadAs()
	}
	for call := range needs.steps {
		f.stored.States[call] = e.states[call]
	}
	return f, columns, nil
}

// Fitted makes some of a recipe's columns for rows to predict. It is safe for concurrent use.
type Fitted struct {
	recipe *Recipe
	stored stored
}

// Names lists the columns that Apply makes.
func (f *Fitted) Names() []string { return slices.Clone(f.stored.Names) }

// Kinds says which columns Apply reads, and as what.
func (f *Fitted) Kinds() map[string]table.Kind { return maps.Clone(f.stored.Kinds) }

// Apply returns the new columns for a table, of which it reads no outcome.
func (f *Fitted) Apply(ctx context.Context, t *table.Table, options Options) ([]*table.Column, error) {
	e := evaluation{Recipe: f.recipe, Options: options, ctx: ctx, table: t, values: map[string]*table.Column{}, states: f.stored.States}
	return e.made(f.stored.Names)
}

// Make learns from all of a training table, and returns the recipe's columns for that table or for another.
func (r *Recipe) Make(ctx context.Context, train *table.Table, target string, rows *table.Table) (*table.Table, error) {
	prepared, err := r.Prepare(ctx, train, Schema{Kinds: KindsOf(train), Target: target}, Options{})
	if err != nil {
		return nil, err
	}
	e := prepared.shared
	e.train = rowsBelow(train.Rows)
	columns, err := e.made(r.Names())
	if err == nil && rows != train {
		e.table, e.plan, e.values = rows, nil, map[string]*table.Column{}
		columns, err = e.made(r.Names())
	}
	return &table.Table{Columns: columns, Rows: rows.Rows}, err
}
