package params

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEveryFieldHasOneRow(t *testing.T) {
	var fields []int
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Params]()) {
		if field.IsExported() {
			fields = append(fields, field.Index[0])
		}
	}
	var rows []int
	for _, d := range table {
		rows = append(rows, d.field)
	}
	if slices.Sort(rows); !slices.Equal(rows, fields) {
		t.Errorf("the rows name fields %v, want %v", rows, fields)
	}
}

func TestRowsAreComplete(t *testing.T) {
	owners := map[string]string{}
	for _, d := range Table() {
		numeric := slices.Contains([]Type{TypeInteger, TypeNumber, TypeNumbers, TypeAssignment}, d.Type)
		if d.Help == "" || d.Type == "" || numeric != (d.Range != nil) {
			t.Errorf("%s lacks help, a type or a range", d.Name)
		}
		if d.Tuning != nil && (!d.Range.holds(d.Tuning.Min) || !d.Range.holds(d.Tuning.Max) || d.Tuning.Log && d.Tuning.Min <= 0) {
			t.Errorf("%s is tuned outside its range", d.Name)
		}
		for _, name := range append(d.aliases(), d.Name) {
			if owner, taken := owners[name]; taken && owner != d.Name && dependent[name] == nil || foreignByName[name] != nil {
				t.Errorf("%s has two meanings", name)
			}
			owners[name] = d.Name
		}
	}
}

func TestMapRoundTrips(t *testing.T) {
	for _, text := range []string{
		"",
		"num_leaves=63, max_depth=-1, metric=auc, boosting=dart, drop_rate=0.2, bagging_fraction=0.7, bagging_freq=1",
		"loss_function=Quantile:alpha=0.9, monotone_constraints={age: 1}, interaction_constraints=[[a, b], [c]], ignored_features=['a,b']",
		"class_weights=[1, 2.5], early_stopping_rounds=0, eval_metric=map@5, sampling_method=uniform",
	} {
		p := mustParse(t, text)
		encoded, err := json.Marshal(p)
		var back Params
		if err == nil {
			err = json.Unmarshal(encoded, &back)
		}
		if err != nil || !reflect.DeepEqual(back.Map(), p.Map()) || len(back.Notices()) > 0 {
			t.Errorf("%q came back as %v with notices %q: %v", text, back.Map(), back.Notices(), err)
		}
	}
}

func TestAutoLastsUntilResolved(t *testing.T) {
	p := mustParse(t, "learning_rate=auto, early_stopping_rounds=0")
	if p.IsSet("learning_rate") || p.Map()["learning_rate"] != Auto || p.Map()["early_stopping_rounds"] != 0 {
		t.Errorf("got %v", p.Map())
	}
	p.LearningRate = 0.05
	if p.Map()["learning_rate"] != 0.05 || p.Map()["max_leaves"] != Auto || p.Resolved().Map()["max_leaves"] != 0 {
		t.Errorf("got %v", p.Map())
	}
}

func TestDefaultsShareNoMemory(t *testing.T) {
	want := Default().CtrPriors[0]
	Default().CtrPriors[0]++
	if got := Default().CtrPriors[0]; got != want {
		t.Errorf("the default changed from %v to %v", want, got)
	}
}

func TestAssignmentFor(t *testing.T) {
	for _, test := range []struct{ text, names, want string }{
		{"class_weights={Yes: 3}", "no yes", "[1,3]"},
		{"class_weights={1: 3}", "no yes", "[1,3]"},
		{"class_weights={3.0: 2}", "0 1 3", "[1,1,2]"},
		{"class_weights={2: 2}", "0 1 3", `"2" is not among 0, 1, 3`},
		{"class_weights={1: 3, yes: 2}", "no yes", `both mean "yes"`},
		{"class_weights=2,3", "no yes", "[2,3]"},
		{"class_weights=2,3", "a b c", "has 2 numbers, but needs one for each of the 3"},
		{"class_weights=prize:2", "age price", "the nearest is price"},
	} {
		numbers, err := mustParse(t, test.text).ClassWeights.For(names(test.names), 1)
		got := show(numbers)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s for %s: got %s, want %s", test.text, test.names, got, test.want)
		}
	}
}

func TestTakesList(t *testing.T) {
	for name, want := range map[string]bool{"border_count": false, "max_bin": false, "Class_Weight": true, "ignored_features": true, "cat_features": true} {
		if TakesList(name) != want {
			t.Errorf("TakesList(%s) is not %v", name, want)
		}
	}
}

func TestDescribeFindsPeersNames(t *testing.T) {
	if text, err := Describe("num_leaves"); err != nil || !strings.HasPrefix(text, "max_leaves\n") {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := Describe("dept"); err == nil || !strings.Contains(err.Error(), "the nearest is depth") {
		t.Errorf("got %v", err)
	}
}

func TestManualIsCurrent(t *testing.T) {
	var want bytes.Buffer
	if err := WriteMarkdown(&want); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../docs/parameters.md"); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("docs/parameters.md is out of date: run go generate ./trainer/params (%v)", err)
	}
}

func TestARecipeIsOneValueAndEachTrainerHasItsOwnParameters(t *testing.T) {
	const recipe = "m = mean(target, by=a) # smoothed"
	p := mustParse(t, "recipe="+recipe)
	if p.Recipe != recipe || p.Map()["knn_weights"] != nil {
		t.Errorf("got %v", p.Map())
	}
	if p = mustParse(t, "knn_neighbors=5"); p.Trainer != KNN || p.Resolved().Map()["depth"] != nil {
		t.Errorf("got %v", p.Map())
	}
	if _, err := Parse(map[string]any{"trainer": KNN, "max_depth": 4}); err == nil || err.Error() != "max_depth has no effect unless trainer is boosting" {
		t.Errorf("got %v", err)
	}
}
