package model

import (
	"slices"
	"strings"
	"testing"

	"podium/trainer/features"
)

// bench/check_export.py puts exported models before the real LightGBM. These tests pin the text that it accepted.

func exportedValues(t *testing.T, m *Model, key string) []string {
	t.Helper()
	var text strings.Builder
	if err := m.ExportLightGBM(&text); err != nil {
		t.Fatal(err)
	}
	var values []string
	for line := range strings.Lines(text.String()) {
		if value, ok := strings.CutPrefix(line, key+"="); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func TestExportLightGBM(t *testing.T) {
	for _, test := range []struct {
		model *Model
		key   string
		want  []string
	}{
		{example(), "feature_names", []string{"unused age ticket_fare"}},
		{example(), "split_feature", []string{"1 2", "1"}},
		{example(), "threshold", []string{"30 5", "inf"}},
		{example(), "decision_type", []string{"8 10", "8"}},
		{example(), "left_child", []string{"-1 -2", "-2"}},
		{example(), "internal_count", []string{"8 4", "8"}},
		{example(), "leaf_value", []string{"11 12 14", "100 0"}},
		{Average(example(), example()), "leaf_value", []string{"10.5 11 12", "50 0", "0.5 1 2", "50 0"}},
		{multiclassExample(), "objective", []string{"multiclass num_class:3"}},
		{multiclassExample(), "leaf_value", []string{"12 12 12", "11 12 14", "-1 -2 -4", "0 0", "100 0", "-100 -0"}},
	} {
		if got := exportedValues(t, test.model, test.key); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.key, got, test.want)
		}
	}
}

func TestExportRefusesByName(t *testing.T) {
	transformed, dated := example(), example()
	transformed.Log1p = true
	dated.Members[0].Encoder.Features[1].Kind = features.Calendar
	for want, m := range map[string]*Model{"log1p": transformed, `"age"`: dated, `"offset"`: averageWithBaseline()} {
		var text strings.Builder
		if err := m.ExportLightGBM(&text); err == nil || !strings.Contains(err.Error(), want) || text.Len() > 0 {
			t.Errorf("got %v, want a refusal that names %s", err, want)
		}
	}
}
