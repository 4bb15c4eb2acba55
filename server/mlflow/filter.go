package mlflow

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxFilterBytes = 100_000
	maxComparisons = 200
)

// An entity is a family of fields.
type entity string

const (
	attributes entity = "attributes"
	metrics    entity = "metrics"
	params     entity = "params"
	tags       entity = "tags"
	datasets   entity = "datasets"
)

var entities = map[string]entity{
	"attribute": attributes, "attributes": attributes, "attr": attributes, "run": attributes,
	"metric": metrics, "metrics": metrics,
	"param": params, "params": params, "parameter": params, "parameters": params,
	"tag": tags, "tags": tags,
	"dataset": datasets, "datasets": datasets,
}

// A field is something of a run, an experiment or a model that a search can read.
type field struct {
	entity  entity
	key     string
	numeric bool
}

// A value is a field's number or its text.
type value struct {
	number float64
	text   string
}

// A vocabulary says which fields one kind of record has.
type vocabulary struct {
	entities       []entity
	numbers, texts []string
	aliases        map[string]string
}

// A comparison is one term of a filter.
type comparison struct {
	field
	// holds is given the field's values: none if the record lacks it, and several for a run's data sets.
	holds func([]value) bool
}

var relations = map[string]func(a, b float64) bool{
	"=":  func(a, b float64) bool { return a == b },
	"!=": func(a, b float64) bool { return a != b },
	"<":  func(a, b float64) bool { return a < b },
	"<=": func(a, b float64) bool { return a <= b },
	">":  func(a, b float64) bool { return a > b },
	">=": func(a, b float64) bool { return a >= b },
}

// parseFilter reads comparisons joined by AND.
func (v vocabulary) parseFilter(text string) (filter []comparison, err error) {
	if len(text) > maxFilterBytes {
		return nil, invalid("a filter can have at most %d bytes", maxFilterBytes)
	}
	for p := (&parser{rest: text}); !p.atEnd(); {
		if len(filter) > 0 && !p.keyword("AND") {
			return nil, p.expected("AND, as the only way to join comparisons,")
		}
		if len(filter) == maxComparisons {
			return nil, invalid("a filter can have at most %d comparisons", maxComparisons)
		}
		var next comparison
		if next.field, err = p.field(v); err != nil {
			return nil, err
		}
		if next.holds, err = p.test(next.field); err != nil {
			return nil, err
		}
		filter = append(filter, next)
	}
	return filter, nil
}

// An ordering is one key of a search's order.
type ordering struct {
	field
	descending bool
}

// parseOrder reads clauses such as "metrics.loss DESC".
func (v vocabulary) parseOrder(clauses []string) (order []ordering, err error) {
	if len(clauses) > maxComparisons {
		return nil, invalid("an order can have at most %d keys", maxComparisons)
	}
	for _, clause := range clauses {
		p := &parser{rest: clause}
		var next ordering
		if next.field, err = p.field(v); err != nil {
			return nil, err
		}
		if next.descending = !p.keyword("ASC") && p.keyword("DESC"); !p.atEnd() {
			return nil, p.expected("ASC or DESC")
		}
		order = append(order, next)
	}
	return order, nil
}

// A parser consumes a filter from the left.
type parser struct{ rest string }

const quotes = "`\"'"

func (p *parser) atEnd() bool {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	return p.rest == ""
}

func (p *parser) expected(what string) error {
	if p.atEnd() {
		return invalid("the search needs %s at its end", what)
	}
	return invalid("the search needs %s where it has %.40q", what, p.rest)
}

// take consumes a sign if it comes next.
func (p *parser) take(sign string) (found bool) {
	p.atEnd()
	p.rest, found = strings.CutPrefix(p.rest, sign)
	return found
}

// word consumes up to a space, a sign, a quote or one of some more characters.
func (p *parser) word(stops string) string {
	p.atEnd()
	end := strings.IndexFunc(p.rest, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("=!<>(),"+quotes+stops, r) })
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

// keyword consumes some words in any case if they all come next.
func (p *parser) keyword(words ...string) bool {
	ahead := *p
	for _, word := range words {
		if !strings.EqualFold(ahead.word(""), word) {
			return false
		}
	}
	*p = ahead
	return true
}

