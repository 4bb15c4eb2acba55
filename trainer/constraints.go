package trainer

import (
	"fmt"
	"slices"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/params"
	"podium/trainer/table"
)

// The last of the 64 interaction groups holds the columns that no group lists.
const (
	mostGroups = 63
	unlisted   = 1 << mostGroups
)

// constraints are what parameters say of single columns.
type constraints struct {
	ignored  map[string]bool
	monotone map[string]int
	groups   map[string]uint64 // nil without interaction constraints
}

func (d *Dataset) newConstraints(p params.Params, columns []string) (constraints, error) {
	c := constraints{ignored: map[string]bool{}, monotone: map[string]int{}}
	// A column that is no feature anyway may still be named.
	ignored := slices.DeleteFunc(slices.Clone(p.IgnoredFeatures), func(name string) bool {
		return d.Table.Column(name) != nil && table.Find(columns, name) < 0
	})
	places, err := params.Locate(ignored, columns)
	if err != nil {
		return c, fmt.Errorf("ignored_features: %w", err)
	}
	for _, place := range places {
		c.ignored[columns[place]] = true
	}

	directions, err := p.MonotoneConstraints.For(columns, 0)
	if err != nil {
		return c, fmt.Errorf("monotone_constraints: %w", err)
	}
	for place, direction := range directions {
		if direction == 0 {
			continue
		}
		if kind := d.Table.Column(columns[place]).Kind; kind != table.Numeric {
			return c, fmt.Errorf("monotone_constraints: column %q is %s, not numeric", columns[place], kind)
		}
		c.monotone[columns[place]] = int(direction)
	}

	if len(p.InteractionConstraints) > 0 {
		c.groups = map[string]uint64{}
	}
	for i, group := range p.InteractionConstraints {
		if places, err = params.Locate(group, columns); err != nil {
			return c, fmt.Errorf("interaction_constraints: %w", err)
		}
		for _, place := range places {
			c.groups[columns[place]] |= 1 << i
		}
	}
	return c, nil
}

// shared returns the interaction groups that hold all of some columns.
func (c *constraints) shared(columns []string) uint64 {
	shared := ^uint64(0)
	for _, name := range columns {
		if groups, listed := c.groups[name]; listed {
			shared &= groups
		} else {
			shared &= unlisted
		}
	}
	return shared
}

// combinable returns the test for features of several columns, which could slip past a constraint.
func (c *constraints) combinable() func(columns []string) bool {
	if c.groups == nil && len(c.monotone) == 0 {
		return nil
	}
	return func(columns []string) bool {
		return c.shared(columns) != 0 && !slices.ContainsFunc(columns, func(name string) bool { return c.monotone[name] != 0 })
	}
}

func (c *constraints) apply(encoder *features.Encoder, columns []kernels.Column) {
	for i := range columns {
		sources := encoder.Features[i].Sources
		columns[i].Monotone = c.monotone[sources[0]]
		if c.groups != nil {
			columns[i].Groups = c.shared(sources)
		}
	}
}
