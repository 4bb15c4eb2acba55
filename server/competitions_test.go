package server_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"podium/server/api"
	"podium/store"
)

// lines returns a CSV file with a header and a row for each number below count.
func lines(header string, count int, row func(i int) string) string {
	text := header + "\n"
	for i := range count {
		text += row(i) + "\n"
	}
	return text
}

func zipped(files form) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range files {
		entry, _ := writer.Create(name)
		_, _ = entry.Write([]byte(content))
	}
	_ = writer.Close()
	return archive.String()
}

func TestInference(t *testing.T) {
	s := newSite(t)
	f := fmt.Sprintf
	testWithID := lines("id,x", 4, func(i int) string { return f("%d,%d", 100+i, i) })
	sample := func(header, cells string) string {
		return lines(header, 4, func(i int) string { return f("%d,%s", 100+i, cells) })
	}
	for name, c := range map[string]struct {
		files form
		// want is the id, the target, the task, the metric and the submission's header.
		want, notice string
	}{
		"the submission's column has another name": {shop(), "id bought binary logloss [id probability]", ""},
		"train has no id": {form{
			"train.csv": lines("price,x", 40, func(i int) string { return f("%d.5,%d", i, i%7) }),
			"test.csv":  testWithID, "SampleSubmission.csv": sample("Id,Expected", "0"),
		}, "id price regression rmse [Id Expected]", ""},
		"a column that test lacks": {form{
			"train.csv": lines("id,count,x,casual", 40, func(i int) string { return f("%d,%d.5,%d,%d", i, i, i%7, i) }),
			"test.csv":  testWithID, "sample_submission.csv": sample("id,count", "0"),
		}, "id count regression rmse [id count]", `test lacks them: "casual"`},
		"a column for each class": {form{
			"train.csv": lines("id,grade,x,extra", 40, func(i int) string { return f("%d,%d,%d,%d", i, i%3, i%7, i) }),
			"test.csv":  testWithID, "sample_submission.csv": sample("id,class_0,class_1,class_2", "1,0,0"),
		}, "id grade multiclass logloss [id class_0 class_1 class_2]", ""},
		"a sample of labels": {form{
			"train.csv": lines("id,alive,x", 40, func(i int) string { return f("%d,%d,%d", i, i%2, i%7) }),
			"test.csv":  testWithID, "gender_submission.csv": lines("id,alive", 4, func(i int) string { return f("%d,%d", 100+i, i%2) }),
		}, "id alive binary accuracy [id alive]", "holds labels"},
		"one table, whose first column only sounds like an id": {form{
			"houses.csv": lines("street_id,x,rent", 40, func(i int) string { return f("%d,%d,%d.5", i/2, i%7, i) }),
		}, " rent regression rmse []", "no test file"},
		"Kaggle's archive, with a larger solution": {form{"shop.zip": zipped(form{
			"../../train.csv.zip": zipped(form{"train.csv": shop()["train.csv"]}), "data/test.csv": shop()["test.csv"],
			"test_solution.csv": shop()["train.csv"] + shop()["train.csv"], "__MACOSX/._train.csv": "junk", "cat.png": "junk",
		})}, "id bought binary logloss [id bought]", `not used: "test_solution.csv"`},
	} {
		got := s.create(c.files)
		summary := f("%s %s %s %s %v", got.IDColumn, got.Targets[0], got.Task, got.Metric.Name, got.SubmissionPreview.Header)
		if summary != c.want || got.Problem != "" || !strings.Contains(strings.Join(got.Notices, "\n"), c.notice) {
			t.Errorf("%s: got %q, problem %q and notices %q; want %q and %q", name, summary, got.Problem, got.Notices, c.want, c.notice)
			continue
		}
		run := s.train(got.ID, quick())
		if got.TestRows > 0 && len(s.rows(run.ID, "submission")) != got.TestRows+1 {
			t.Errorf("%s: the submission does not have test's %d rows", name, got.TestRows)
		}
	}
}

