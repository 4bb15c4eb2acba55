package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"podium/trainer/insight"
)

func TestMapGivesPointsOnAPlaneBack(t *testing.T) {
	t.Chdir(t.TempDir())
	const n = 30
	random, text := rand.New(rand.NewPCG(1, 1)), ""
	var x, y [n]float64
	for i := range n {
		x[i], y[i], text = 100*random.Float64(), 100*random.Float64(), text+fmt.Sprintf(",%03d", i)
	}
	for i := range n {
		text += fmt.Sprintf("\n%03d", i)
		for j := range n {
			text += fmt.Sprint(",", math.Hypot(x[i]-x[j], y[i]-y[j]))
		}
	}
	writeFiles(t, map[string]string{"plane.csv": text})
	expectOutputs(t, []commandStep{{"map plane.csv", "name,x,y\n000,"}, {"map plane.csv --device cpu --json --out map.json", ""}})

	var report struct {
		insight.Timing
		Points []struct{ X, Y float64 }
	}
	content, _ := os.ReadFile("map.json")
	if err := json.Unmarshal(content, &report); err != nil || report.Device != "cpu" || report.Seconds.Compute <= 0 || len(report.Points) != n {
		t.Fatalf("%v in %s", err, content)
	}
	for i, a := range report.Points {
		for j, b := range report.Points {
			if got, want := math.Hypot(a.X-b.X, a.Y-b.Y), math.Hypot(x[i]-x[j], y[i]-y[j]); math.Abs(got-want) > 0.01 {
				t.Fatalf("points %d and %d are %v apart, not %v", i, j, got, want)
			}
		}
	}
}

func TestClusterAndRules(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, map[string]string{
		"shops.csv":   "ID,size,town\n007,1,Bath\n900,3,Bath\n008,100,York\n010,2,Bath\n",
		"baskets.txt": "milk,bread\nbread,milk,jam\nbread\ntea\n",
	})
	expectOutputs(t, []commandStep{
		{"cluster shops.csv --k 2 --scaling none", "ID,cluster,distance\n007,0,1\n900,0,1\n008,1,0\n010,0,0\n"},
		{"cluster shops.csv --k 2 --scaling none --ignore town --json", `"centre":{"size":100}}],"labels":[0,0,1,0]}`},
		{"cluster shops.csv --k 3 --columns town", "007,0,0\n900,0,0\n008,1,0\n"},
		{"cluster shops.csv --k 5", "4 rows, which is too few for 5 clusters"},
		{"cluster shops.csv --k 0", "from 1 to 10000"},
		{"cluster shops.csv --k 2 --ignore city", "city"},
		{"rules baskets.txt --support 0.5 --confidence 0.7", "{bread},,3,0.75,,\n{milk},,2,0.5,,\n\"{bread, milk}\",,2,0.5,,\n{milk},{bread},2,0.5,1,1.3333333333333333\n"},
		{"rules baskets.txt --support 0.6 --json", `"baskets":4,"itemsets":[{"items":["bread"],"count":3,"support":0.75}],"rules":[]}`},
		{"rules baskets.txt --support 5", "at most 1"},
	})
}
