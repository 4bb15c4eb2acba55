package submission

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/trainer/metric"
	"podium/trainer/table"
)

func checkText(t *testing.T, metricName, text string) (*Entry, error) {
	t.Helper()
	m, err := metric.Lookup(metricName)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	ids := &table.Column{Name: "id", Kind: table.Categorical, Codes: []int32{0, 1}, Levels: []string{"a", "b"}}
	expected := Expected{Name: "the sample", Layout: ForMetric("id", "y", metric.Binary, []string{"no", "yes"}, m), Metric: m, IDs: ids, Rows: 2}
	return expected.Check(Source{path, "mine.csv"})
}

func TestCheckNamesWhatIsWrongOrDoubtful(t *testing.T) {
	for _, c := range []struct{ metric, text, refusal, notice string }{
		{"logloss", "id,y\na,0.1\n", `lacks ids that the sample has: "b"`, ""},
		{"logloss", "id,y\na,0.1\na,0.2\n", `repeats id "a"`, ""},
		{"logloss", "id,p\na,0.1\nb,0.2\n", `lacks the column "y"`, ""},
		{"logloss", ",id,y\n0,a,0.1\n1,b,0.2\n", "", "index=False"},
		{"logloss", "ID;Y\na;0,1\nb;0,2\n", "", `not "id", "y"`},
		{"logloss", "id,y,z\na,0.1,1\nb,0.2,2\n", `has the column "z"`, ""},
		{"logloss", "id,y\na,0.1\nb,\n", `id "b" has no finite value`, ""},
		{"logloss", "id,y\na,0.1\nb,7\n", "probabilities from 0 to 1", ""},
		{"accuracy", "id,y\na,0.1\nb,0.9\n", `needs labels such as "no", "yes"`, ""},
		{"map@2", "id,y\na,yes no\nb,no maybe\n", `id "b" has "no maybe"`, ""},
		{"accuracy", "id,y\na,no\nb,yes\n", "", ""},
		{"auc", "id,y\na,-3\nb,7\n", "", ""},
		{"auc", "id,y\na,0\nb,1\n", "", "rewards probabilities"},
		{"auc", "id,y\nb,0.1\na,0.2\n", "", "not in the order"},
	} {
		entry, err := checkText(t, c.metric, c.text)
		if err != nil || c.refusal != "" {
			if err == nil || c.refusal == "" || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%q: got %v, want %q", c.text, err, c.refusal)
			}
		} else if notices := strings.Join(entry.Notices, " "); !strings.Contains(notices, c.notice) || c.notice == "" && notices != "" {
			t.Errorf("%q: got the notices %q, want %q", c.text, notices, c.notice)
		}
	}
}

func TestTheDigestSeesOnlyPredictions(t *testing.T) {
	digest := func(text string) string {
		entry, err := checkText(t, "auc", text)
		if err != nil {
			t.Fatal(err)
		}
		return entry.Digest()
	}
	plain := digest("id,y\na,0.1\nb,0.25\n")
	if plain != digest("y,id\r\n2.5e-1,b\r\n0.100,a\r\n") || plain == digest("id,y\nb,0.1\na,0.25\n") {
		t.Error("the digest follows the file's form, or misses a change")
	}
}
