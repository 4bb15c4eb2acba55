package trainer

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"podium/trainer/features"
	"podium/trainer/model"
	"podium/trainer/recipe"
	"podium/trainer/table"
)

// cachedRecipes is how many recipes a dataset keeps the columns of.
const cachedRecipes = 3

// A recipeCache keeps the steps that need no target, so that folds, targets and runs share their columns and bins.
type recipeCache struct {
	mutex sync.Mutex
	// entries ends with the most recently used.
	entries []*cachedRecipe
}

type cachedRecipe struct {
	text string

	mutex sync.Mutex
	// The rest is set once, and then only read.
	prepared *recipe.Prepared
	table    *table.Table
	source   *features.Source
	steps    []*model.Recipe
}

func (c *recipeCache) entry(text string) *cachedRecipe {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry := &cachedRecipe{text: text}
	if i := slices.IndexFunc(c.entries, func(other *cachedRecipe) bool { return other.text == text }); i >= 0 {
		entry = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	c.entries = append(slices.Delete(c.entries, 0, max(len(c.entries)+1-cachedRecipes, 0)), entry)
	return entry
}

// prepare runs the steps that need no target, unless an earlier fit has. A failure is not kept.
func (c *cachedRecipe) prepare(ctx context.Context, d *Dataset, options recipe.Options) (*recipe.Prepared, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	schema := d.outline().schema(d.Targets[0])
	if c.prepared != nil {
		return c.prepared.For(schema)
	}
	parsed, err := recipe.Parse(c.text)
	if err != nil {
		return nil, err
	}
	prepared, err := parsed.Prepare(ctx, d.Table, schema, options)
	if err == nil {
		c.steps, err = withSteps(nil, prepared.Fitted())
	}
	if err != nil {
		return nil, err
	}
	c.prepared, c.table = prepared, model.WithColumns(d.Table, prepared.Columns())
	c.source = d.source.Extend(c.table)
	return prepared, nil
}

func withSteps(steps []*model.Recipe, fitted *recipe.Fitted) ([]*model.Recipe, error) {
	if fitted == nil {
		return steps, nil
	}
	more, err := model.NewRecipe(fitted)
	return append(slices.Clip(steps), more), err
}

// prepare settles the training rows and adds the recipe's columns. Steps that use the target see it in those rows alone.
func (l *lesson) prepare(ctx context.Context, options Options) error {
	if l.params.Recipe == "" {
		return l.dropWeightless()
	}
	cached, where := l.recipes.entry(l.params.Recipe), recipe.Options{Device: options.Device, Threads: options.Threads, Blind: l.blind}
	prepared, err := cached.prepare(ctx, l.Dataset, where)
	if err != nil {
		return fmt.Errorf("recipe: %w", err)
	}
	l.widen(cached.table, cached.source)
	if err := l.dropWeightless(); err != nil {
		return err
	}
	inFold, columns, err := prepared.Fit(ctx, l.split.Train, where)
	if err != nil {
		return fmt.Errorf("recipe: %w", err)
	}
	if inFold != nil {
		wider := model.WithColumns(l.Table, columns)
		l.widen(wider, l.source.Extend(wider))
	}
	l.steps, err = withSteps(cached.steps, inFold)
	return err
}

// widen moves the lesson to a table that has more columns after the present ones.
func (l *lesson) widen(t *table.Table, source *features.Source) {
	wider := *l.Dataset
	wider.Table, wider.source, wider.candidates = t, source, slices.Concat(l.candidates, t.Names()[len(l.Table.Columns):])
	l.Dataset = &wider
}
