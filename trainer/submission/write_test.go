package submission

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/trainer/metric"
	"podium/trainer/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func idsOf(ids ...string) *table.Column {
	c := &table.Column{Name: "id", Kind: table.Categorical, Levels: ids}
	for code := range ids {
		c.Codes = append(c.Codes, int32(code))
	}
	return c
}

var (
	classesOf     = map[metric.Task][]string{metric.Binary: {"no", "yes"}, metric.Multiclass: {"A", "B", "C"}}
	predictionsBy = map[metric.Task]metric.Predictions{
		metric.Regression: {Width: 1, Values: []float64{1500000, 2.6000000000000005}},
		metric.Binary:     {Width: 1, Values: []float64{0.25, 0.375}},
		metric.Multiclass: {Width: 3, Values: []float64{0.5, 0.2, 0.3, 0.1, 0.6, 0.3}},
	}
)

// submit writes predictions for ids 007 and 8 after a sample. Slashes stand for line ends.
func submit(t *testing.T, sampleText string, task metric.Task, metricName string, thresholds []float64) (string, error) {
	sample := must(ReadSample(save(t, "sample.csv", strings.ReplaceAll(sampleText, "/", "\n")), ""))
	layout, err := Infer(sample, "y", task, classesOf[task], must(metric.Lookup(metricName)))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = Write(&out, layout, Content{predictionsBy[task], thresholds, idsOf("007", "8"), sample.Column(layout.ID)})
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", "/"), err
}

func TestSubmissionsFollowTheSample(t *testing.T) {
	for _, c := range []struct {
		sample     string
		task       metric.Task
		metric     string
		thresholds []float64
		want       string
	}{
		{"Id,Price/8,0/007,0", metric.Regression, "rmse", nil, "Id,Price/8,2.6000000000000005/007,1500000"},
		{"id,y/007,0/8,0", metric.Regression, "qwk", []float64{1, 2.7, 5}, "id,y/007,5/8,1"},
		{"id;y/007;0,5/8.0;0,5", metric.Binary, "auc", nil, "id,y/007,0.25/8.0,0.375"},
		{"id,y/007,0/8,0", metric.Binary, "f1", []float64{0.3}, "id,y/007,no/8,yes"},
		{"id,y/007,No/8,No", metric.Binary, "logloss", nil, "id,y/007,no/8,no"},
		{"id,yes,no/007,0,1/8,0,1", metric.Binary, "logloss", nil, "id,yes,no/007,0.25,0.75/8,0.375,0.625"},
		{"y,id/0,8/0,007", metric.Binary, "auc", nil, "y,id/0.375,8/0.25,007"},
		{",y/007,0/8,0", metric.Binary, "auc", nil, ",y/007,0.25/8,0.375"},
		{",id,y/0,007,0/1,8,0", metric.Binary, "auc", nil, "id,y/007,0.25/8,0.375"},
		{"y/0/0", metric.Binary, "auc", nil, "y/0.25/0.375"},
		{"id,y_C,y_A,y_B/007,0,0,0/8,0,0,0", metric.Multiclass, "logloss", nil, "id,y_C,y_A,y_B/007,0.3,0.5,0.2/8,0.3,0.1,0.6"},
		{"id,y/007,A/8,A", metric.Multiclass, "logloss", nil, "id,y/007,A/8,B"},
		{"id,y/007,A/8,A", metric.Multiclass, "map@2", nil, "id,y/007,A C/8,B C"},
		{"id,y/007,A B C/8,A B C", metric.Multiclass, "logloss", nil, "id,y/007,A C B/8,B C A"},
	} {
		if got, err := submit(t, c.sample, c.task, c.metric, c.thresholds); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.sample, got, err, c.want)
		}
	}
}

func TestSamplesThatDoNotFit(t *testing.T) {
	for sample, want := range map[string]string{
		"id/007/8":             "needs an id and a prediction",
		"id,A,B/007,0,0":       "has 2 columns to predict",
		"id,A,B,D/007,0,0,0":   `no column for class "C"`,
		"id,y/007,A/9,A":       `the test table lacks ids that the sample submission has: "9"`,
		"id,y/007,A":           `the test table has ids that the sample submission lacks, such as "8"`,
		"id,y/8,A/007,A/8,A/,": `repeats id "8", in rows 1 and 3`,
	} {
		if got, err := submit(t, sample, metric.Multiclass, "logloss", nil); err == nil || !strings.Contains(err.Error(), want) || got != "" {
			t.Errorf("%s: wrote %q, %v; want %s", sample, got, err, want)
		}
	}
}

func TestDefaultLayout(t *testing.T) {
	var out strings.Builder
	layout := Default("id", "y", metric.Multiclass, classesOf[metric.Multiclass])
	must(0, Write(&out, layout, Content{Predictions: predictionsBy[metric.Multiclass], IDs: idsOf(`a,"b"`, "=1")}))
	if want := "id,A,B,C\n\"a,\"\"b\"\"\",0.5,0.2,0.3\n=1,0.1,0.6,0.3\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	notFinite := Content{Predictions: metric.Predictions{Width: 1, Values: []float64{1, math.NaN()}}}
	if err := Write(&out, Default("", "y", metric.Regression, nil), notFinite); err == nil || !strings.Contains(err.Error(), "row 2") {
		t.Errorf("got %v", err)
	}
}

func TestLongSubmissionsReadBackExactly(t *testing.T) {
	p, ids := metric.Predictions{Width: 1}, make([]string, 3*blockCells+1)
	for row := range ids {
		ids[row], p.Values = fmt.Sprint(row), append(p.Values, math.Tan(float64(row))/1000)
	}
	var out strings.Builder
	must(0, Write(&out, Default("id", "y", metric.Regression, nil), Content{Predictions: p, IDs: idsOf(ids...)}))
	read := must(table.Read(save(t, "s.csv", out.String()), table.Options{}))
	for row, want := range p.Values {
		if read.Columns[0].Number(row) != float64(row) || read.Columns[1].Number(row) != want {
			t.Fatalf("row %d is %s, %s", row, read.Columns[0].String(row), read.Columns[1].String(row))
		}
	}
}
