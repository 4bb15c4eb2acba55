package params

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

const (
	maxTextBytes = 1 << 20
	maxNesting   = 16
)

var (
	// opening matches what may stand before pasted settings: "params = ", then "{" or "lgb.LGBMRegressor(".
	opening = regexp.MustCompile(`^(?:([\w.]+)\s*(?::[^=\n]*)?=\s*)?(\{|[A-Za-z_][\w.]*\()`)
	// oneSetting matches a NAME=VALUE whose value holds no second setting, and so needs no quoting.
	oneSetting = regexp.MustCompile(`^([\w.-]+)\s*=([^\n]*)$`)
	// nextSetting matches the start of another NAME=VALUE on the same line.
	nextSetting = regexp.MustCompile(`^[\s,;]+[A-Za-z_]\w*\s*=`)
	anySetting  = regexp.MustCompile(nextSetting.String()[1:] + `|\s#|,\s*$`)
)

// ParseText reads settings as people type or paste them: NAME=VALUE pairs, lines of NAME: VALUE, a JSON
// object, a Python dictionary or a constructor call. Parse gives the result its meaning.
func ParseText(text string) (map[string]any, error) {
	if len(text) > maxTextBytes {
		return nil, fmt.Errorf("the parameters are longer than %d bytes", maxTextBytes)
	}
	s := &scanner{text: text}
	s.skipSpace()
	closer := byte(0)
	if match := opening.FindStringSubmatch(s.rest()); match != nil && !isKnown(match[1]) {
		s.at += len(match[0])
		closer = closers[text[s.at-1]]
	} else if match := oneSetting.FindStringSubmatch(strings.TrimSpace(text)); match != nil && isBare(match[1], match[2]) {
		return map[string]any{match[1]: strings.TrimSpace(match[2])}, nil
	}
	settings, err := s.pairs(closer)
	if err != nil {
		return nil, err
	}
	if s.skipSeparators(); s.rest() != "" {
		return nil, s.expected("nothing more")
	}
	return settings, nil
}

// isBare says whether a value is the rest of its line. Free text always is, unless it is quoted.
func isBare(name, value string) bool {
	return (TakesText(name) || !anySetting.MatchString(value)) && strings.IndexAny(strings.TrimSpace(value), `"'[({`) != 0
}

// parseLiterals reads one value, or several with commas between them as a list.
func parseLiterals(text string) (any, error) {
	items, err := (&scanner{text: text}).items(0)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	if len(items) == 1 {
		return items[0], nil
	}
	return items, nil
}

var closers = map[byte]byte{'{': '}', '(': ')', '[': ']'}

// A scanner reads Python and JSON literals. A word without quotes is a string. The closer 0 is the end of the text.
type scanner struct {
	text      string
	at, depth int
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) peek() byte {
	if s.at == len(s.text) {
		return 0
	}
	return s.text[s.at]
}

func (s *scanner) skipSpace() {
	for {
		s.at = len(s.text) - len(strings.TrimLeft(s.rest(), " \t\r\n\u00a0\ufeff\\"))
		if s.peek() != '#' && !strings.HasPrefix(s.rest(), "//") {
			return
		}
		comment, _, _ := strings.Cut(s.rest(), "\n")
		s.at += len(comment)
	}
}

func (s *scanner) skipSeparators() {
	for s.skipSpace(); s.peek() == ',' || s.peek() == ';'; s.skipSpace() {
		s.at++
	}
}

// closed steps over separators, and over closer if that comes next.
func (s *scanner) closed(closer byte) (bool, error) {
	s.skipSeparators()
	switch {
	case s.rest() == "" && closer != 0:
		return false, s.expected("a closing " + string(closer))
	case s.rest() == "":
		return true, nil
	case s.peek() == closer && closer != 0:
		s.at++
		return true, nil
	}
	return false, nil
}

func (s *scanner) expected(what string) error {
	found := "the end"
	if line, _, _ := strings.Cut(s.rest(), "\n"); s.rest() != "" {
		found = fmt.Sprintf("%.40q", line)
	}
	return fmt.Errorf("line %d: expected %s, found %s", 1+strings.Count(s.text[:s.at], "\n"), what, found)
}

