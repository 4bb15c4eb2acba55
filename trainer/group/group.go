// Package group gathers a table's rows by key and summarises them, with the same bits on every machine.
package group

import (
	"math"
	"slices"
	"sync"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/trainer/table"
)

// Groups numbers the distinct keys of some rows, in order of first appearance. It is safe for concurrent use.
type Groups struct {
	// Of has each row's group, or -1 for a row that is in none.
	Of    []int32
	Count int
	// Firsts has each group's first row.
	Firsts []int32

	keys        []*table.Column
	withMissing bool
	// values numbers each key column. pairs[i] numbers the keys up to column i+1, as the keys up to i and its value.
	values      []*values
	pairs       []*index
	inFileOrder func() Members
}

// By groups rows by one or more columns of any kind. A row that lacks part of its key is in no group.
func By(keys ...*table.Column) *Groups { return by(keys, false) }

// ByWithMissing is By, but takes a missing value for a value like any other.
func ByWithMissing(keys ...*table.Column) *Groups { return by(keys, true) }

func by(keys []*table.Column, withMissing bool) *Groups {
	g := &Groups{keys: keys, withMissing: withMissing}
	for i, key := range keys {
		distinct, codes := numberValues(key, withMissing)
		if g.values = append(g.values, distinct); i == 0 {
			g.Of, g.Firsts = codes, distinct.firsts
			continue
		}
		pairs := newIndex(uint64(len(g.Firsts))*uint64(len(distinct.firsts)), len(codes))
		for row, code := range codes {
			if g.Of[row] >= 0 && code >= 0 {
				g.Of[row] = pairs.add(distinct.pair(g.Of[row], code), row)
			} else {
				g.Of[row] = -1
			}
		}
		g.pairs, g.Firsts = append(g.pairs, pairs), pairs.firsts
	}
	g.Count, g.inFileOrder = len(g.Firsts), sync.OnceValue(g.listMembers)
	return g
}

// Find returns the group of each row of another table, or -1. Kinds may differ: the number 1 matches "1" and "1.0".
func (g *Groups) Find(keys ...*table.Column) []int32 {
	found := g.values[0].find(keys[0], g.withMissing)
	for i, pairs := range g.pairs {
		distinct := g.values[i+1]
		codes := distinct.find(keys[i+1], g.withMissing)
		parallel.Spans(0, len(found), func(first, end int) {
			for row := first; row < end; row++ {
				if found[row] >= 0 && codes[row] >= 0 {
					found[row] = pairs.find(distinct.pair(found[row], codes[row]))
				} else {
					found[row] = -1
				}
			}
		})
	}
	return found
}

// Keys returns the key columns with a row for each group. Grouping those again gives the same numbers.
func (g *Groups) Keys() []*table.Column {
	return (&table.Table{Columns: g.keys}).Take(g.Firsts).Columns
}

// Sizes counts each group's rows.
func (g *Groups) Sizes() []float64 {
	sizes := make([]float64, g.Count)
	for _, group := range g.Of {
		if group >= 0 {
			sizes[group]++
		}
	}
	return sizes
}

// Gather returns the value at each position, and NaN for -1.
func Gather(values []float64, positions []int32) []float64 {
	return gather(values, positions, math.NaN())
}

// Take copies a column's cells at some rows. Row -1 gives a missing value.
func Take(c *table.Column, rows []int32) *table.Column {
	taken := *c
	switch {
	case c.Codes != nil:
		taken.Codes = gather(c.Codes, rows, -1)
	case c.Float32 != nil:
		taken.Float32 = gather(c.Float32, rows, float32(math.NaN()))
	default:
		taken.Float64 = Gather(c.Float64, rows)
	}
	return &taken
}

// Follow returns the entry of next at each position, and -1 for -1.
func Follow(next, positions []int32) []int32 { return gather(next, positions, -1) }

func gather[T any](values []T, positions []int32, missing T) []T {
	gathered := memory.Make[T](len(positions))
	parallel.Spans(0, len(positions), func(first, end int) {
		for i := first; i < end; i++ {
			if position := positions[i]; position >= 0 {
				gathered[i] = values[position]
			} else {
				gathered[i] = missing
			}
		}
	})
	return slices.Clip(gathered)
}
