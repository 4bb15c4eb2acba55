package model

import (
	"math"
	"slices"
	"strings"
	"testing"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/table"
)

func numericFeature(name string, missing bool, borders ...float64) features.Feature {
	feature := features.Feature{
		Name: name, Kind: features.Numeric, Sources: []string{name}, Bins: len(borders) + 1, Borders: borders, Missing: missing,
		Field: features.Field{Column: name, Kind: table.Numeric},
	}
	if missing {
		feature.Bins++
	}
	return feature
}

// example gives 10, plus 1 for an age up to 30, and otherwise (missing too) 2 or, for a fare above 5, 4;
// plus 100 if the age is missing.
func example() *Model {
	encoder := &features.Encoder{Features: []features.Feature{
		numericFeature("unused", false, 0), numericFeature("age", true, 30, 60), numericFeature("ticket fare", false, 5),
	}}
	trees := []kernels.Tree{{
		Splits: []kernels.Split{{Column: 1, Low: 1, High: 1, Children: [2]int32{^0, 1}, Gain: 5}, {Column: 2, Children: [2]int32{^1, ^2}, Gain: 2}},
		Values: []float64{1, 2, 4}, Rows: []int64{4, 3, 1}, Hessians: []float64{4, 3, 1},
	}, {
		Splits: []kernels.Split{{Column: 1, Children: [2]int32{^0, ^1}, Gain: 1}},
		Values: []float64{100, 0}, Rows: []int64{2, 6}, Hessians: []float64{2, 6},
	}}
	return &Model{Task: metric.Regression, Target: "y", ID: "id", Link: Identity, Members: []Member{{Encoder: encoder, Bias: []float64{10}, Trees: trees}}}
}

// multiclassExample has the example's splits, and its values in the second of three classes.
func multiclassExample() *Model {
	m := example()
	m.Task, m.Link, m.Classes, m.Members[0].Bias = metric.Multiclass, Softmax, []string{"a", "b", "c"}, []float64{12, 10, 0}
	for i, tree := range m.Members[0].Trees {
		var values []float64
		for _, value := range tree.Values {
			values = append(values, 0, value, -value)
		}
		m.Members[0].Trees[i].Values = values
	}
	return m
}

func passengers() *table.Table {
	return &table.Table{Rows: 4, Columns: []*table.Column{
		{Name: "Ticket Fare", Kind: table.Numeric, Float32: []float32{9, 5, 9, float32(math.NaN())}},
		{Name: "offset", Kind: table.Numeric, Float64: []float64{1, 2, 3, 4}},
		{Name: "age", Kind: table.Numeric, Float64: []float64{30, math.Inf(1), math.NaN(), 31}},
	}}
}

var (
	exampleScores = []float64{11, 12, 114, 12}
	dayFirst      = []features.Field{{Column: "age", Kind: table.DateDayFirst}}
)

func predict(t *testing.T, m *Model) []float64 {
	t.Helper()
	predictions, err := m.Predict(passengers(), 2)
	if err != nil {
		t.Fatal(err)
	}
	return predictions.Values
}

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= 1e-12*max(1, math.Abs(y)) })
}

func TestPredictMatchesUsedColumnsByName(t *testing.T) {
	if got := predict(t, example()); !slices.Equal(got, exampleScores) {
		t.Errorf("got %v", got)
	}
	lacking := passengers()
	lacking.Columns = lacking.Columns[:2]
	if _, err := example().Predict(lacking, 1); err == nil || !strings.Contains(err.Error(), `"age"`) {
		t.Errorf("got %v", err)
	}
	if options := example().ReadOptions(); len(options.Kinds) != 2 || !slices.Equal(options.Verbatim, []string{"id"}) {
		t.Errorf("got %+v", options)
	}
}