func (s *scanner) pairs(closer byte) (map[string]any, error) {
	pairs := map[string]any{}
	for {
		if done, err := s.closed(closer); done || err != nil {
			return pairs, err
		}
		more, err := s.pair()
		if err != nil {
			return nil, err
		}
		for name, value := range more {
			if earlier, ok := pairs[name]; ok && !reflect.DeepEqual(earlier, value) {
				return nil, fmt.Errorf("%s is given twice: as %s and as %s", name, show(earlier), show(value))
			}
			pairs[name] = value
		}
	}
}

// pair reads NAME=VALUE, NAME: VALUE, or the pairs of a **{...} or a params={...}.
func (s *scanner) pair() (map[string]any, error) {
	start := s.at
	if strings.HasPrefix(s.rest(), "**") {
		s.at += len("**")
		value, err := s.value()
		if pairs, ok := value.(map[string]any); ok || err != nil {
			return pairs, err
		}
		s.at = start
		return nil, s.expected("the settings themselves instead of a variable")
	}
	name, err := s.name()
	if err != nil {
		return nil, err
	}
	if s.skipSpace(); name == "" || s.peek() != '=' && s.peek() != ':' {
		s.at = start
		return nil, s.expected("NAME=VALUE")
	}
	s.at++
	if s.skipSpace(); s.rest() == "" || nextSetting.MatchString(s.text[s.at-1:]) {
		return nil, s.expected("a value for " + name)
	}
	value, err := s.value()
	if pairs, ok := value.(map[string]any); ok && name == "params" {
		return pairs, nil
	}
	return map[string]any{name: value}, err
}

func (s *scanner) name() (string, error) {
	if s.peek() == '"' || s.peek() == '\'' {
		return s.quoted()
	}
	return s.until("=:,{}[]()\n"), nil
}

// until reads up to one of stops, a comment or the next setting.
func (s *scanner) until(stops string) string {
	start := s.at
	for ; s.rest() != "" && strings.IndexByte(stops, s.peek()) < 0; s.at++ {
		if s.peek() == ' ' && s.text[s.at-1] != ' ' && (nextSetting.MatchString(s.rest()) || strings.HasPrefix(strings.TrimLeft(s.rest(), " "), "#")) {
			break
		}
	}
	return strings.TrimSpace(s.text[start:s.at])
}

func (s *scanner) items(closer byte) ([]any, error) {
	items := []any{}
	for {
		if done, err := s.closed(closer); done || err != nil {
			return items, err
		}
		item, err := s.value()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
}

func (s *scanner) value() (any, error) {
	if s.depth++; s.depth > maxNesting {
		return nil, s.expected("less nesting")
	}
	defer func() { s.depth-- }()
	switch opener := s.peek(); opener {
	case '"', '\'':
		return s.quoted()
	case '{':
		s.at++
		return s.pairs('}')
	case '[', '(':
		s.at++
		return s.items(closers[opener])
	}
	start := s.at
	bare := s.until(",;{}[]()\n")
	if s.peek() == '(' {
		return s.call(bare, start)
	}
	switch bare {
	case "":
		return nil, s.expected("a value")
	case "None", "null":
		return nil, nil
	case "True", "true", "False", "false":
		return boolean(bare)
	}
	// A word such as 007 stays as it is written, since it may name a column; Parse reads numbers from text too.
	if x, err := number(bare); err == nil && formatNumber(x) == bare {
		return x, nil
	}
	return bare, nil
}

// conversions matches the calls that only change a value's type, as in the np.float64(0.1) that tuners print.
var conversions = regexp.MustCompile(`^((np|numpy)\.)?(float|int|bool|str|list|tuple|array)(\d*|_)$`)

func (s *scanner) call(function string, start int) (any, error) {
	if function == "dict" {
		s.at++
		return s.pairs(')')
	}
	if conversions.MatchString(function) {
		s.at++
		if arguments, err := s.items(')'); err == nil && len(arguments) == 1 {
			return arguments[0], nil
		}
	}
	s.at = start
	return nil, s.expected("a value instead of code")
}

func (s *scanner) quoted() (string, error) {
	start, quote := s.at, s.peek()
	var text strings.Builder
	for s.at++; s.peek() != quote; {
		if strings.HasPrefix(s.rest(), `\/`) {
			s.at++
		}
		char, _, rest, err := strconv.UnquoteChar(s.rest(), quote)
		if err != nil || s.peek() == '\n' {
			s.at = start
			return "", s.expected("a string that ends on its line")
		}
		text.WriteRune(char)
		s.at = len(s.text) - len(rest)
	}
	s.at++
	return text.String(), nil
}