// quoted consumes text in one of some quotes if it comes next. A doubled quote stands for itself.
func (p *parser) quoted(marks string) (text string, found bool) {
	if p.atEnd() || !strings.Contains(marks, p.rest[:1]) {
		return "", false
	}
	mark := p.rest[:1]
	for end := 1; end < len(p.rest); end++ {
		if strings.HasPrefix(p.rest[end:], mark+mark) {
			end++
		} else if p.rest[end] == mark[0] {
			text, p.rest = strings.ReplaceAll(p.rest[1:end], mark+mark, mark), p.rest[end+1:]
			return text, true
		}
	}
	return "", false
}

func (p *parser) name(stops string) string {
	if text, found := p.quoted(quotes); found {
		return text
	}
	return p.word(stops)
}

func (p *parser) field(v vocabulary) (field, error) {
	start := *p
	f := field{entity: attributes, key: p.name(".")}
	if p.take(".") {
		f.entity, f.key = entities[f.key], p.name("")
	}
	if checkKey(f.key) != nil || f.entity != attributes && !slices.Contains(v.entities, f.entity) {
		return f, start.expected("a field, such as " + string(v.entities[0]) + ".KEY,")
	}
	return v.resolve(f)
}

// resolve checks a field's key, and finds out whether it is a number.
func (v vocabulary) resolve(f field) (field, error) {
	var known []string
	switch f.entity {
	case attributes:
		if key, aliased := v.aliases[strings.ToLower(f.key)]; aliased {
			f.key = key
		}
		f.numeric, known = slices.Contains(v.numbers, f.key), slices.Concat(v.texts, v.numbers)
	case datasets:
		known = []string{"name", "digest", "context"}
	default:
		f.numeric = f.entity == metrics
		return f, nil
	}
	if !slices.Contains(known, f.key) {
		return f, invalid("%q is not one of the %s, which are %s", f.key, f.entity, strings.Join(known, ", "))
	}
	return f, nil
}

// test consumes what follows a field in a comparison.
func (p *parser) test(f field) (func([]value) bool, error) {
	if absent := p.keyword("IS", "NULL"); absent || p.keyword("IS", "NOT", "NULL") {
		return func(values []value) bool { return len(values) == 0 == absent }, nil
	}
	read := p.textTest
	if f.numeric {
		read = p.numberTest
	}
	holds, err := read()
	return func(values []value) bool { return slices.ContainsFunc(values, holds) }, err
}

func (p *parser) numberTest() (func(value) bool, error) {
	for _, sign := range []string{"<=", ">=", "!=", "=", "<", ">"} {
		if p.take(sign) {
			start := *p
			bound, err := strconv.ParseFloat(p.word(""), 64)
			if err != nil || math.IsNaN(bound) {
				return nil, start.expected("a number")
			}
			return func(v value) bool { return relations[sign](v.number, bound) }, nil
		}
	}
	return nil, p.expected("=, !=, <, <=, > or >=")
}

func (p *parser) textTest() (func(value) bool, error) {
	var texts []string
	var err error
	wanted := true
	switch {
	case p.keyword("LIKE"):
		return p.pattern("(?s)")
	case p.keyword("ILIKE"):
		return p.pattern("(?is)")
	case p.take("="):
		texts, err = p.oneText()
	case p.take("!="):
		texts, err = p.oneText()
		wanted = false
	case p.keyword("IN"):
		texts, err = p.list()
	case p.keyword("NOT", "IN"):
		texts, err = p.list()
		wanted = false
	default:
		err = p.expected("=, !=, LIKE, ILIKE, IN or NOT IN, since the field is text,")
	}
	slices.Sort(texts)
	return func(v value) bool {
		_, found := slices.BinarySearch(texts, v.text)
		return found == wanted
	}, err
}

func (p *parser) oneText() ([]string, error) {
	text, found := p.quoted(`'"`)
	if !found {
		return nil, p.expected("text in quotes")
	}
	return []string{text}, nil
}

func (p *parser) list() (texts []string, err error) {
	if !p.take("(") {
		return nil, p.expected("a list in parentheses")
	}
	// Python prints a tuple of one with a comma at its end.
	for more := true; !p.take(")"); more = p.take(",") {
		if !more {
			return nil, p.expected("a comma or a closing parenthesis")
		}
		text, err := p.oneText()
		if err != nil {
			return nil, err
		}
		texts = append(texts, text...)
	}
	return texts, nil
}

// pattern consumes a pattern in which % stands for any text, and _ for one character.
func (p *parser) pattern(flags string) (func(value) bool, error) {
	text, err := p.oneText()
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile(flags + "^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(text[0])) + "$")
	if err != nil {
		return nil, invalid("the pattern %.40q is too long, or not UTF-8", text[0])
	}
	return func(v value) bool { return pattern.MatchString(v.text) }, nil
}
