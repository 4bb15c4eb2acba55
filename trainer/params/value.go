package params

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// coerce turns a JSON value, or its text, into the type of the parameter's field.
func (d *Definition) coerce(value any) (any, error) {
	switch d.Type {
	case TypeInteger:
		x, err := d.number(value)
		if err == nil && x != math.Trunc(x) {
			err = fmt.Errorf("must be a whole number, not %s", show(value))
		}
		return int(x), err
	case TypeNumber:
		return d.number(value)
	case TypeBoolean:
		return boolean(value)
	case TypeChoice:
		return d.choice(value)
	case TypeColumn:
		return word(value)
	case TypeText:
		return text(value)
	case TypeColumns:
		return each(value, word)
	case TypeColumnGroups:
		return columnGroups(value)
	case TypeNumbers:
		return each(value, d.number)
	default:
		return d.assignment(value)
	}
}

func number(value any) (float64, error) {
	x, ok := value.(float64)
	if text, isText := value.(string); isText {
		var err error
		x, err = strconv.ParseFloat(strings.TrimSpace(text), 64)
		ok = err == nil
	}
	if !ok || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("must be a number, not %s", show(value))
	}
	return x, nil
}

func (d *Definition) number(value any) (float64, error) {
	x, err := number(value)
	if err == nil && !d.Range.holds(x) {
		return 0, fmt.Errorf("must be %s, not %s", d.Range, show(x))
	}
	return x, err
}

func boolean(value any) (bool, error) {
	switch strings.ToLower(fmt.Sprint(value)) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("must be true or false, not %s", show(value))
}

func (d *Definition) choice(value any) (string, error) {
	text := fmt.Sprint(value)
	for _, choice := range d.Choices {
		if strings.EqualFold(choice, text) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("must be one of %s, not %s%s", strings.Join(d.Choices, ", "), show(value), suggest(text, d.Choices))
}

func text(value any) (string, error) {
	if text, ok := value.(string); ok {
		return strings.TrimSpace(text), nil
	}
	return "", fmt.Errorf("must be text, not %s", show(value))
}

// word reads a column's name or position.
func word(value any) (string, error) {
	switch v := value.(type) {
	case string:
		return v, nil
	case float64:
		return formatNumber(v), nil
	}
	return "", fmt.Errorf("must name a column, not %s", show(value))
}

// structured reads text that holds a list or a dictionary. A list may go without its brackets.
func structured(value any) (any, error) {
	text, ok := value.(string)
	if !ok {
		return value, nil
	}
	if strings.IndexAny(strings.TrimSpace(text), "[({") == 0 {
		return parseLiterals(text)
	}
	items := []any{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items, nil
}

// each reads a list, or a lone value as a list of one.
func each[T any](value any, read func(any) (T, error)) ([]T, error) {
	value, err := structured(value)
	if err != nil {
		return nil, err
	}
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	var list []T
	for _, item := range items {
		element, err := read(item)
		if err != nil {
			return nil, err
		}
		list = append(list, element)
	}
	return list, nil
}

func columnGroups(value any) ([][]string, error) {
	var loose []string
	groups, err := each(value, func(item any) ([]string, error) {
		if _, ok := item.([]any); ok {
			return each(item, word)
		}
		name, err := word(item)
		loose = append(loose, name)
		return nil, err
	})
	switch {
	case err != nil:
		return nil, err
	case len(loose) > 0 && len(loose) == len(groups):
		return [][]string{loose}, nil
	case slices.ContainsFunc(groups, func(group []string) bool { return len(group) == 0 }):
		return nil, errors.New("must be lists of columns, as in [[a, b], [c, d]]")
	case len(groups) > maxInteractionGroups:
		return nil, fmt.Errorf("must have at most %d groups, not %d", maxInteractionGroups, len(groups))
	}
	return groups, nil
}

func (d *Definition) assignment(value any) (Assignment, error) {
	value, err := structured(value)
	if err != nil {
		return Assignment{}, err
	}
	pairs, ok := value.(map[string]any)
	if !ok {
		if pairs, ok = colonPairs(value); !ok {
			inOrder, err := each(value, d.number)
			return Assignment{InOrder: inOrder}, err
		}
	}
	byName := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		if byName[name], err = d.number(pairs[name]); err != nil {
			return Assignment{}, fmt.Errorf("of %q %w", name, err)
		}
	}
	return Assignment{ByName: byName}, nil
}

// colonPairs reads the items of CatBoost's "age:1,price:-1".
func colonPairs(value any) (map[string]any, bool) {
	items, _ := value.([]any)
	pairs := map[string]any{}
	for _, item := range items {
		text, _ := item.(string)
		if colon := strings.LastIndex(text, ":"); colon >= 0 {
			pairs[strings.TrimSpace(text[:colon])] = text[colon+1:]
		}
	}
	return pairs, len(items) > 0 && len(pairs) == len(items)
}

// show writes a value for a message: as JSON, on one short line.
func show(value any) string {
	text, err := json.Marshal(plain(value))
	if err != nil {
		return fmt.Sprint(value)
	}
	return fmt.Sprintf("%.80s", text)
}
