package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"podium/server/api"
	"podium/store"
	"podium/trainer/choose"
	"podium/trainer/table"
)

func TestRecipesAreSavedCheckedAndPreviewed(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	const recipes = "/competitions/1/recipes"
	saved := call[store.Recipe](s, "POST "+recipes, api.NewRecipe{Name: "ideas", Text: "half finished ="})
	s.refused(s.try("POST "+recipes, api.NewRecipe{Name: "ideas"}, nil), http.StatusConflict, "ideas")
	text := "rate = mean(target, by=colour)\nodds = logit(run_1) - x"
	call[store.Recipe](s, fmt.Sprintf("PUT /recipes/%d", saved.ID), api.NewRecipe{Name: "better", Text: text})
	if listed := call[[]store.Recipe](s, "GET "+recipes, nil); len(listed) != 1 || listed[0].Name != "better" || listed[0].Text != text {
		t.Errorf("the recipes are %v", listed)
	}
	s.must(s.try(fmt.Sprintf("DELETE /recipes/%d", saved.ID), nil, nil))
	s.refused(s.try(fmt.Sprintf("PUT /recipes/%d", saved.ID), api.NewRecipe{Name: "gone"}, nil), http.StatusNotFound, "recipe")

	check := func(text string) api.RecipeCheck {
		return call[api.RecipeCheck](s, "POST /competitions/1/recipe-check", api.RecipeText{Text: text})
	}
	if mistake := check("a = 1\nb = x * (bought == 'yes')").Mistake; mistake == nil || mistake.Line != 2 || mistake.Column != 10 {
		t.Errorf("a leak gives %v", mistake)
	}
	if sound := check(text); sound.Mistake != nil || !slices.Equal(sound.Runs, []int64{1}) {
		t.Errorf("a sound recipe gives %+v", sound)
	}

	s.train(1, quick())
	preview := func(text string) *api.RecipePreview {
		request := api.RunToStudy{Params: map[string]any{"recipe": text, "feature_runs": []int{1}}}
		return call[api.TaskOf[api.RecipePreview]](s, "POST /competitions/1/recipe-preview?wait=100", request).Result
	}
	var shown []string
	for _, column := range preview(text).Columns {
		shown = append(shown, fmt.Sprint(column.Name, " ", column.Origin, " ", len(column.Cells)))
	}
	if want := []string{"rate fold 20", "odds recipe 20", "bought table 20", "colour table 20", "run_1 table 20", "x table 20"}; !slices.Equal(shown, want) {
		t.Errorf("the preview has %q", shown)
	}
	if mistake := preview("a = colour * 2").Mistake; mistake == nil || mistake.Column != 5 {
		t.Errorf("arithmetic on categories gives %v", mistake)
	}
}

func TestColumnsAreRankedAndSearched(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	run := s.train(1, quick("recipe", "twice = 2 * x", "ignored_features", []string{"x"}))
	ranking := call[api.TaskOf[choose.Ranking]](s, "POST /runs/1/permutation-importance?wait=100", nil).Result
	if columns := ranking.Columns; len(columns) != 4 || columns[0].Name != "twice" || columns[1].Name != "colour" || columns[2].Loss > columns[0].Loss/20 {
		t.Errorf("the ranking is %v", columns)
	}
	found, err := s.SearchFeatures(t.Context(), 1, api.NewFeatureSearch{RunToStudy: api.RunToStudy{Params: run.Params}}, func(float64) {})
	s.must(err)
	if found.Before != *run.Score || found.Tried == 0 || found.Recipe != "twice = 2 * x\n" {
		t.Errorf("on a run that scores %v, the search finds %+v", *run.Score, found)
	}
	_, err = s.SearchFeatures(t.Context(), 1, api.NewFeatureSearch{RunToStudy: api.RunToStudy{Params: map[string]any{"trainer": "knn"}}}, nil)
	s.refused(err, http.StatusUnprocessableEntity, "boosting")
}

func TestAnAdjustmentIsAScoredRun(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	original := s.train(1, quick())
	adjust := func(formula string) *api.RunDetail {
		return s.ended(call[api.Run](s, "POST /runs/1/adjustments", api.NewAdjustment{Formula: formula}).ID, store.Finished)
	}
	if same := adjust("p * 1"); *same.Score != *original.Score {
		t.Errorf("an unchanged run scores %v, not %v", *same.Score, *original.Score)
	}
	clipped := adjust("clip(p, 0.4, 0.6)")
	for _, row := range s.rows(clipped.ID, "submission")[1:] {
		if p := table.ParseNumber(row[1]); !(p >= 0.4 && p <= 0.6) || *clipped.Score <= *original.Score {
			t.Fatalf("a clipped run predicts %v and scores %v", p, *clipped.Score)
		}
	}
	// There are three colours, and each fold is averaged by itself.
	averaged := adjust("mean(p, by=colour)")
	for role, want := range map[string]int{"oof": 3 * len(averaged.FoldScores), "test": 3} {
		distinct := map[string]bool{}
		for _, row := range s.rows(averaged.ID, role)[1:] {
			distinct[row[1]] = true
		}
		if len(distinct) != want {
			t.Errorf("%s has %d different predictions, want %d", role, len(distinct), want)
		}
	}
	s.refused(s.try("POST /runs/1/adjustments", api.NewAdjustment{Formula: "bought"}, nil), http.StatusUnprocessableEntity, "no column bought")
}

func TestAFormulaMetricSteersRunsAndBlends(t *testing.T) {
	s := newSite(t)
	parts := shop()
	parts["metric"] = "maximize 1 - mean(abs(y - p))"
	s.create(parts)
	weak, strong := s.train(1, quick("iterations", 1)), s.train(1, quick())
	blend := s.ended(call[api.Run](s, "POST /competitions/1/blends", api.NewBlend{Runs: []int64{weak.ID, strong.ID}}).ID, store.Finished)
	if *strong.Score < 0.7 || *weak.Score > *strong.Score || blend.Blend.Members[1].Weight < 0.9 {
		t.Errorf("runs score %v and %v, and blend as %v", *weak.Score, *strong.Score, blend.Blend.Members)
	}
}
