package params

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Parse reads settings under Podium's names or a peer's. Values are JSON values or their text; nil and,
// where it is the default, Auto leave a parameter unset. Whatever cannot be honoured is an error that names it.
func Parse(settings map[string]any) (Params, error) {
	settings, err := asJSON(settings)
	if err != nil {
		return Params{}, err
	}
	r := &reader{Params: Default(), dialect: dialectOf(settings), source: map[string]string{}}
	r.given = map[string]bool{}
	for _, name := range readingOrder(settings) {
		if err := r.read(normal(name), settings[name]); err != nil {
			return Params{}, err
		}
	}
	r.imply()
	if err := r.contradiction(); err != nil {
		return Params{}, err
	}
	return r.Params, nil
}

// asJSON leaves only the types that JSON decodes to, so that callers may pass any Go number, slice or map.
func asJSON(settings map[string]any) (map[string]any, error) {
	values := make(map[string]any, len(settings))
	for name, setting := range settings {
		var value any
		text, err := json.Marshal(setting)
		if err == nil {
			err = json.Unmarshal(text, &value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		values[name] = value
	}
	return values, nil
}

// readingOrder sorts the names, with those last whose meaning depends on other settings.
func readingOrder(settings map[string]any) []string {
	var first, last []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if _, ok := dependent[normal(name)]; ok {
			last = append(last, name)
		} else {
			first = append(first, name)
		}
	}
	return append(first, last...)
}

func normal(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), "-", "_"))
}

// A reader builds Params from settings.
type reader struct {
	Params
	dialect peers
	// source holds the name under which each parameter was given, for messages.
	source map[string]string
}

func (r *reader) read(name string, value any) error {
	if !isKnown(name) {
		return unknown(name)
	}
	d := byAlias[name]
	if leavesUnset(d, value) {
		return nil
	}
	if translate, ok := dependent[name]; ok {
		return translate(r, name, value)
	}
	if d == nil {
		return r.readForeign(name, value)
	}
	if translate, ok := translators[d.Name]; ok {
		return translate(r, name, value)
	}
	return r.assign(d.Name, name, value)
}

// leavesUnset says whether a value asks for the default. The definition is nil for a foreign setting.
func leavesUnset(d *Definition, value any) bool {
	if isWord(value, "None") {
		return d == nil || !slices.ContainsFunc(d.Choices, func(choice string) bool { return isWord(choice, "None") })
	}
	return value == nil || isWord(value, Auto) && d != nil && d.isAuto()
}

func isWord(value any, word string) bool { return strings.EqualFold(fmt.Sprint(value), word) }

// assign sets a parameter from the setting called source.
func (r *reader) assign(parameter, source string, value any) error {
	value, err := byName[parameter].coerce(value)
	if err != nil {
		return fmt.Errorf("%s %w", source, err)
	}
	return r.store(parameter, source, value)
}

// store is assign for a value that already has the field's type.
func (r *reader) store(parameter, source string, value any) error {
	field := r.field(byName[parameter])
	if r.given[parameter] && !reflect.DeepEqual(plain(field.Interface()), plain(value)) {
		return fmt.Errorf("%s and %s disagree: they set %s to %s and to %s", r.source[parameter], source, parameter, show(field.Interface()), show(value))
	}
	field.Set(reflect.ValueOf(value))
	r.given[parameter], r.source[parameter] = true, source
	return nil
}

func (r *reader) notice(format string, arguments ...any) {
	r.notices = append(r.notices, fmt.Sprintf(format, arguments...))
}

// byAlias finds a parameter by its own name or a peer's, and aliases lists those names, Podium's first.
var byAlias, aliases = indexAliases()

func indexAliases() (map[string]*Definition, []string) {
	index := maps.Clone(byName)
	var own, others []string
	for _, d := range table {
		own = append(own, d.Name)
		for _, alias := range d.aliases() {
			index[alias], others = d, append(others, alias)
		}
	}
	return index, append(own, others...)
}

func isKnown(name string) bool {
	name = normal(name)
	return byAlias[name] != nil || foreignByName[name] != nil
}

func unknown(name string) error {
	match := nearest(name, aliases)
	if own := byAlias[match].Name; own != match {
		match += " (Podium's " + own + ")"
	}
	return fmt.Errorf("unknown parameter %.60q; the nearest is %s", name, match)
}

// TakesText says whether the setting of that name is free text, in which a comma separates nothing.
func TakesText(name string) bool {
	d := byAlias[normal(name)]
	return d != nil && d.Type == TypeText
}

// TakesList says whether the setting of that name, Podium's or a peer's, has a list as its one value.
// For any other setting, a list can only mean a choice of values to try.
func TakesList(name string) bool {
	name = normal(name)
	if d := byAlias[name]; d != nil {
		return slices.Contains([]Type{TypeColumns, TypeColumnGroups, TypeNumbers, TypeAssignment}, d.Type) || d.Name == "eval_metric"
	}
	return foreignByName[name] != nil
}
