package params

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Definition is one row of the parameter table.
type Definition struct {
	Name  string `json:"name"`
	Type  Type   `json:"type" enum:"integer,number,boolean,choice,column,columns,column_groups,numbers,assignment,text"`
	Group string `json:"group"`
	// Trainer names the one trainer that the parameter is for, and is empty if it is for all.
	Trainer string `json:"trainer,omitempty" enum:"boosting,knn"`
	// Basic marks the few parameters that a form shows first.
	Basic bool   `json:"basic"`
	Help  string `json:"help"`
	// Default is a value of the parameter's type, or Auto.
	Default any `json:"default"`
	// Range bounds a number, or each number of a list or an assignment.
	Range   *Range   `json:"range,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Tuning  *Tuning  `json:"tuning,omitempty"`

	// Each peer's names for the parameter, the usual one first.
	CatBoost []string `json:"catboost,omitempty"`
	LightGBM []string `json:"lightgbm,omitempty"`
	XGBoost  []string `json:"xgboost,omitempty"`

	// field is the parameter's place in Params, and initial what Default puts there.
	field   int
	initial any
}

// Type says what kind of value a parameter takes.
type Type string

// The types.
const (
	TypeInteger      Type = "integer"
	TypeNumber       Type = "number"
	TypeBoolean      Type = "boolean"
	TypeChoice       Type = "choice"
	TypeColumn       Type = "column"
	TypeColumns      Type = "columns"
	TypeColumnGroups Type = "column_groups"
	TypeNumbers      Type = "numbers"
	TypeAssignment   Type = "assignment"
	TypeText         Type = "text"
)

var typeOfField = map[reflect.Type]Type{
	reflect.TypeFor[int]():        TypeInteger,
	reflect.TypeFor[float64]():    TypeNumber,
	reflect.TypeFor[bool]():       TypeBoolean,
	reflect.TypeFor[string]():     TypeColumn,
	reflect.TypeFor[[]string]():   TypeColumns,
	reflect.TypeFor[[][]string](): TypeColumnGroups,
	reflect.TypeFor[[]float64]():  TypeNumbers,
	reflect.TypeFor[Assignment](): TypeAssignment,
}

// A Range holds the numbers that a parameter accepts. Without Max it has no upper end.
type Range struct {
	Min float64  `json:"min"`
	Max *float64 `json:"max,omitempty"`
	// An open end is itself outside the range.
	OpenMin bool `json:"open_min,omitempty"`
	OpenMax bool `json:"open_max,omitempty"`
}

func (r *Range) holds(x float64) bool {
	if x < r.Min || r.OpenMin && x == r.Min {
		return false
	}
	return r.Max == nil || x < *r.Max || !r.OpenMax && x == *r.Max
}

// String words the range to follow "must be".
func (r *Range) String() string {
	low, high := "at least ", " and at most "
	if r.OpenMin {
		low = "above "
	}
	if r.OpenMax {
		high = " and below "
	}
	switch {
	case r.Max == nil:
		return low + formatNumber(r.Min)
	case !r.OpenMin && !r.OpenMax:
		low, high = "from ", " to "
	}
	return low + formatNumber(r.Min) + high + formatNumber(*r.Max)
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// Tuning is the part of a range that is worth searching, on a logarithmic scale if Log is set.
type Tuning struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	Log bool    `json:"log,omitempty"`
}

// Table returns every parameter's definition, group by group.
func Table() []Definition {
	definitions := make([]Definition, len(table))
	for i, d := range table {
		definitions[i] = *d
	}
	return definitions
}

func (d *Definition) isAuto() bool { return d.Default == Auto }

func (d *Definition) aliases() []string { return slices.Concat(d.CatBoost, d.LightGBM, d.XGBoost) }

type group struct {
	name string
	rows []Definition
}

var table, byName = bind(groups)

// bind joins each row to the field of Params that has its name, and takes the row's type from there.
func bind(groups []group) ([]*Definition, map[string]*Definition) {
	var rows []*Definition
	named := map[string]*Definition{}
	for _, group := range groups {
		for _, d := range group.rows {
			field, ok := reflect.TypeFor[Params]().FieldByNameFunc(func(name string) bool {
				return strings.EqualFold(name, strings.ReplaceAll(d.Name, "_", ""))
			})
			if !ok {
				panic(fmt.Sprintf("params: %s has no field", d.Name))
			}
			d.Group, d.field, d.Type = group.name, field.Index[0], cmp.Or(d.Type, typeOfField[field.Type])
			if !slices.Contains(forEveryTrainer, d.Name) {
				d.Trainer = cmp.Or(d.Trainer, Boosting)
			}
			if d.Choices != nil {
				d.Type = TypeChoice
			}
			d.initial = reflect.Zero(field.Type).Interface()
			if !d.isAuto() {
				if d.Default != nil {
					d.initial = reflect.ValueOf(d.Default).Convert(field.Type).Interface()
				}
				d.Default = plain(d.initial)
			}
			rows, named[d.Name] = append(rows, &d), &d
		}
	}
	return rows, named
}
