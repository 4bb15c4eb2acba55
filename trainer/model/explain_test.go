package model

import (
	"slices"
	"strings"
	"testing"

	"podium/trainer/table"
)

func TestImportance(t *testing.T) {
	if got, want := example().Importance(), []Importance{{"age", 0.75, 2}, {"ticket fare", 0.25, 1}, {"unused", 0, 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	combined := example()
	combined.Members[0].Encoder.Features[2].Sources = []string{"age", "unused"}
	if got, want := combined.Importance(), []Importance{{"age", 0.875, 3}, {"unused", 0.125, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := example().Members[0].Gains(); !slices.Equal(got, []float64{0, 6, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestContributionsSumToTheRawScore(t *testing.T) {
	for _, m := range []*Model{example(), multiclassExample(), averageWithBaseline()} {
		c, err := m.SHAP(passengers(), 2)
		if err != nil {
			t.Fatal(err)
		}
		sums := slices.Repeat(c.Expected, c.Rows)
		for i := range sums {
			for column := range c.Columns {
				sums[i] += c.Of(i/m.Outputs(), column)[i%m.Outputs()]
			}
		}
		if raw, err := m.Raw(passengers(), 1); err != nil || !near(sums, raw) {
			t.Errorf("contributions sum to %v, want %v (%v)", sums, raw, err)
		}
	}
}

func TestContributionsAsCSV(t *testing.T) {
	c := Contributions{Columns: []string{"a,b"}, Rows: 1, Expected: []float64{1, 2}, Values: []float64{0.5, -0.25}, outputs: []string{"no", "yes"}}
	var got strings.Builder
	if err := c.WriteCSV(&got, &table.Column{Name: "id", Kind: table.Categorical, Codes: []int32{0}, Levels: []string{"007"}}); err != nil {
		t.Fatal(err)
	}
	if want := "id,\"shap_a,b_no\",expected_value_no,\"shap_a,b_yes\",expected_value_yes\n007,0.5,1,-0.25,2\n"; got.String() != want {
		t.Errorf("got %s", got.String())
	}
}

func TestSummary(t *testing.T) {
	summary, err := example().Summarize(passengers(), 1)
	if err != nil {
		t.Fatal(err)
	}
	// The first row scores 11 against a mean of 36.75. Its fare adds 0.75 before the age is known and 0 after.
	age := summary.Columns[0]
	if len(summary.Columns) != 2 || age.Name != "age" || age.SHAP[0] != -26.125 || !slices.Equal(age.Shade, []int{0, 100, -1, 50}) || age.Values[3] != "31" {
		t.Errorf("got %+v", summary)
	}
	many := passengers().Take(slices.Repeat([]int32{0, 1, 2}, 700))
	if summary, err = multiclassExample().Summarize(many, 1); err != nil || summary.Rows != summaryRows {
		t.Fatalf("got %+v, %v", summary, err)
	}
	// Only the row with no age is predicted as the class that the trees speak of.
	for row, value := range summary.Columns[0].Values {
		if shap := summary.Columns[0].SHAP[row]; (value == "") != (shap > 0) {
			t.Fatalf("age %q contributes %v", value, shap)
		}
	}
}
