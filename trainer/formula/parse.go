package formula

import (
	"slices"
	"strconv"
	"strings"
)

// A Form is what sort of thing a node is.
type Form int

// The forms. An operator is a Call of its symbol.
const (
	Number Form = iota
	Text
	Name
	Call
	List
)

// A Node is a part of a formula.
type Node struct {
	Position
	Form Form
	// Word is the text, the name or the function.
	Word    string
	Number  float64
	Args    []*Node
	Options []Assignment

	tokens []token
}

// An Assignment is name = formula: a line of a recipe, or an option of a call.
type Assignment struct {
	Position
	Name  string
	Value *Node
}

// String spells the node without its comments and with even spacing.
func (n *Node) String() string {
	texts := make([]string, len(n.tokens))
	for i, t := range n.tokens {
		texts[i] = t.text
	}
	return strings.Join(texts, " ")
}

// Option returns the value of a call's option, or nil.
func (n *Node) Option(name string) *Node {
	if i := slices.IndexFunc(n.Options, func(o Assignment) bool { return o.Name == name }); i >= 0 {
		return n.Options[i].Value
	}
	return nil
}

// Items returns a list's nodes. Any other node is a list of one, and nil is empty.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Form == List:
		return n.Args
	}
	return []*Node{n}
}

// ParseLines reads lines of the form name = formula.
func ParseLines(text string) ([]Assignment, error) {
	p, err := newParser(text)
	if err != nil {
		return nil, err
	}
	var lines []Assignment
	for p.next < len(p.tokens) {
		if p.peek().kind == end {
			p.next++
			continue
		}
		if !p.atAssignment() {
			return nil, p.peek().Errorf("a line is name = formula, with a name that has spaces or dashes between backticks")
		}
		line, err := p.assignment()
		if err != nil {
			return nil, err
		}
		if p.peek().kind != end {
			return nil, p.unexpected("an operator")
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// Parse reads one formula.
func Parse(text string) (*Node, error) {
	p, err := newParser(strings.TrimRight(text, " \r\n"))
	if err != nil {
		return nil, err
	}
	n, err := p.formula(0)
	if err == nil && p.next < len(p.tokens)-1 {
		return nil, p.unexpected("an operator")
	}
	return n, err
}

const deepest = 100

// How tightly operators hold, as in Python.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
	signLevel
	powerLevel
)

var levels = map[string]int{
	"or": orLevel, "and": andLevel, "+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel,
	"==": comparisonLevel, "!=": comparisonLevel, "<": comparisonLevel, "<=": comparisonLevel, ">": comparisonLevel, ">=": comparisonLevel,
	"^": powerLevel, "**": powerLevel,
}

type parser struct {
	tokens      []token
	next, depth int
}

func newParser(text string) (*parser, error) {
	tokens, err := scan(text)
	return &parser{tokens: tokens}, err
}

func (p *parser) peek() token { return p.tokens[p.next] }

func (p *parser) skip(text string) bool {
	found := p.peek().text == text
	if found {
		p.next++
	}
	return found
}

func (p *parser) unexpected(wanted string) error {
	if p.peek().text == "=" {
		return p.peek().Errorf("a comparison is written ==")
	}
	return p.peek().Errorf("expected %s, and found %s", wanted, p.peek())
}

func (p *parser) atAssignment() bool {
	return p.peek().kind <= quotedName && p.tokens[p.next+1].text == "="
}

func (p *parser) assignment() (Assignment, error) {
	name := p.peek()
	p.next += 2
	value, err := p.formula(0)
	return Assignment{name.Position, name.value(), value}, err
}

// formula reads on while operators hold more tightly than a level.
func (p *parser) formula(level int) (*Node, error) {
	if p.depth++; p.depth > deepest {
		return nil, p.peek().Errorf("a formula may nest %d deep", deepest)
	}
	defer func() { p.depth-- }()
	start, compared := p.next, false
	left, err := p.operand()
	for err == nil {
		left.tokens = p.tokens[start:p.next]
		operator := p.peek()
		own := levels[operator.text]
		if own <= level {
			break
		}
		if compared && own == comparisonLevel {
			return nil, operator.Errorf("join two comparisons with and")
		}
		p.next++
		if compared = own == comparisonLevel; own == powerLevel {
			operator.text, own = "^", signLevel
		}
		left = &Node{Position: operator.Position, Form: Call, Word: operator.text, Args: []*Node{left, nil}}
		left.Args[1], err = p.formula(own)
	}
	return left, err
}

func (p *parser) operand() (n *Node, err error) {
	t := p.peek()
	n = &Node{Position: t.Position, Word: t.value()}
	switch {
	case p.skip("-"):
		return p.prefixed(n, "negate", signLevel)
	case p.skip("not"):
		return p.prefixed(n, "not", notLevel)
	case p.skip("("):
		if n, err = p.formula(0); err == nil && !p.skip(")") {
			err = p.unexpected("an operator or )")
		}
		return n, err
	case p.skip("["):
		n.Form = List
		return n, p.arguments(n, "]")
	case t.kind == numeral:
		p.next++
		if n.Number, err = strconv.ParseFloat(t.text, 64); err != nil {
			return nil, t.Errorf("%s is too large a number", t)
		}
	case t.kind == quotedText:
		n.Form, p.next = Text, p.next+1
	case t.kind <= quotedName && levels[t.text] == 0:
		if n.Form, p.next = Name, p.next+1; t.kind == word && p.skip("(") {
			n.Form = Call
			return n, p.arguments(n, ")")
		}
	default:
		return nil, p.unexpected("a column, a number or a function")
	}
	return n, nil
}

func (p *parser) prefixed(n *Node, function string, level int) (*Node, error) {
	operand, err := p.formula(level)
	if err == nil && function == "negate" && operand.Form == Number {
		n.Number = -operand.Number
		return n, nil
	}
	n.Form, n.Word, n.Args = Call, function, []*Node{operand}
	return n, err
}

func (p *parser) arguments(n *Node, closing string) error {
	for !p.skip(closing) {
		if n.Form == Call && p.atAssignment() {
			option, err := p.assignment()
			if err != nil {
				return err
			}
			if n.Option(option.Name) != nil {
				return option.Errorf("%s is given twice", option.Name)
			}
			n.Options = append(n.Options, option)
		} else {
			arg, err := p.formula(0)
			if err != nil {
				return err
			}
			if len(n.Options) > 0 {
				return arg.Errorf("a value cannot follow an option: several columns go in a list, as in %s=[a, b]", n.Options[len(n.Options)-1].Name)
			}
			n.Args = append(n.Args, arg)
		}
		if !p.skip(",") && p.peek().text != closing {
			return p.unexpected("a comma or " + closing)
		}
	}
	return nil
}
