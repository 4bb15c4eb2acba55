// Package formula is the language of feature recipes and of a competition's own metric. It reads formulas, and
// works out their row-wise parts a column at a time, with the same bits on every machine.
package formula

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxBytes is the longest text that is read.
const MaxBytes = 100_000

// A Position counts lines, and characters in a line, from 1.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// A Mistake is an error at one place in a text.
type Mistake struct {
	Position
	Message string `json:"message"`
}

func (e *Mistake) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Errorf returns a *Mistake at the position.
func (p Position) Errorf(format string, args ...any) error {
	return &Mistake{p, fmt.Sprintf(format, args...)}
}

type tokenKind int

const (
	word tokenKind = iota
	quotedName
	numeral
	quotedText
	symbol
	blank
	end // of a line or of the text
)

const wordPattern = `[\pL_][\pL\pM\pN_]*`

var (
	// tokenPattern has a group for each kind of token, in their order.
	tokenPattern = regexp.MustCompile(`^(?:(` + wordPattern + ")|(`(?:[^`]|``)+`)" +
		`|((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|("[^"\n]*"|'[^'\n]*')|(\*\*|[=!<>]=|[-+*/%^<>=(),\[\]])|([\pZ\t\r\x{feff}]+|#.*)|(\n))`)
	plainName = regexp.MustCompile(`^` + wordPattern + `$`)
	keywords  = []string{"and", "or", "not"}
)

type token struct {
	Position
	kind tokenKind
	text string
}

func (t token) String() string {
	if t.kind == end {
		return "the end of the line"
	}
	return t.text
}

// scan splits a text. A line goes on while a bracket is open.
func scan(text string) ([]token, error) {
	at := Position{1, 1}
	if len(text) > MaxBytes {
		return nil, at.Errorf("the text has %d bytes, and the most is %d", len(text), MaxBytes)
	}
	var tokens, open []token
	for text != "" {
		match := tokenPattern.FindStringSubmatch(text)
		if match == nil {
			return nil, strayError(at, text)
		}
		t := token{at, tokenKind(slices.Index(match[1:], match[0])), match[0]}
		switch {
		case t.text == "(" || t.text == "[":
			open = append(open, t)
		case (t.text == ")" || t.text == "]") && len(open) > 0:
			open = open[:len(open)-1]
		}
		if t.kind != blank && (t.kind != end || len(open) == 0) {
			tokens = append(tokens, t)
		}
		for _, r := range t.text {
			if at.Column++; r == '\n' {
				at = Position{at.Line + 1, 1}
			}
		}
		text = text[len(t.text):]
	}
	if len(open) > 0 {
		return nil, open[0].Errorf("this %s is never closed", open[0])
	}
	return append(tokens, token{Position: at, kind: end}), nil
}

func strayError(at Position, rest string) error {
	switch r, _ := utf8.DecodeRuneInString(rest); r {
	case '"', '\'', '`':
		return at.Errorf("this %c is never closed", r)
	case '&', '|', '!', '~':
		return at.Errorf("%c means nothing here: write and, or, not", r)
	case '.':
		return at.Errorf("a name with a dot goes between backticks, as in `a.b`")
	default:
		return at.Errorf("%q means nothing here", r)
	}
}

// Quote spells a column's name as a formula must.
func Quote(name string) string {
	if plainName.MatchString(name) && !slices.Contains(keywords, name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// value is what a name or a quoted text stands for.
func (t token) value() string {
	switch t.kind {
	case quotedName:
		return strings.ReplaceAll(t.text[1:len(t.text)-1], "``", "`")
	case quotedText:
		return t.text[1 : len(t.text)-1]
	default:
		return t.text
	}
}
