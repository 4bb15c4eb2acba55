package model

import (
	"bytes"
	"math"
	"testing"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// linearExample's trees rebuild, in steps of 0.1, twice its one feature: the score 3a - b.
func linearExample() *Model {
	ramp := func(column string) features.Ramp {
		return features.Ramp{Field: features.Field{Column: column, Kind: table.Numeric}, Low: -9, High: 9, Scale: 1}
	}
	score := features.Feature{Kind: features.Score, Sources: []string{"a", "b"}, Bins: 201, Parts: []features.Part{{Variance: 9}, {Variance: 1}}}
	var trees []kernels.Tree
	for border := range int32(200) {
		score.Borders = append(score.Borders, (float64(border)-99.5)/10)
		trees = append(trees, kernels.Tree{
			Splits: []kernels.Split{{High: border, Children: [2]int32{^0, ^1}, Gain: 1}},
			Values: []float64{-0.1, 0.1}, Rows: []int64{1, 1}, Hessians: []float64{1, 1},
		})
	}
	encoder := &features.Encoder{
		Features: []features.Feature{score},
		Linears:  []features.Linear{{Numbers: []features.Ramp{ramp("a"), ramp("b")}, Weights: [][]float32{{0, 3, -1}}}},
	}
	return &Model{Task: metric.Regression, Link: Identity, Members: []Member{{Encoder: encoder, Bias: []float64{0}, Trees: trees}}}
}

func TestALinearScoreIsCreditedByItsParts(t *testing.T) {
	m, err := Load(bytes.NewReader(saved(t, Average(linearExample(), linearExample()))))
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Importance(); got[0].Column != "a" || math.Abs(got[0].Gain-0.9) > 1e-9 {
		t.Errorf("got %v", got)
	}
	// In the first row the parts cancel out.
	c, err := m.SHAP(&table.Table{Rows: 3, Columns: []*table.Column{
		{Name: "a", Kind: table.Numeric, Float64: []float64{1, -2, 0}},
		{Name: "b", Kind: table.Numeric, Float64: []float64{3, -1, 0}},
	}}, 1)
	if want := []float64{6, -6, -12, 2, 0, 0}; err != nil || !near(c.Values, want) {
		t.Errorf("got %v, want %v (%v)", c, want, err)
	}
	plain := linearExample()
	plain.Members[0].Encoder.Features[0].Parts = nil
	if plain.Fingerprint() != linearExample().Fingerprint() {
		t.Error("the parts change the fingerprint")
	}
}
