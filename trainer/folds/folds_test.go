package folds

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"podium/trainer/metric"
	"podium/trainer/table"
)

func series(rows int, value func(row int) int) []float64 {
	values := make([]float64, rows)
	for row := range values {
		values[row] = float64(value(row))
	}
	return values
}

func tableOf(kind table.Kind, values []float64) *table.Table {
	return &table.Table{Rows: len(values), Columns: []*table.Column{{Name: "c", Kind: kind, Float64: values}}}
}

// mustMake uses the values both as column c and as the target, and checks what holds for every scheme.
func mustMake(t *testing.T, scheme Scheme, kind table.Kind, task metric.Task, values []float64) []Split {
	t.Helper()
	splits, err := Make(scheme, tableOf(kind, values), task, values)
	if err != nil {
		t.Fatal(err)
	}
	var validated []int32
	for _, split := range splits {
		both := slices.Sorted(slices.Values(slices.Concat(split.Train, split.Valid)))
		if !slices.IsSorted(split.Train) || !slices.IsSorted(split.Valid) || len(slices.Compact(both)) != len(split.Train)+len(split.Valid) {
			t.Fatalf("unsorted or overlapping rows in %v", split)
		}
		validated = append(validated, split.Valid...)
	}
	slices.Sort(validated)
	if count := len(validated); count != len(slices.Compact(validated)) || count != len(values) && scheme.Kind != Time && scheme.Kind != Column {
		t.Fatalf("rows are not validated once each: %v", splits)
	}
	if decoded, err := Decode(Encode(splits)); err != nil || !reflect.DeepEqual(decoded, splits) {
		t.Fatalf("decoded %v, %v", decoded, err)
	}
	return splits
}

func count(rows []int32, values []float64, test func(float64) bool) (count int) {
	for _, row := range rows {
		if test(values[row]) {
			count++
		}
	}
	return count
}

func TestStratifiedSpreadsEveryClass(t *testing.T) {
	classes := slices.Concat(slices.Repeat([]float64{0}, 88), slices.Repeat([]float64{1}, 10), []float64{2, 2})
	for _, split := range mustMake(t, Scheme{}, table.Numeric, metric.Multiclass, classes) {
		common := count(split.Valid, classes, func(class float64) bool { return class == 1 })
		rare := count(split.Train, classes, func(class float64) bool { return class == 2 })
		if len(split.Valid) != 20 || common != 2 || rare == 0 {
			t.Errorf("%d rows, %d of class 1, %d of class 2 to train on", len(split.Valid), common, rare)
		}
	}
}

func TestStratifiedSpreadsQuantiles(t *testing.T) {
	target := series(1000, func(row int) int { return row * 37 % 1000 })
	for _, split := range mustMake(t, Scheme{}, table.Numeric, metric.Regression, target) {
		if top := count(split.Valid, target, func(y float64) bool { return y >= 980 }); top != 4 {
			t.Errorf("%d of the top 20 targets in a fold", top)
		}
	}
}

func TestTheSeedAloneDecides(t *testing.T) {
	values := series(300, func(row int) int { return row % 100 })
	for _, scheme := range []Scheme{{Kind: Stratified}, {Kind: Plain}, {Kind: Group, Column: "c"}} {
		first := mustMake(t, scheme, table.Numeric, metric.Regression, values)
		again := mustMake(t, scheme, table.Numeric, metric.Regression, values)
		scheme.Seed++
		if !reflect.DeepEqual(first, again) || reflect.DeepEqual(first, mustMake(t, scheme, table.Numeric, metric.Regression, values)) {
			t.Errorf("%s folds do not follow the seed", scheme.Kind)
		}
	}
}

func TestGroupsStayTogetherAndFoldsBalance(t *testing.T) {
	groups := series(1000, func(row int) int { return max(0, row-195) / 5 }) // one group of 200 rows, and 160 of 5
	for _, split := range mustMake(t, Scheme{Kind: Group, Column: "c"}, table.Numeric, metric.Regression, groups) {
		for _, row := range split.Valid {
			if count(split.Train, groups, func(group float64) bool { return group == groups[row] }) > 0 {
				t.Fatalf("group %v is on both sides", groups[row])
			}
		}
		if len(split.Valid) != 200 {
			t.Errorf("a fold has %d rows", len(split.Valid))
		}
	}
}

