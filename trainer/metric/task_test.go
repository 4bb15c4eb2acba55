package metric

import (
	"math"
	"slices"
	"strings"
	"testing"

	"podium/trainer/table"
)

func numbers(values ...float64) *table.Column {
	return &table.Column{Name: "y", Kind: table.Numeric, Float64: values}
}

func words(levels ...string) *table.Column {
	c := &table.Column{Name: "y", Kind: table.Categorical, Levels: levels}
	for code := range levels {
		c.Codes = append(c.Codes, int32(code))
	}
	return c
}

func TestInferTask(t *testing.T) {
	for _, c := range []struct {
		target *table.Column
		want   Task
	}{
		{numbers(0, 1, 1), Binary},
		{words("no", "yes"), Binary},
		{words("a", "b", "c"), Multiclass},
		{numbers(slices.Repeat([]float64{0, 1, 3}, 4)...), Multiclass},
		{numbers(1, 2, 3, 6), Regression},
		{numbers(slices.Repeat([]float64{0, 0.5, 1}, 4)...), Regression},
	} {
		if got := InferTask(c.target); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.target, got, c.want)
		}
	}
}

func TestEncodeSortsClasses(t *testing.T) {
	for _, c := range []struct {
		target  *table.Column
		classes []string
		values  []float64
	}{
		{numbers(10, 2, -1, 2), []string{"-1", "2", "10"}, []float64{2, 1, 0, 1}},
		{words("10", "9", "007"), []string{"007", "9", "10"}, []float64{2, 1, 0}},
		{words("b", "10", "9"), []string{"10", "9", "b"}, []float64{2, 0, 1}},
		{words("c", "unused", "a").Take([]int32{0, 2}), []string{"a", "c"}, []float64{1, 0}},
	} {
		values, classes, err := Encode(c.target, Multiclass)
		if err != nil || !slices.Equal(classes, c.classes) || !slices.Equal(values, c.values) {
			t.Errorf("got %v, %q, %v; want %v, %q", values, classes, err, c.values, c.classes)
		}
	}
}

func TestEncodeNamesTheCause(t *testing.T) {
	many := make([]float64, table.MaxClasses+1)
	for i := range many {
		many[i] = float64(i)
	}
	for _, c := range []struct {
		target *table.Column
		task   Task
		want   string
	}{
		{numbers(0, math.NaN(), 1), Binary, `"y" has no value in row 2`},
		{numbers(1, 1), Binary, `only one class, "1"`},
		{numbers(0, 1, 2), Binary, "has 3 classes"},
		{numbers(many...), Multiclass, "the limit is 1000"},
		{numbers(1, math.Inf(1)), Regression, "finite numbers"},
		{words("1", "high"), Regression, `"high" in row 2`},
		{numbers(0, 1), "ranking", "unknown task"},
	} {
		if _, _, err := Encode(c.target, c.task); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
