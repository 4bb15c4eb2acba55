package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"podium/trainer/params"
	"podium/trainer/table"
)

// kindFlags holds the columns that flags name, by the kind to read them as.
type kindFlags map[table.Kind]*[]string

func addKindFlags(flags *pflag.FlagSet) kindFlags {
	return kindFlags{
		table.Categorical:    flags.StringSlice("categorical", nil, "columns to read as categories"),
		table.Text:           flags.StringSlice("text", nil, "columns to read as text"),
		table.DateDayFirst:   flags.StringSlice("day-first", nil, "date columns in which 01/02 is 1 February"),
		table.DateMonthFirst: flags.StringSlice("month-first", nil, "date columns in which 01/02 is 2 January"),
	}
}

// read reads a table, which must have the columns that the flags name, and the id unless that is empty.
// Without an id, the columns in verbatim keep their spelling if the table has them.
func (k kindFlags) read(path, id string, threads int, verbatim ...string) (*table.Table, error) {
	options := table.Options{Kinds: map[string]table.Kind{}, Verbatim: verbatim, Threads: threads}
	var named []string
	for kind, names := range k {
		for _, name := range *names {
			if other, taken := options.Kinds[name]; taken && other != kind {
				return nil, fmt.Errorf("column %q is given two kinds", name)
			}
			options.Kinds[name], named = kind, append(named, name)
		}
	}
	if id != "" {
		options.Verbatim, named = []string{id}, append(named, id)
	}
	t, err := table.Read(path, options)
	if err != nil {
		return nil, err
	}
	if _, err := params.Locate(named, t.Names()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}
