package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestASavedModelPredictsExplainsAndExports(t *testing.T) {
	t.Chdir(t.TempDir())
	training := "id,x,y\n"
	for row := range 40 {
		training += fmt.Sprintf("%d,%d,%d\n", row, row%2, 10*(row%2))
	}
	for name, text := range map[string]string{"train.csv": training, "test.csv": "X,other,id\n1,a,007\n0,b,008\n", "lacking.csv": "id,z\n1,2\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct{ line, want string }{
		{"train train.csv --target y --id id --task regression --device cpu --holdout 0 --model m --set iterations=1 --set eta=1 --set lambda=0", "fingerprint"},
		{"predict m test.csv", "id,y\n007,10\n008,0\n"},
		{"predict m test.csv --shap", "id,shap_x,expected_value\n007,"},
		{"predict m lacking.csv", `no column "x"`},
		{"predict m test.csv --out test.csv", "is this command's input"},
		{"export m", "leaf_value=0 10\n"},
		{"export test.csv", "not a Podium model"},
		{"params eta", "learning_rate\n"},
	} {
		var output strings.Builder
		root := newRootCommand()
		root.SetOut(&output)
		root.SetArgs(strings.Fields(step.line))
		if err := root.ExecuteContext(t.Context()); err != nil {
			output.WriteString(err.Error())
		}
		if !strings.Contains(output.String(), step.want) {
			t.Fatalf("podium %s: got %q, want %q", step.line, output.String(), step.want)
		}
	}
}
