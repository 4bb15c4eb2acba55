package recipe

import (
	"slices"

	"podium/trainer/formula"
	"podium/trainer/group"
	"podium/trainer/internal/canonical"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

// stored is a fitted recipe in a model file.
type stored struct {
	Text   string
	Names  []string
	Kinds  map[string]table.Kind
	States map[string]*state
}

// A state is what one step has learned.
type state struct {
	// InFold says that it was learned from an outcome.
	InFold bool `cbor:",omitempty"`
	// Keys has a row for each group.
	Keys    keys     `cbor:",omitempty"`
	Tally   *tally   `cbor:",omitempty"`
	History *history `cbor:",omitempty"`

	Nearby   *neighbors.Nearby   `cbor:",omitempty"`
	Clusters *neighbors.Clusters `cbor:",omitempty"`
}

// MarshalBinary gives equal bytes for recipes that make equal columns in the same way.
func (f *Fitted) MarshalBinary() ([]byte, error) { return canonical.Marshal(f.stored) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (f *Fitted) UnmarshalBinary(data []byte) (err error) {
	if err := canonical.Unmarshal(data, &f.stored); err != nil {
		return err
	}
	f.recipe, err = Parse(f.stored.Text)
	return err
}

// cells are a column's values, without what only its file cared about.
type cells struct {
	Kind    table.Kind
	Numbers []float64 `cbor:",omitempty"`
	Codes   []int32   `cbor:",omitempty"`
	Levels  []string  `cbor:",omitempty"`
}

func cellsOf(column *table.Column, rows []int32) cells {
	picked := formula.Pick(column, rows)
	return cells{picked.Kind, picked.Float64, picked.Codes, picked.Levels}
}

// column returns nil unless the cells are sound and so many.
func (c cells) column(rows int) *table.Column {
	column := &table.Column{Kind: c.Kind, Float64: c.Numbers}
	if c.Kind == table.Categorical {
		column = &table.Column{Kind: c.Kind, Codes: c.Codes, Levels: c.Levels}
	}
	if column.Len() != rows || !within(c.Codes, -1, len(c.Levels)) {
		return nil
	}
	return column
}

func within(codes []int32, least int32, end int) bool {
	return !slices.ContainsFunc(codes, func(code int32) bool { return code < least || int(code) >= end })
}

type keys []cells

func keysOf(columns []*table.Column, groups *group.Groups) (k keys) {
	for _, column := range columns {
		k = append(k, cellsOf(column, groups.Firsts))
	}
	return k
}

// find returns the group of each row of some columns among so many groups, or -1.
func (k keys) find(columns []*table.Column, groups int) ([]int32, error) {
	own := make([]*table.Column, len(k))
	for i := range k {
		own[i] = k[i].column(groups)
	}
	switch {
	case len(own) != len(columns) || slices.Contains(own, nil):
		return nil, errDamaged
	case groups == 0:
		return slices.Repeat([]int32{-1}, columns[0].Len()), nil
	}
	return group.ByWithMissing(own...).Find(columns...), nil
}
