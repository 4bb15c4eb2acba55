package server_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/submission"
)

// A generated competition is written line by line. Its solution is kept apart from what is imported.
type generated struct {
	*rand.Rand
	files map[string]*bytes.Buffer
}

func (g generated) line(file, header, format string, cells ...any) {
	if g.files[file] == nil {
		g.files[file] = bytes.NewBufferString(header + "\n")
	}
	fmt.Fprintf(g.files[file], format+"\n", cells...)
}

const learntRows, allRows = 600, 800

// part writes a row to train with its targets, or else to test, the sample and the solution.
func (g generated) part(id int, features, cells, targets, truth, guess string) {
	if id < learntRows {
		g.line("train.csv", "id,"+features+","+targets, "%d,%s,%s", id, cells, truth)
		return
	}
	g.line("test.csv", "id,"+features, "%d,%s", id, cells)
	g.line("sample_submission.csv", "id,"+targets, "%d,%s", id, guess)
	g.line("solution", "id,"+targets, "%d,%s", id, truth)
}

// above is a noisy 1 or 0.
func (g generated) above(signal float64) int {
	return int(max(0, math.Copysign(1, signal+g.NormFloat64()/3)))
}

// layouts have their signal where only the right reading finds it. bar is far better than the best constant's score.
var layouts = map[string]struct {
	metric   string
	bar      float64
	generate func(g generated, id int)
}{
	"labels apart with two targets": {"auc", 0.85, func(g generated, id int) {
		a, b := g.NormFloat64(), g.NormFloat64()
		if id = allRows - 1 - id; id < learntRows {
			g.line("training_set_features.csv", "respondent_id,a,b", "%d,%f,%f", id, a, b)
			g.line("training_set_labels.csv", "respondent_id,flu,cold", "%d,%d,%d", id, g.above(a), g.above(b))
			return
		}
		g.line("test_set_features.csv", "respondent_id,a,b", "%d,%f,%f", id, a, b)
		g.line("submission_format.csv", "respondent_id,cold,flu", "%d,0.5,0.5", id)
		g.line("solution", "respondent_id,flu,cold", "%d,%d,%d", id, g.above(a), g.above(b))
	}},
	"a lookup table": {"rmse", 0.5, func(g generated, id int) {
		size := g.NormFloat64()
		g.line("stores.csv", "store,size", "s%d,%f", id, size)
		g.part(id, "store,x", fmt.Sprintf("s%d,%f", id, g.Float64()), "sales", fmt.Sprint(size+g.NormFloat64()/5), "0")
	}},
	"a one-to-many history": {"auc", 0.85, func(g generated, id int) {
		habit := g.NormFloat64()
		for month := range 2 + g.IntN(6) {
			g.line("payments.csv", "id,paid_on,amount", "%d,2023-%02d-01,%f", id, 12-month, habit+g.NormFloat64()/4)
		}
		g.part(id, "age", fmt.Sprint(g.IntN(60)), "default", []string{"no", "yes"}[g.above(habit)], "0.5")
	}},
	"a forecast whose id exists only in test": {"rmse", 2, func(g generated, row int) {
		shop, date := row%4, time.Date(2022, 1, 1+row/4, 0, 0, 0, 0, time.UTC)
		sales := 5*float64(shop) + float64(date.Weekday()) + g.NormFloat64()/2
		if row < allRows-80 {
			g.line("train.csv", "shop,date,sales,visitors", "%d,%s,%f,%d", shop, date.Format(time.DateOnly), sales, int(sales))
			return
		}
		g.line("test.csv", "row_id,shop,date", "%d,%d,%s", row, shop, date.Format(time.DateOnly))
		g.line("sample_submission.csv", "row_id,sales", "%d,0", row)
		g.line("solution", "row_id,sales", "%d,%f", row, sales)
	}},
	"top three labels": {"map@3", 0.7, func(g generated, id int) {
		x := g.Float64()
		label := []string{"10-26-26", "14-35-14", "20-20", "DAP", "Urea", "17-17-17", "28-28"}[int(6*x+g.Float64())]
		g.part(id, "x", fmt.Sprint(x), "Fertilizer Name", label, "Urea DAP 20-20")
	}},
	"seven binary targets": {"auc", 0.85, func(g generated, id int) {
		// One fault a row, so that only the sample's columns tell them from classes.
		x, faults := g.Float64(), slices.Repeat([]string{"0"}, 7)
		faults[int(6*x+g.Float64())] = "1"
		g.part(id, "x", fmt.Sprint(x), "Pastry,Z_Scratch,K_Scratch,Stains,Dirt,Bumps,Other", strings.Join(faults, ","), "0.5,0.5,0.5,0.5,0.5,0.5,0.5")
	}},
}

