package model

import (
	"context"
	"crypto/sha256"
	"slices"

	"podium/kernels"
	"podium/trainer/recipe"
	"podium/trainer/table"
)

// A Recipe is some fitted steps, which make columns for a member to read.
type Recipe struct {
	steps *recipe.Fitted
	// Members that share steps hold the same digest, so that a file has them once and a prediction runs them once.
	encoded []byte
	digest  digest
}

type digest = [sha256.Size]byte

// NewRecipe wraps fitted steps, which must not change afterwards.
func NewRecipe(steps *recipe.Fitted) (*Recipe, error) {
	encoded, err := steps.MarshalBinary()
	return &Recipe{steps, encoded, sha256.Sum256(encoded)}, err
}

func decodeRecipe(encoded []byte) (*Recipe, error) {
	steps := new(recipe.Fitted)
	return &Recipe{steps, encoded, sha256.Sum256(encoded)}, steps.UnmarshalBinary(encoded)
}

// A pass is one use of a model on one table.
type pass struct {
	ctx     context.Context
	device  kernels.Device
	table   *table.Table
	threads int
	// prepared says that the table already has the recipes' columns.
	prepared bool
	// made holds the columns of the latest member's recipes, since the next one often shares some.
	made map[digest][]*table.Column
}

func newPass(t *table.Table, threads int) *pass {
	return &pass{ctx: context.Background(), table: t, threads: threads}
}

// tableFor returns the table with the columns of a member's recipes.
func (p *pass) tableFor(member *Member) (*table.Table, error) {
	if p.prepared {
		return p.table, nil
	}
	made, t := map[digest][]*table.Column{}, p.table
	for _, r := range member.Recipes {
		columns, known := p.made[r.digest]
		if !known {
			var err error
			if columns, err = r.steps.Apply(p.ctx, p.table, recipe.Options{Device: p.device, Threads: p.threads}); err != nil {
				return nil, err
			}
		}
		made[r.digest], t = columns, WithColumns(t, columns)
	}
	p.made = made
	return t, nil
}

// WithColumns returns a table that has some more columns, in place of any of the same names.
func WithColumns(t *table.Table, columns []*table.Column) *table.Table {
	replaced := map[string]bool{}
	for _, column := range columns {
		replaced[column.Name] = true
	}
	kept := slices.DeleteFunc(slices.Clone(t.Columns), func(column *table.Column) bool { return replaced[column.Name] })
	return &table.Table{Columns: append(kept, columns...), Rows: t.Rows}
}
