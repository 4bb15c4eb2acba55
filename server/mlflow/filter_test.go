package mlflow

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/store"
)

func someRuns() []*store.TrackedRun {
	runs := []*store.TrackedRun{
		{Name: "a", Params: `{"model":"trees","a.b c":"it's"}`, Tags: `{"mlflow.user":"x"}`},
		{Name: "b", Params: `{"model":"Linear","depth":6}`, Score: new(0.5)},
		{Name: "c", Params: `{"model":"line\nar"}`, State: store.Failed},
		{Name: "d", Params: `{}`},
	}
	for i, loss := range []float64{2, -1, math.NaN()} {
		runs[i].Series = []store.Series{{Key: "val/loss", Point: store.Point{Bits: store.BitsOf(loss)}}}
	}
	for i, run := range runs {
		run.Key, run.StartedAt = store.Key{Salt: store.NoSalt, ID: int64(i)}, time.UnixMilli(int64(i))
	}
	runs[3].Lineage.Datasets = make([]store.DatasetUse, 2)
	runs[3].Lineage.Datasets[1].Dataset.Name = "valid"
	return runs
}

func namesFound(filter string, order ...string) (string, error) {
	q, err := runFields.parse(filter, order)
	if err != nil {
		return "", err
	}
	return strings.Join(each(search(someRuns(), q, readRun), nameOf), ""), nil
}

var goodFilters = map[string]string{
	"":                                  "abcd",
	"metrics.`val/loss` > -1":           "a",
	"metric.val/loss<=-1e0":             "b",
	"metrics.\"val/loss\" != 2":         "bc",
	"metrics.podium.score = .5":         "b",
	"params.model != 'trees'":           "bc",
	"params.model LIKE 'line%'":         "c",
	"params.model ilike \"LINE_R\"":     "b",
	"params.model LIKE 'tre.s'":         "",
	"params.`a.b c` = 'it''s'":          "a",
	"params.depth = '6' AnD created>0":  "b",
	"params.model IS NULL":              "d",
	"tags.mlflow.user is not null":      "a",
	"tags.mlflow.runName IN ('a','d',)": "ad",
	"`run name` NOT IN ('a', \"b\")":    "cd",
	"attributes.status = 'FAILED'":      "c",
	"datasets.name = 'valid'":           "d",
}

var badFilters = map[string]string{
	"metrics.loss >":               "a number at its end",
	"metrics.loss > 'high'":        "a number",
	"metrics.loss LIKE '1'":        "=, !=, <",
	"params.depth > 5":             "the field is text",
	"params.depth = 5":             "text in quotes",
	"params.model = 'trees":        "text in quotes",
	"status = 'A' or status = 'B'": "AND",
	"status = 'A' and":             "a field",
	"(status = 'A')":               "a field",
	"colour = 'red'":               "run_id, run_name",
	"metricks.loss > 1":            "a field",
	"run_id IN ('a' 'b')":          "a comma",
	"datasets.size = '1'":          "name, digest, context",
	strings.Repeat("created>0 and ", maxComparisons+1): "at most",
}

func TestFilters(t *testing.T) {
	for filter, want := range goodFilters {
		if got, err := namesFound(filter); got != want || err != nil {
			t.Errorf("%s finds %q and %v, want %q", filter, got, err, want)
		}
	}
	for filter, cause := range badFilters {
		if _, err := namesFound(filter); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.50s gives %v, want %q", filter, err, cause)
		}
	}
}

func TestWhatLacksAKeyComesLastEitherWay(t *testing.T) {
	for order, want := range map[string]string{
		"metrics.`val/loss`": "bacd", "metrics.`val/loss` desc": "abcd", "params.model ASC": "bcad", "start_time DESC": "dcba",
	} {
		if got, err := namesFound("", order); got != want || err != nil {
			t.Errorf("%s gives %q and %v, want %q", order, got, err, want)
		}
	}
	if _, err := namesFound("", "start_time upwards"); err == nil {
		t.Error("an unknown direction was taken")
	}
}

// FuzzFilter checks that any text is refused as the client's fault, or else is a filter that a further term only narrows.
func FuzzFilter(f *testing.F) {
	for _, filters := range []map[string]string{goodFilters, badFilters} {
		for filter := range filters {
			f.Add(filter)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, orderErr := namesFound("", text)
		found, err := namesFound(text)
		for _, err := range []error{orderErr, err} {
			if refused, ok := errors.AsType[*refusal](err); err != nil && (!ok || refused.Code != "INVALID_PARAMETER_VALUE") {
				t.Fatalf("%q gives %#v", text, err)
			}
		}
		if err != nil || strings.TrimSpace(text) == "" || len(text) > 4*maxComparisons {
			return
		}
		want := string(slices.DeleteFunc([]byte(found), func(name byte) bool { return name == 'b' }))
		if narrowed, err := namesFound(text + " AND run_name != 'b'"); narrowed != want || err != nil {
			t.Fatalf("%q finds %q, and without b %q and %v", text, found, narrowed, err)
		}
	})
}
