// Package recipe makes new columns from a table's own, by a text with a line for each. What a recipe learns from
// the target comes from one fit's training rows, and no row's value depends on its own target.
package recipe

import (
	"fmt"
	"slices"
	"strings"

	"podium/trainer/formula"
)

// MaxLines is the most lines that a recipe may have, besides comments.
const MaxLines = 1000

// A Recipe is a text that has been read, and not yet checked against a table.
type Recipe struct {
	lines  []formula.Assignment
	places map[string]int
	reads  []string
}

// Parse reads a recipe. Its errors, as those of Check and Prepare, are of type *formula.Mistake.
func Parse(text string) (*Recipe, error) {
	lines, err := formula.ParseLines(text)
	if err != nil {
		return nil, err
	}
	if len(lines) > MaxLines {
		return nil, lines[MaxLines].Errorf("a recipe may have %d lines", MaxLines)
	}
	r, folded := &Recipe{lines: lines, places: map[string]int{}}, map[string]int{}
	for i, line := range lines {
		if earlier, taken := folded[strings.ToLower(line.Name)]; taken {
			return nil, line.Errorf("line %d already makes %s", earlier, formula.Quote(line.Name))
		}
		r.places[line.Name], folded[strings.ToLower(line.Name)] = i, line.Line
	}
	for i, line := range lines {
		if err := r.checkCalls(line.Value, i); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// checkCalls refuses the mistakes that show without a table, in a part of one line.
func (r *Recipe) checkCalls(part *formula.Node, line int) error {
	return formula.Walk(part, func(n *formula.Node) error {
		if n.Form == formula.Call {
			return r.checkStep(n, line)
		}
		switch place, made := r.places[n.Word]; {
		case !made:
			r.reads = append(r.reads, n.Word)
		case place == line:
			return n.Errorf("a line cannot read the column that it makes: give it a new name")
		case place > line:
			return n.Errorf("%s is only made later, on line %d", n, r.lines[place].Line)
		}
		return nil
	})
}

func (r *Recipe) checkStep(call *formula.Node, line int) error {
	s, err := findStep(call)
	if err != nil {
		return err
	}
	if err := s.Check(call); err != nil {
		return err
	}
	for _, name := range s.needs {
		if len(call.Option(name).Items()) == 0 {
			return call.Errorf("%s needs %s=, as in %s", s.Name, name, s.Example)
		}
	}
	for _, input := range s.inputs(call) {
		if err := r.checkCalls(input, line); err != nil {
			return err
		}
	}
	return nil
}

// isHelper says whether a line is only for later lines to use.
func isHelper(name string) bool { return strings.HasPrefix(name, "_") }

// Names lists the columns that the recipe makes.
func (r *Recipe) Names() []string {
	var names []string
	for _, line := range r.lines {
		names = append(names, line.Name)
	}
	return slices.DeleteFunc(names, isHelper)
}

// Reads lists the names that the recipe expects of a table.
func (r *Recipe) Reads() []string { return slices.Compact(slices.Sorted(slices.Values(r.reads))) }

// String spells the recipe without its comments and with even spacing.
func (r *Recipe) String() string {
	var text strings.Builder
	for _, line := range r.lines {
		fmt.Fprintf(&text, "%s = %s\n", formula.Quote(line.Name), line.Value)
	}
	return text.String()
}
