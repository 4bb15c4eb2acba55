package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"podium/trainer/join"
	"podium/trainer/model"
)

func writeFiles(t *testing.T, texts map[string]string) {
	t.Helper()
	for name, text := range texts {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// A commandStep is a command line, and a part of what it prints or fails with.
type commandStep struct{ line, want string }

func expectOutputs(t *testing.T, steps []commandStep) {
	t.Helper()
	for _, step := range steps {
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

func TestASavedModelPredictsExplainsAndExports(t *testing.T) {
	t.Chdir(t.TempDir())
	training := "id,x,y\n"
	for row := range 40 {
		training += fmt.Sprintf("%d,%d,%d\n", row, row%2, 10*(row%2))
	}
	writeFiles(t, map[string]string{"train.csv": training, "test.csv": "X,other,id\n1,a,007\n0,b,008\n", "lacking.csv": "id,z\n1,2\n"})
	expectOutputs(t, []commandStep{
		{"train train.csv --target y" + exactFit, "fingerprint"},
		{"predict m test.csv", "id,y\n007,10\n008,0\n"},
		{"predict m test.csv --shap", "id,shap_x,expected_value\n007,"},
		{"predict m lacking.csv", `no column "x"`},
		{"predict m test.csv --out test.csv", "is this command's input"},
		{"export m", "leaf_value=0 10\n"},
		{"export test.csv", "not a Podium model"},
		{"params eta", "learning_rate\n"},
	})
}

// exactFit is the flags for one tree that fits its rows exactly.
const exactFit = " --id id --task regression --device cpu --holdout 0 --model m --set iterations=1 --set eta=1 --set lambda=0"

func TestAModelOfSeveralTargetsKeepsItsRecipe(t *testing.T) {
	t.Chdir(t.TempDir())
	training := "id,a,b,y,z\n"
	for row := range 40 {
		training += fmt.Sprintf("%d,%d,%d,%d,%d\n", row, row, row+row%2, 10*(row%2), 2-row%2)
	}
	writeFiles(t, map[string]string{"train.csv": training, "test.csv": "id,a,b\n007,90,91\n008,5,5\n", "recipe": "\ufeff# from Windows\r\ngap = b - a\r\n"})
	expectOutputs(t, []commandStep{
		{"train train.csv --target y,z --recipe recipe --set ignored_features=a,b" + exactFit, "fingerprint"},
		{"predict m test.csv", "id,y,z\n007,10,1\n008,0,2\n"},
		{"predict m test.csv --shap", "id,shap_gap_y,expected_value_y,shap_gap_z,"},
		{"train train.csv --target y,z --device cpu --fold-kind time --fold-column a --folds 2 --set iterations=1 --json", `"target": "z"`},
		{"train train.csv --target y --set pseudo_label_weight=1", "--test TABLE"},
	})
}

func TestPredictSaysWhichOtherFilesItNeeds(t *testing.T) {
	t.Chdir(t.TempDir())
	training := "id,size,run_7,y\n"
	for row := range 40 {
		training += fmt.Sprintf("%d,%d,%d,%d\n", row, row%2, row, row+10*(row%2))
	}
	writeFiles(t, map[string]string{
		"train.csv": training, "raw.csv": "id,shop\n007,b\n008,a\n", "joined.csv": "id,size,run_7\n007,1,100\n008,0,200\n",
		"other.csv": "shop,size\na,0\nb,1\n", "seven.csv": "id,y\n008,200\n007,100\n",
	})
	expectOutputs(t, []commandStep{{"train train.csv --target y --set baseline_run=7" + exactFit, "fingerprint"}})
	m, err := model.Open("m")
	if err != nil {
		t.Fatal(err)
	}
	m.Plan = &join.Plan{Steps: []join.Step{{File: "shops.csv", Keys: []join.Key{{Main: "shop", Side: "shop"}}, Columns: []join.Source{{Name: "size", As: "size"}}}}}
	var saved strings.Builder
	if err := m.Save(&saved); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, map[string]string{"m": saved.String()})
	const predicted = "id,y\n007,110\n008,200\n"
	expectOutputs(t, []commandStep{
		{"predict m raw.csv", "needs the side table shops.csv"},
		{"predict m raw.csv --with shops.csv=other.csv", "add --run 7=FILE"},
		{"predict m raw.csv --with shops.csv=other.csv --run 7=joined.csv", `no column "y"`},
		{"predict m raw.csv --with shops.csv=other.csv --run 7=seven.csv", predicted},
		{"predict m raw.csv --with shops.csv=other.csv --run 7=seven.csv --out seven.csv", "is this command's input"},
		{"predict m joined.csv", predicted},
	})
}
