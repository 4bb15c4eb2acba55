package server_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"podium/server/api"
	"podium/store"
)

func TestRunsAreMarkedAndExportedAsText(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	runs := s.queue(c.ID, quick("depth", []any{1, 2}))
	one, both := fmt.Sprintf("PATCH /runs/%d", runs[0].ID), []int64{runs[0].ID, runs[1].ID}
	s.ended(runs[0].ID, store.Finished)

	s.must(s.try("PATCH /runs", api.RunsChange{Runs: both, RunChange: api.RunChange{AddTags: []string{"@keep", "old"}}}, nil))
	changed := call[api.RunDetail](s, one, api.RunChange{
		Name: new("=1+1"), Note: new("été, \"tried\";=2+2\n -3"), Starred: new(true), AddTags: []string{"@keep"}, RemoveTags: []string{"old"},
	})
	if !changed.Starred || changed.Name != "=1+1" || !slices.Equal(changed.Tags, []string{"@keep"}) {
		t.Errorf("got %+v", changed.Run)
	}
	s.refused(s.try(one, api.RunChange{AddTags: []string{"two words"}}, nil), http.StatusUnprocessableEntity, "not one word")
	s.refused(s.try("PATCH /runs", api.RunsChange{Runs: append(both, 999), RunChange: api.RunChange{Starred: new(true)}}, nil), http.StatusNotFound, "run 999")
	if other := call[[]api.Run](s, fmt.Sprintf("GET /competitions/%d/runs", c.ID), nil)[0]; other.Starred || len(other.Tags) != 2 {
		t.Errorf("the other run has %+v", other.Marks)
	}

	export := func(body string) [][]string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, fmt.Sprintf("%s/api/v1/competitions/%d/runs.csv", s.url, c.ID), strings.NewReader(body))
		s.must(err)
		response, err := http.DefaultClient.Do(request)
		s.must(err)
		defer response.Body.Close()
		content, err := io.ReadAll(response.Body)
		s.must(err)
		rows, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
		s.must(err)
		return rows
	}
	all, chosen := export(""), export(fmt.Sprintf(`{"runs": [%d]}`, runs[0].ID))
	if len(all) != 3 || len(chosen) != 2 {
		t.Fatalf("got %q and %q", all, chosen)
	}
	for column, want := range map[string]string{
		"name": "'=1+1", "tags": "'@keep", "note": "été, \"tried\";'=2+2\n' -3", "starred": "true", "depth": "1", "score": fmt.Sprint(*changed.Score),
	} {
		if got := chosen[1][slices.Index(chosen[0], column)]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
}

func TestFiltersAreSavedByName(t *testing.T) {
	s := newSite(t)
	path := fmt.Sprintf(" /competitions/%d/saved-filters", s.create(shop()).ID)
	deep := api.NewSavedFilter{Name: "deep", Query: "q=depth>6&sort=score"}
	saved := call[store.SavedFilter](s, "POST"+path, deep)
	s.refused(s.try("POST"+path, deep, nil), http.StatusConflict, `already a saved filter named "deep"`)
	if listed := call[[]store.SavedFilter](s, "GET"+path, nil); len(listed) != 1 || listed[0].Query != deep.Query {
		t.Errorf("got %+v", listed)
	}
	s.must(s.try(fmt.Sprintf("DELETE /saved-filters/%d", saved.ID), nil, nil))
	if listed := call[[]store.SavedFilter](s, "GET"+path, nil); len(listed) != 0 {
		t.Errorf("got %+v after deleting it", listed)
	}
}
