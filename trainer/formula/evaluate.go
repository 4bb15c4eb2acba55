package formula

import (
	"fmt"
	"math"
	"slices"

	"podium/trainer/table"
)

// A Scope gives the value of a name, or of a call that is not row-wise.
//
// A value is a column with a cell for every row, or with one cell that stands for them all. Values never change.
type Scope func(*Node) (*table.Column, error)

// A Signature describes a function, for checks and for the reference.
type Signature struct {
	Name    string `json:"name"`
	Family  string `json:"family"`
	Example string `json:"example"`
	Help    string `json:"help"`
	// Least and Most bound the number of values, and Options names the options.
	Least, Most int      `json:"-"`
	Options     []string `json:"-"`
}

// Many is the Most of a function that takes any number of values.
const Many = math.MaxInt

// Check refuses a call with the wrong number of values or an unknown option.
func (s Signature) Check(call *Node) error {
	for _, option := range call.Options {
		if !slices.Contains(s.Options, option.Name) {
			return option.Errorf("%s has no option %s: it is written as in %s", s.Name, option.Name, s.Example)
		}
	}
	if len(call.Args) < s.Least || len(call.Args) > s.Most {
		return call.Errorf("%s is written as in %s", s.Name, s.Example)
	}
	return nil
}

type function struct {
	Signature
	apply func(arguments) (*table.Column, error)
}

var functions = slices.Concat(operators, arithmetic, choices, texts, dates)

// Functions lists the row-wise functions, without the operators.
func Functions() (signatures []Signature) {
	for _, f := range functions[len(operators):] {
		signatures = append(signatures, f.Signature)
	}
	return signatures
}

func find(call *Node) *function {
	// min and max of one value are taken over rows.
	if (call.Word == "min" || call.Word == "max") && len(call.Args) < 2 {
		return nil
	}
	if i := slices.IndexFunc(functions, func(f function) bool { return f.Name == call.Word }); i >= 0 {
		return &functions[i]
	}
	return nil
}

// Walk checks a formula's row-wise calls, and visits each node that Evaluate would leave to its scope.
func Walk(n *Node, visit func(*Node) error) error {
	switch f := find(n); {
	case n.Form == List:
		return n.Errorf("a list can only be the value of an option, as in by=[a, b]")
	case n.Form == Number || n.Form == Text:
		return nil
	case n.Form == Name || f == nil:
		return visit(n)
	default:
		err := f.Check(n)
		for i := 0; err == nil && i < len(n.Args); i++ {
			err = Walk(n.Args[i], visit)
		}
		return err
	}
}

// Evaluate works out a formula that Walk has accepted.
func Evaluate(n *Node, scope Scope) (*table.Column, error) {
	f := find(n)
	switch {
	case n.Form == Number:
		return Numbers([]float64{n.Number}), nil
	case n.Form == Text:
		return categories([]int32{0}, []string{n.Word}), nil
	case n.Form == Name || f == nil:
		return scope(n)
	}
	args := arguments{call: n, values: make([]*table.Column, len(n.Args)), rows: 1}
	for i, arg := range n.Args {
		value, err := Evaluate(arg, scope)
		if err != nil {
			return nil, err
		}
		if args.values[i] = value; value.Len() != 1 {
			args.rows = value.Len()
		}
	}
	return f.apply(args)
}

type arguments struct {
	call   *Node
	values []*table.Column
	rows   int
}

// A series is numbers for every row, or one for them all.
type series []float64

func (s series) at(row int) float64 { return s[min(row, len(s)-1)] }

func (a arguments) numbers() ([]series, error) {
	all := make([]series, len(a.values))
	for i, value := range a.values {
		var err error
		if all[i], err = NumbersOf(value, a.call.Args[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Whole returns a node that must be a whole number in a range, or usual if the node is nil.
func (n *Node) Whole(usual, least, most int) (int, error) {
	if n == nil {
		return usual, nil
	}
	if n.Form != Number || n.Number != math.Trunc(n.Number) || n.Number < float64(least) || n.Number > float64(most) {
		return 0, n.Errorf("expected a whole number from %d to %d", least, most)
	}
	return int(n.Number), nil
}

// Arg returns one of a call's values, or nil if it has fewer.
func (n *Node) Arg(i int) *Node {
	if i >= len(n.Args) {
		return nil
	}
	return n.Args[i]
}

// Unknown returns the error for a name or a function that is not among the known ones.
func Unknown(n *Node, known []string) error {
	what := "column"
	if n.Form == Call {
		what = "function"
		for _, f := range Functions() {
			known = append(known, f.Name)
		}
	}
	hint := ""
	if near := nearest(n.Word, known); near != "" {
		hint = fmt.Sprintf("; did you mean %s?", Quote(near))
	}
	return n.Errorf("there is no %s %s%s", what, Quote(n.Word), hint)
}