func TestLinks(t *testing.T) {
	raw, e := []float64{-1, 0, 1000, 1}, math.E
	for _, test := range []struct {
		model *Model
		raw   []float64
		want  []float64
	}{
		{&Model{Link: Exponential}, raw[:2], []float64{1 / e, 1}},
		{&Model{Link: Identity, Log1p: true}, raw[:2], []float64{1/e - 1, 0}},
		{&Model{Link: Logistic, Task: metric.Binary}, []float64{-1000, 0, 1000, 1}, []float64{0, 0.5, 1, e / (1 + e)}},
		{&Model{Link: Softmax, Task: metric.Binary, Classes: []string{"a", "b"}}, raw, []float64{e / (1 + e), 0}},
		{&Model{Link: Softmax, Task: metric.Multiclass, Classes: []string{"a", "b"}}, raw, []float64{1 / (1 + e), e / (1 + e), 1, 0}},
	} {
		if got := test.model.FromRaw(test.raw).Values; !near(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.model.Link, got, test.want)
		}
	}
}

func averageWithBaseline() *Model {
	other := example()
	other.Members[0].Trees = other.Members[0].Trees[:1]
	m := Average(example(), other)
	m.Baseline = "offset"
	return m
}

func TestAverageAndBaseline(t *testing.T) {
	if got := predict(t, averageWithBaseline()); !slices.Equal(got, []float64{12, 14, 67, 16}) {
		t.Errorf("got %v", got)
	}
	holed := passengers()
	holed.Column("offset").Float64[2] = math.NaN()
	if _, err := averageWithBaseline().Predict(holed, 1); err == nil || !strings.Contains(err.Error(), "row 3") {
		t.Errorf("got %v", err)
	}
}

func TestFingerprintCoversWhatPredictionReadsAndNothingElse(t *testing.T) {
	for name, test := range map[string]struct {
		change  func(m *Model, member *Member)
		matters bool
	}{
		"names":          {func(m *Model, _ *Member) { m.Target, m.ID, m.Columns = "z", "", []string{"other"} }, false},
		"gain":           {func(_ *Model, member *Member) { member.Trees[0].Splits[0].Gain++ }, false},
		"rows":           {func(_ *Model, member *Member) { member.Trees[0].Rows[0]++; member.Trees[0].Hessians[0]++ }, false},
		"unused feature": {func(_ *Model, member *Member) { member.Encoder.Features[0] = numericFeature("other", true, 1, 2) }, false},
		"date order":     {func(_ *Model, member *Member) { member.Encoder.DateOrders = dayFirst }, false},
		"link":           {func(m *Model, _ *Member) { m.Link = Exponential }, true},
		"transform":      {func(m *Model, _ *Member) { m.Log1p = true }, true},
		"baseline":       {func(m *Model, _ *Member) { m.Baseline = "offset" }, true},
		"bias":           {func(_ *Model, member *Member) { member.Bias[0]++ }, true},
		"last bit":       {func(_ *Model, member *Member) { member.Trees[0].Values[0] = math.Nextafter(1, 2) }, true},
		"missing side":   {func(_ *Model, member *Member) { member.Trees[0].Splits[0].Low = 0 }, true},
		"border":         {func(_ *Model, member *Member) { member.Encoder.Features[1].Borders[0]++ }, true},
	} {
		m := example()
		test.change(m, &m.Members[0])
		if changed := m.Fingerprint() != example().Fingerprint(); changed != test.matters {
			t.Errorf("%s changes the fingerprint: %v", name, changed)
		}
	}
	if CombineFingerprints([]string{"a", "b"}) == CombineFingerprints([]string{"b", "a"}) {
		t.Error("the order of folds does not count")
	}
}

func TestBinningOnTheWayEqualsTheEncoders(t *testing.T) {
	m, rows := largeExample(1003)
	for _, column := range rows.Columns[:9] {
		column.Float32[7] = float32(math.NaN())
		column.Float32, column.Float64 = nil, convert[float64](column.Float32)
	}
	got, err := m.Predict(rows, 3)
	if err != nil {
		t.Fatal(err)
	}
	// Names in another case are left to the encoder.
	for _, column := range rows.Columns {
		column.Name = strings.ToUpper(column.Name)
	}
	if want, err := m.Predict(rows, 1); err != nil || !slices.Equal(got.Values, want.Values) {
		t.Errorf("the predictions differ (%v)", err)
	}
}
