package params

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"text/template"
)

//go:generate go run ./gendoc ../../docs/parameters.md

//go:embed reference.tmpl
var referenceTemplate string

// WriteMarkdown writes the manual's page of parameters.
func WriteMarkdown(w io.Writer) error {
	page := template.Must(template.New("").Funcs(template.FuncMap{
		"code":  code,
		"words": names,
	}).Parse(referenceTemplate))
	type lossRow struct{ Loss, LightGBM, XGBoost string }
	var data struct {
		Groups [][]*Definition
		Losses []lossRow
	}
	for _, g := range groups {
		data.Groups = append(data.Groups, slices.DeleteFunc(slices.Clone(table), func(d *Definition) bool { return d.Group != g.name }))
	}
	for _, row := range lossSpellings {
		data.Losses = append(data.Losses, lossRow{row.loss, row.lightGBM, row.xgBoost})
	}
	return page.Execute(w, data)
}

func code(words []string) string {
	if len(words) == 0 {
		return "–"
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

// WriteList writes a line for each parameter, for a terminal.
func WriteList(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "PARAMETER\tDEFAULT\tCATBOOST\tLIGHTGBM\tXGBOOST")
	usual := func(aliases []string) string { return cmp.Or(append(slices.Clip(aliases), "-")...) }
	for i, d := range table {
		if i > 0 && d.Group != table[i-1].Group {
			fmt.Fprintln(out, "\t\t\t\t")
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\n", d.Name, d.DefaultText(), usual(d.CatBoost), usual(d.LightGBM), usual(d.XGBoost))
	}
	return out.Flush()
}

// Describe says, for a terminal, all about the parameters that have a name, as their own or as a peer's.
func Describe(name string) (string, error) {
	name = normal(name)
	var text bytes.Buffer
	for _, d := range table {
		if d.Name != name && !slices.Contains(d.aliases(), name) {
			continue
		}
		fmt.Fprintf(&text, "%s\n  %s\n  Takes:    %s\n  Default:  %s\n", d.Name, d.Help, d.Accepts(), d.DefaultText())
		for i, aliases := range [][]string{d.CatBoost, d.LightGBM, d.XGBoost} {
			if len(aliases) > 0 {
				fmt.Fprintf(&text, "  %-9s %s\n", names("CatBoost: LightGBM: XGBoost:")[i], strings.Join(aliases, ", "))
			}
		}
	}
	if text.Len() == 0 {
		return "", unknown(name)
	}
	return text.String(), nil
}

// DefaultText is the default as a user would type it, or "none" for an empty one.
func (d *Definition) DefaultText() string {
	return cmp.Or(strings.Trim(show(d.Default), `"[]{}`), "none")
}

// Accepts says in words what values the parameter takes.
func (d *Definition) Accepts() string {
	text := map[Type]string{
		TypeInteger:      "a whole number",
		TypeNumber:       "a number",
		TypeBoolean:      "true or false",
		TypeChoice:       strings.Join(d.Choices, ", "),
		TypeColumn:       "a column",
		TypeColumns:      "columns",
		TypeColumnGroups: "lists of columns",
		TypeNumbers:      "numbers",
		TypeAssignment:   "numbers",
		TypeText:         "text",
	}[d.Type]
	if d.Range != nil {
		text += ", " + d.Range.String()
	}
	return text
}