// importFolder does what podium import does.
func (s *site) importFolder(folder string, fields map[string]string) *api.CompetitionDetail {
	s.t.Helper()
	paths, _, err := client.FindTables(folder)
	s.must(err)
	c, err := s.Import(s.t.Context(), paths, fields, io.Discard)
	s.must(err)
	return c
}

func TestSixLayoutsGoFromImportToAGoodSubmission(t *testing.T) {
	s := newSite(t)
	for name, layout := range layouts {
		g, folder := generated{rand.New(rand.NewPCG(6, 6)), map[string]*bytes.Buffer{}}, t.TempDir()
		for id := range allRows {
			layout.generate(g, id)
		}
		for file, content := range g.files {
			s.must(os.WriteFile(filepath.Join(folder, file), content.Bytes(), 0o600))
		}
		c := s.importFolder(folder, map[string]string{"name": name, "metric": layout.metric})
		run := s.train(c.ID, quick("iterations", 40))
		call[api.Submission](s, fmt.Sprintf("POST /competitions/%d/submissions", c.ID), api.NewSubmission{RunID: run.ID})

		written := filepath.Join(folder, "written")
		s.must(os.WriteFile(written, s.download(run.ID, "submission"), 0o600))
		scoring, err := metric.Lookup(layout.metric)
		s.must(err)
		result, err := submission.Score(filepath.Join(folder, "solution"), written, scoring)
		s.must(err)
		if !scoring.Better(result.Score, layout.bar) || !scoring.Better(*run.Score, layout.bar) {
			t.Errorf("%s: %.3f on test and %.3f out of fold, want better than %v; %q", name, result.Score, *run.Score, layout.bar, c.Notices)
		}
		if isTime := c.FoldSchemes[0].Kind == "time"; isTime != strings.Contains(name, "forecast") || isTime != (run.Params["refit"] == true) {
			t.Errorf("%s has %s folds, and the parameters %v", name, c.FoldSchemes[0].Kind, run.Params)
		}
	}
}

func TestRunsKeepTheirVersionOfTheData(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	path, runs := fmt.Sprintf("/competitions/%d", c.ID), []int64{s.train(c.ID, quick()).ID}
	for version := 2; version <= 4; version++ {
		more := lines("id,made", trainRows+testRows, func(i int) string { return fmt.Sprintf("%04d,%d", i, i%version) })
		added, err := s.upload(path+"/files", form{"more.csv": more})
		if s.must(err); added.Version != version || added.Files[len(added.Files)-1].Role != store.Features || added.FoldSchemes[0].Hash != c.FoldSchemes[0].Hash {
			t.Fatalf("version %d: %+v", version, added)
		}
		if version == 2 {
			runs = append(runs, s.train(c.ID, quick()).ID)
		}
	}
	// Train and test of version 2 are still there for its run, and those of version 3 are gone.
	stored := s.storedFiles()
	_, err := s.upload(path+"/files", form{"roles": `{"more.csv": "unused"}`})
	if s.must(err); s.storedFiles() != stored-2 {
		t.Errorf("going back to version 1 left %d of %d files", s.storedFiles(), stored)
	}
	s.ended(call[api.Run](s, "POST "+path+"/blends", map[string]any{"runs": runs}).ID, store.Finished)
	call[any](s, fmt.Sprintf("GET /compare?runs=%d,%d", runs[0], runs[1]), nil)
}

func TestACompetitionCanGetItsDataLater(t *testing.T) {
	s := newSite(t)
	c, files := s.create(form{"name": "later", "metric": "auc"}), shop()
	path := fmt.Sprintf("/competitions/%d", c.ID)
	for _, name := range []string{"test.csv", "sample_submission.csv", "train.csv"} {
		s.refused(s.try("POST "+path+"/runs", quick(), nil), http.StatusConflict, "no data yet")
		_, err := s.upload(path+"/files", form{name: files[name]})
		s.must(err)
	}
	if run := s.train(c.ID, quick()); run.Metric != "auc" || len(s.rows(run.ID, "submission")) != testRows+1 {
		t.Errorf("the run is %+v", run)
	}
}
