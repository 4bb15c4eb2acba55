package setup

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	idName     = regexp.MustCompile(`^(?i:id|index|key)$|(?i:[^a-z]id)$|[a-z](Id|ID)$`)
	targetName = regexp.MustCompile(`^(?i:target|label|class|outcome|response|y)$`)
	wordStart  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	// partWord is what tells a file for train from its twin for test.
	partWord = regexp.MustCompile(`(^|[^a-z])(train(ing)?|test(ing)?)`)
)

// words splits a name such as TransactionDT or store_nbr, in lower case.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")), isSeparator)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func hasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(wanted, word) })
}

func endsInWord(name string, wanted ...string) bool {
	all := words(name)
	return len(all) > 0 && slices.Contains(wanted, all[len(all)-1])
}

// plain drops a name's case and punctuation, so that id-01 and ID_01 agree.
func plain(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "")
}

// namedLikeKey says whether a column's name suggests that it identifies something.
func namedLikeKey(name string) bool {
	return hasWord(name, "id", "uid", "uuid", "key") || endsInWord(name, "code", "no", "nbr")
}

// namedLikeTime says whether a column of numbers is, by its name, a point in time.
func namedLikeTime(name string) bool {
	return endsInWord(name, "date", "time", "timestamp", "ts", "dt", "t", "day", "week", "month", "year", "period", "step", "seq") ||
		hasWord(name, "date", "time") && endsInWord(name, "id", "num", "index", "idx")
}

// A nameSet finds columns by their names, forgiving case and punctuation.
type nameSet struct{ exact, plain map[string]string }

func namesOf(names []string) nameSet {
	set := nameSet{map[string]string{}, map[string]string{}}
	for _, name := range slices.Backward(names) {
		set.exact[name], set.plain[plain(name)] = name, name
	}
	delete(set.plain, "")
	return set
}

// find returns the set's spelling of a name, or "".
func (s nameSet) find(name string) string {
	if _, found := s.exact[name]; found {
		return name
	}
	return s.plain[plain(name)]
}

// count says how many of some names the set has.
func (s nameSet) count(names []string) int {
	return len(keep(names, func(name string) bool { return s.find(name) != "" }))
}

// keep returns the items that pass a test.
func keep[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// stem is a file's name in lower case, without its formats.
func stem(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	for IsTable(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// subject is a file's stem without its word for train or test, as "identity" is for train_identity.csv.
func subject(name string) string {
	return strings.Join(words(partWord.ReplaceAllString(stem(name), "$1")), "_")
}

// listed quotes the first few names for a message.
func listed(names []string) string {
	const shown = 8
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}
