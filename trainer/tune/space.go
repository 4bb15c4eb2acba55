package tune

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"podium/kernels"
	"podium/trainer/params"
)

const defaultSteps = 3

// A Dimension is a parameter to vary, over a list of values or a range of numbers.
type Dimension struct {
	Name   string   `json:"name"`
	Values []any    `json:"values,omitempty" doc:"The values to try. Without these or a range, the parameter table's range or choices are searched."`
	Min    *float64 `json:"min,omitempty"`
	Max    *float64 `json:"max,omitempty"`
	Log    bool     `json:"log,omitempty" doc:"Whether min to max is searched on a logarithmic scale."`
	Steps  int      `json:"steps,omitempty" minimum:"2" maximum:"100" doc:"How many points of the range a grid takes. The default is 3."`
	Whole  bool     `json:"whole,omitempty" readOnly:"true" doc:"Whether the range holds whole numbers only."`
}

// A Space is the parameters that a search varies. Complete makes it ready for use.
type Space []Dimension

// Complete fills in what the dimensions leave to the parameter table, and checks them.
func (s Space) Complete() (Space, error) {
	if len(s) == 0 {
		return nil, errors.New("a sweep needs a parameter to vary")
	}
	complete := slices.Clone(s)
	for i := range complete {
		name := s[i].Name
		if slices.ContainsFunc(s[:i], func(other Dimension) bool { return other.Name == name }) {
			return nil, fmt.Errorf("%s is listed twice", name)
		}
		if err := complete[i].complete(); err != nil {
			return nil, err
		}
	}
	return complete, nil
}

func (d *Dimension) complete() error {
	table := params.Table()
	row := slices.IndexFunc(table, func(definition params.Definition) bool { return definition.Name == d.Name })
	if row < 0 {
		return fmt.Errorf("there is no parameter %q to vary; podium params lists Podium's own names", d.Name)
	}
	definition, ranged := table[row], d.Min != nil || d.Max != nil
	d.Whole = definition.Type == params.TypeInteger
	switch {
	case ranged && len(d.Values) > 0:
		return fmt.Errorf("%s has both values and a range: keep one", d.Name)
	case ranged && !d.Whole && definition.Type != params.TypeNumber:
		return fmt.Errorf("%s is not a number: list its values", d.Name)
	case ranged && (d.Min == nil || d.Max == nil || *d.Min >= *d.Max):
		return fmt.Errorf("the range of %s needs a min, and a max above it", d.Name)
	case ranged && d.Log && *d.Min <= 0:
		return fmt.Errorf("a logarithmic range of %s must start above 0", d.Name)
	case ranged && d.Whole && (*d.Min != math.Trunc(*d.Min) || *d.Max != math.Trunc(*d.Max)):
		return fmt.Errorf("the range of %s must start and end at whole numbers", d.Name)
	case ranged || len(d.Values) > 0:
	case definition.Tuning != nil:
		d.Min, d.Max, d.Log = new(definition.Tuning.Min), new(definition.Tuning.Max), definition.Tuning.Log
	case definition.Type == params.TypeBoolean:
		d.Values = []any{false, true}
	case definition.Type == params.TypeChoice:
		for _, choice := range definition.Choices {
			d.Values = append(d.Values, choice)
		}
	default:
		return fmt.Errorf("%s has no usual range: give its values, or a min and a max", d.Name)
	}
	return nil
}

// Extremes returns the listed values, or the two ends of the range.
func (d Dimension) Extremes() []any {
	if d.listed() {
		return d.Values
	}
	return []any{*d.Min, *d.Max}
}

func (d Dimension) listed() bool { return len(d.Values) > 0 }

// scale returns the range's ends on the scale that is searched, and the ways to and from that scale.
// Whole numbers reach half a step further, so that the ends are as likely as their neighbours.
func (d Dimension) scale(margin float64) (low, high float64, to, from func(float64) float64) {
	to = func(x float64) float64 { return x }
	from = to
	if d.Log {
		to, from = kernels.Log, kernels.Exp
	}
	if !d.Whole {
		margin = 0
	}
	return to(*d.Min - margin), to(*d.Max + margin), to, from
}

// at returns the value at a position from 0 to 1.
func (d Dimension) at(position float64) any {
	if d.listed() {
		return d.Values[min(int(position*float64(len(d.Values))), len(d.Values)-1)]
	}
	low, high, _, from := d.scale(0.5)
	return d.round(from(low + float64(position*(high-low))))
}

// round keeps a value readable, with three digits more than the range's width has in common.
func (d Dimension) round(value float64) float64 {
	if d.Whole {
		value = math.Round(value)
	} else {
		digits := 3
		for width := *d.Max - *d.Min; width*10 <= math.Abs(*d.Max); width *= 10 {
			digits++
		}
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	}
	return min(max(value, *d.Min), *d.Max)
}

// position is the inverse of at.
func (d Dimension) position(value any) float64 {
	if d.listed() {
		index := slices.IndexFunc(d.Values, func(listed any) bool { return fmt.Sprint(listed) == fmt.Sprint(value) })
		return (float64(index) + 0.5) / float64(len(d.Values))
	}
	number, _ := value.(float64)
	low, high, to, _ := d.scale(0.5)
	return (to(number) - low) / (high - low)
}

// gridValues returns the values that a grid takes.
func (d Dimension) gridValues() []any {
	if d.listed() {
		return d.Values
	}
	steps := d.Steps
	if steps == 0 {
		steps = defaultSteps
	}
	low, high, _, from := d.scale(0)
	var values []any
	for step := range steps {
		values = append(values, d.round(from(low+float64(step)*(high-low)/float64(steps-1))))
	}
	return slices.Compact(values)
}

// GridSize counts a grid's points, up to the largest 32-bit number.
func (s Space) GridSize() int {
	size := 1
	for _, d := range s {
		size = min(size*len(d.gridValues()), math.MaxInt32)
	}
	return size
}

// gridPoint returns a grid's point by its number from 0. The last dimension changes fastest.
func (s Space) gridPoint(number int) map[string]any {
	point := map[string]any{}
	for _, d := range slices.Backward(s) {
		values := d.gridValues()
		point[d.Name], number = values[number%len(values)], number/len(values)
	}
	return point
}

func (s Space) at(positions []float64) map[string]any {
	point := map[string]any{}
	for i, d := range s {
		point[d.Name] = d.at(positions[i])
	}
	return point
}

func (s Space) positions(point map[string]any) []float64 {
	positions := make([]float64, len(s))
	for i, d := range s {
		positions[i] = d.position(point[d.Name])
	}
	return positions
}