func TestExactFolds(t *testing.T) {
	days := series(8, func(row int) int { return (7 - row) * table.SecondsPerDay })
	for _, c := range []struct {
		name   string
		scheme Scheme
		kind   table.Kind
		values []float64
		want   []Split
	}{
		{"horizon and gap in days", Scheme{Kind: Time, Column: "c", Count: 2, Horizon: 2, Gap: 1}, table.Date, days,
			[]Split{{[]int32{5, 6, 7}, []int32{2, 3}}, {[]int32{3, 4, 5, 6, 7}, []int32{0, 1}}}},
		{"row order", Scheme{Kind: Time, Count: 2}, table.Numeric, make([]float64, 6),
			[]Split{{[]int32{0, 1}, []int32{2, 3}}, {[]int32{0, 1, 2, 3}, []int32{4, 5}}}},
		{"equal times stay together", Scheme{Kind: Time, Column: "c", Count: 2}, table.Numeric, []float64{1, 2, 3, 3, 3, 3},
			[]Split{{[]int32{0}, []int32{1}}, {[]int32{0, 1}, []int32{2, 3, 4, 5}}}},
		{"own column", Scheme{Kind: Column, Column: "C"}, table.Numeric, []float64{10, 2, -1, math.NaN(), 2},
			[]Split{{[]int32{0, 2, 3}, []int32{1, 4}}, {[]int32{1, 2, 3, 4}, []int32{0}}}},
	} {
		if got := mustMake(t, c.scheme, c.kind, metric.Regression, c.values); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	values := []float64{1, 1, 1, 2, 2, 9}
	for want, scheme := range map[string]Scheme{
		"from 2 to 100, not 1":   {Count: 1},
		"the table has 6":        {Count: 7},
		"unknown kind":           {Kind: "loo"},
		"need a column":          {Kind: Group},
		"take no column":         {Column: "c"},
		"the table lacks":        {Kind: Group, Column: "d"},
		"3 groups, too few":      {Kind: Group, Column: "c"},
		"are for time folds":     {Gap: 1},
		"neither may be":         {Kind: Time, Gap: -1},
		"no earlier rows":        {Kind: Time, Column: "c", Count: 1, Horizon: 20},
		"no rows in its period:": {Kind: Time, Column: "c", Count: 2, Horizon: 1},
	} {
		if _, err := Make(scheme, tableOf(table.Numeric, values), metric.Regression, values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	encoded := Encode([]Split{{[]int32{0}, []int32{9}}})
	for cut := range encoded {
		if _, err := Decode(encoded[:cut]); err == nil {
			t.Errorf("decoded the first %d bytes", cut)
		}
	}
}

func TestHoldout(t *testing.T) {
	classes := slices.Concat(slices.Repeat([]float64{0}, 79), []float64{1}, slices.Repeat([]float64{2}, 20))
	split, err := Holdout(0.2, 1, metric.Multiclass, classes)
	last := count(split.Valid, classes, func(class float64) bool { return class == 2 })
	if err != nil || len(split.Valid) != 20 || last != 4 || !slices.Contains(split.Train, 79) {
		t.Errorf("got %v, %v", split, err)
	}
	if split, err := Holdout(0, 1, metric.Multiclass, classes); err != nil || len(split.Train) != 100 || len(split.Valid) != 0 {
		t.Errorf("a share of 0 gave %v, %v", split, err)
	}
	if split, err := Holdout(0.01, 1, metric.Regression, []float64{1, 2, 3, 6}); err != nil || len(split.Valid) != 1 {
		t.Errorf("a tiny table gave %v, %v", split, err)
	}
	if _, err := Holdout(1, 1, metric.Multiclass, classes); err == nil {
		t.Error("held out every row")
	}
}
