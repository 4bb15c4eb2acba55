package params

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// An Assignment gives numbers to columns or classes, either by name or to all of them in order.
type Assignment struct {
	ByName  map[string]float64
	InOrder []float64
}

// Empty says whether nothing is assigned.
func (a Assignment) Empty() bool { return len(a.ByName) == 0 && len(a.InOrder) == 0 }

// For returns a number for each of names, and fallback for those that the assignment leaves out.
func (a Assignment) For(names []string, fallback float64) ([]float64, error) {
	if len(a.InOrder) > 0 {
		if len(a.InOrder) != len(names) {
			return nil, fmt.Errorf("the list has %d numbers, but needs one for each of the %d: %s", len(a.InOrder), len(names), abridge(names))
		}
		return slices.Clone(a.InOrder), nil
	}
	keys := slices.Sorted(maps.Keys(a.ByName))
	places, err := Locate(keys, names)
	if err != nil {
		return nil, err
	}
	numbers := slices.Repeat([]float64{fallback}, len(names))
	for i, place := range places {
		if first := slices.Index(places, place); first < i {
			return nil, fmt.Errorf("%q and %q both mean %q", keys[first], keys[i], names[place])
		}
		numbers[place] = a.ByName[keys[i]]
	}
	return numbers, nil
}

func (a Assignment) plain() any {
	if len(a.InOrder) > 0 {
		return slices.Clone(a.InOrder)
	}
	byName := map[string]float64{}
	maps.Copy(byName, a.ByName)
	return byName
}

func (a Assignment) numbers() []float64 {
	return append(slices.Sorted(maps.Values(a.ByName)), a.InOrder...)
}

// Locate finds each reference among names: as a name, as a name in another case, or as a position
// counted from 0. Positions do not count where the names are themselves numbers, as class labels often are.
func Locate(references, names []string) ([]int, error) {
	places := make([]int, len(references))
	for i, reference := range references {
		place := slices.Index(names, reference)
		if place < 0 {
			place = slices.IndexFunc(names, func(name string) bool { return sameName(name, reference) })
		}
		if position, err := strconv.Atoi(reference); place < 0 && err == nil && !slices.ContainsFunc(names, isNumber) {
			place = position
		}
		if place < 0 || place >= len(names) {
			return nil, fmt.Errorf("%q is not among %s%s", reference, abridge(names), suggest(reference, names))
		}
		places[i] = place
	}
	return places, nil
}

func sameName(a, b string) bool {
	x, errA := number(a)
	y, errB := number(b)
	return strings.EqualFold(a, b) || errA == nil && errB == nil && x == y
}

func isNumber(text string) bool {
	_, err := number(text)
	return err == nil
}

func abridge(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// nearest returns the candidate that needs the fewest edits to become name, and the first of equals.
func nearest(name string, candidates []string) string {
	const longestName = 100
	name = strings.ToLower(name[:min(len(name), longestName)])
	return slices.MinFunc(candidates, func(a, b string) int {
		return levenshtein.ComputeDistance(name, strings.ToLower(a)) - levenshtein.ComputeDistance(name, strings.ToLower(b))
	})
}

func suggest(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	return "; the nearest is " + nearest(name, candidates)
}