func TestRefusedUploadsLeaveNothing(t *testing.T) {
	s := newSite(t)
	with := func(name, content string) form {
		files := shop()
		files[name] = content
		return files
	}
	var bomb bytes.Buffer
	writer := zip.NewWriter(&bomb)
	_, err := writer.CreateRaw(&zip.FileHeader{Name: "train.csv", UncompressedSize64: 1 << 50})
	s.must(err)
	s.must(writer.Close())
	many := form{}
	for i := range 201 {
		many[fmt.Sprintf("%d.csv", i)] = ""
	}
	for cause, files := range map[string]form{
		"has no table":              {"metric": "auc"},
		"none of the files is a":    {"test.csv": "a,b\n1,2\n"},
		"train.csv: ":               with("train.csv", ""),
		"is not a zip archive":      {"data.zip": "text"},
		"holds more than":           {"bomb.zip": bomb.String()},
		"at most 200 files":         many,
		`no column "nope"`:          with("categorical", "x,nope"),
		`"speed"`:                   with("metric", "speed"),
		`unknown field "path"`:      with("path", "train.csv"),
		"not one line of plain tex": with("name", "two\nlines"),
	} {
		_, err := s.upload("/competitions", files)
		s.refused(err, http.StatusUnprocessableEntity, cause)
	}
	if competitions := call[[]api.Competition](s, "GET /competitions", nil); len(competitions) > 0 || s.storedFiles() > 0 {
		t.Errorf("%d competitions and %d files are left", len(competitions), s.storedFiles())
	}
}

func TestCorrections(t *testing.T) {
	s := newSite(t)
	type change = map[string]any
	files := shop()
	c := s.create(form{"name": "<b>shop</b>", "train.csv": files["train.csv"], "target": "bought", "metric": "rmse"})
	path := fmt.Sprintf("/competitions/%d", c.ID)
	if !strings.Contains(c.Problem, "does not suit") {
		t.Fatalf("problem: %q", c.Problem)
	}
	s.refused(s.try("POST "+path+"/runs", quick(), nil), http.StatusConflict, "does not suit")
	_, err := s.upload("/competitions", form{"name": c.Name})
	s.refused(err, http.StatusConflict, "already a competition")

	c = call[api.CompetitionDetail](s, "PATCH "+path, change{"target": "x", "kinds": change{"day": "categorical"}})
	if c.Problem != "" || c.Task != "regression" || c.Columns[4].Kind != "categorical" || c.Columns[1].Role != "target" {
		t.Fatalf("after choosing x: %+v", c)
	}
	foldsOfX := c.FoldSchemes[0].Hash
	c = call[api.CompetitionDetail](s, "PATCH "+path, change{"target": "bought", "metric": "AUC"})
	if c.Task != "binary" || c.Metric.Name != "auc" || len(c.FoldSchemes) != 1 || c.FoldSchemes[0].Hash == foldsOfX {
		t.Fatalf("after choosing bought: %+v", c)
	}
	s.refused(s.try("PATCH "+path, change{"task": "regression"}, nil), http.StatusUnprocessableEntity, "bought")
	if after := call[api.CompetitionDetail](s, "GET "+path, nil); !reflect.DeepEqual(after, c) {
		t.Errorf("a refused change left %+v", after)
	}

	run := s.train(c.ID, quick())
	s.refused(s.try(fmt.Sprintf("GET /runs/%d/files/submission", run.ID), nil, nil), http.StatusNotFound, "without a test file")
	s.refused(s.try("PATCH "+path, change{"target": "x"}, nil), http.StatusConflict, "has runs")
	frozen := c.FoldSchemes[0].Hash
	c, err = s.upload(path+"/files", form{"holdout.csv": files["test.csv"]})
	s.must(err)
	c = call[api.CompetitionDetail](s, "PATCH "+path, change{"roles": change{fmt.Sprint(c.Files[1].ID): store.Test}})
	if c.TestRows != testRows || c.FoldSchemes[0].Hash != frozen || c.Best == nil || c.Best.RunID != run.ID {
		t.Errorf("after adding test: %+v", c)
	}

	s.must(s.try("DELETE "+path, nil, nil))
	s.refused(s.try(fmt.Sprintf("GET /runs/%d", run.ID), nil, nil), http.StatusNotFound, "does not exist")
	s.must(s.try("DELETE /trash", nil, nil))
	if s.storedFiles() > 0 {
		t.Errorf("%d files are left", s.storedFiles())
	}
}

func TestSampleCompetitionTrainsItself(t *testing.T) {
	s := newSite(t)
	c := call[api.CompetitionDetail](s, "POST /competitions/sample", nil)
	runs, err := s.Runs(t.Context(), c.ID)
	s.must(err)
	if run := s.ended(runs[len(runs)-1].ID, store.Finished); len(runs) < 2 || *run.Score < 0.7 || len(run.Downloads) != 4 {
		t.Errorf("%d runs, and the first: %+v", len(runs), run)
	}
}
