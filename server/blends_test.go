package server_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"podium/server/api"
	"podium/store"
)

func (s *site) blend(competition int64, method string, runs ...int64) (run api.Run, err error) {
	err = s.try(fmt.Sprintf("POST /competitions/%d/blends", competition), api.NewBlend{Method: method, Runs: runs}, &run)
	return run, err
}

// uploadRun sends predictions. A key with a dot is a file, in the field that its name starts with.
func (s *site) uploadRun(competition int64, parts form) (run api.RunDetail, err error) {
	err = s.Upload(s.t.Context(), fmt.Sprintf("/competitions/%d/predictions", competition), func(w *multipart.Writer) error {
		for name, content := range parts {
			create := w.CreateFormField
			if field, _, isFile := strings.Cut(name, "."); isFile {
				create = func(name string) (io.Writer, error) { return w.CreateFormFile(field, name) }
			}
			part, err := create(name)
			if err == nil {
				_, err = io.WriteString(part, content)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, &run)
	return run, err
}

func (s *site) folds(competition int64, scheme string) [][]string {
	s.t.Helper()
	var content bytes.Buffer
	s.must(s.Download(s.t.Context(), fmt.Sprintf("/competitions/%d/folds.csv?fold_scheme=%s", competition, scheme), &content))
	rows, err := csv.NewReader(&content).ReadAll()
	s.must(err)
	return rows
}

// rewritten makes a file of a header, and of each row but the first in reverse order.
func rewritten(header string, rows [][]string, line func(row []string) string) string {
	lines := []string{header}
	for _, row := range slices.Backward(rows[1:]) {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n") + "\n"
}

func joined(row []string) string { return strings.Join(row, ",") }

func TestABlendIsARunThatOutlivesItsMembers(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	filesBefore := s.storedFiles()
	first, second := s.train(c.ID, quick("depth", 1)), s.train(c.ID, quick("depth", 4))
	tests := [][][]string{s.rows(first.ID, "test"), s.rows(second.ID, "test")}

	_, err := s.blend(c.ID, "", first.ID, first.ID)
	s.refused(err, http.StatusUnprocessableEntity, "at least two different runs")
	call[store.FoldScheme](s, fmt.Sprintf("POST /competitions/%d/fold-schemes", c.ID), map[string]any{"name": "other", "kind": "plain", "count": 2})
	elsewhere := quick()
	elsewhere.FoldScheme = "other"
	third := s.train(c.ID, elsewhere)
	_, err = s.blend(c.ID, "", first.ID, third.ID)
	s.refused(err, http.StatusUnprocessableEntity, "must share their folds")

	var blends []int64
	for _, method := range []string{"stacking", "rank_mean", "nelder_mead", "mean", "hill_climbing"} {
		queued, err := s.blend(c.ID, method, first.ID, second.ID)
		s.must(err)
		blends = append(blends, queued.ID)
	}
	for _, member := range []int64{first.ID, second.ID, third.ID} {
		s.must(s.try(fmt.Sprintf("DELETE /runs/%d", member), nil, nil))
	}
	s.must(s.try("DELETE /trash", nil, nil))
	for i, id := range blends {
		run := s.ended(id, store.Finished)
		members := run.Blend.Members
		if run.Kind != "blend" || len(run.Folds) != 5 || len(members[0].FoldWeights) != 5 || *members[0].Score != *first.Score {
			t.Errorf("blend %d is %+v, of %+v", id, run, members)
		}
		if worst := max(*first.Score, *second.Score); *run.Score > 1.1*worst || len(s.rows(id, "submission")) != testRows+1 {
			t.Errorf("%s scores %v from members no worse than %v, or lacks its submission", run.Name, *run.Score, worst)
		}
		if weighsValues := i >= 2; !weighsValues {
			continue
		}
		number := func(row []string) float64 { value, _ := strconv.ParseFloat(row[1], 64); return value }
		for line, row := range s.rows(id, "test")[1:] {
			if want := members[0].Weight*number(tests[0][line+1]) + members[1].Weight*number(tests[1][line+1]); math.Abs(number(row)-want) > 1e-12 {
				t.Fatalf("%s predicts %v, and its weights give %v", run.Name, row, want)
			}
		}
	}

	for _, view := range []string{"/runs/%d/curves", "/runs/%d/features", "/runs/%d/log", "/compare?runs=%d," + strconv.FormatInt(blends[1], 10)} {
		call[any](s, "GET "+fmt.Sprintf(view, blends[0]), nil)
	}
	for _, request := range []string{"GET /runs/%d/shap", "GET /runs/%d/files/model", "POST /runs/%d/clone"} {
		s.refused(s.try(fmt.Sprintf(request, blends[0]), api.NewRuns{}, nil), http.StatusConflict, "its kind is blend")
	}
	for _, id := range blends {
		s.must(s.try(fmt.Sprintf("DELETE /runs/%d", id), nil, nil))
	}
	s.must(s.try("DELETE /trash", nil, nil))
	if left := s.storedFiles(); left != filesBefore+1 {
		t.Errorf("%d files are left, want the competition's %d and the second scheme", left, filesBefore)
	}
}

func TestPredictionsFromElsewhereAreMatchedByID(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	trained := s.train(c.ID, quick())
	oof, test := s.rows(trained.ID, "oof"), s.rows(trained.ID, "test")
	if folds := s.folds(c.ID, ""); joined(folds[0]) != "id,fold" || len(folds) != trainRows+1 || folds[1][0] != "0000" {
		t.Errorf("the folds begin with %v, and have %d lines", folds[:2], len(folds))
	}

	// As pandas would save them: with its index, the truth and the fold beside the prediction.
	run, err := s.uploadRun(c.ID, form{
		"oof.csv":  rewritten(",id,fold,bought,pred", oof, func(row []string) string { return row[0] + "," + row[0] + ",1,yes," + row[1] }),
		"test.csv": rewritten("id,no,yes", test, func(row []string) string { return row[0] + ",0.5," + row[1] }),
	})
	s.must(err)
	if run.Kind != "uploaded" || run.Name != "oof.csv" || *run.Score != *trained.Score || *run.Folds[3].Score != *trained.Folds[3].Score {
		t.Errorf("got %+v, want the scores of %+v", run, trained)
	}
	if !bytes.Equal(s.download(run.ID, "submission"), s.download(trained.ID, "submission")) {
		t.Error("the same predictions gave another submission")
	}
	queued, err := s.blend(c.ID, "mean", trained.ID, run.ID)
	s.must(err)
	if score := *s.ended(queued.ID, store.Finished).Score; score != *trained.Score {
		t.Errorf("the mean of a run and its copy scores %v, want %v", score, *trained.Score)
	}

	files, whole := s.storedFiles(), rewritten("id,p", oof, joined)
	for cause, parts := range map[string]form{
		`oof.csv lacks ids that train has: "0399"`: {"oof.csv": rewritten("id,p", oof[:trainRows], joined)},
		`oof.csv repeats id "0007"`:                {"oof.csv": whole + "0007,0.5\n"},
		`such as "stray"`:                          {"oof.csv": whole + "stray,0.5\n"},
		`test.csv lacks ids that test has: "0449"`: {"oof.csv": whole, "test.csv": rewritten("id,p", test[:testRows], joined)},
		`id "0000" has the prediction 3`:           {"oof.csv": rewritten("id,p", oof, func(row []string) string { return row[0] + ",3" })},
		"not labels":                               {"oof.csv": rewritten("id,p", oof, func(row []string) string { return row[0] + ",yes" })},
		"keep one":                                 {"oof.csv": rewritten("id,a,b", oof, func(row []string) string { return joined(row) + ",0" })},
		"in the field oof":                         {"name": "nothing"},
		`no fold scheme named "x"`:                 {"oof.csv": whole, "fold_scheme": "x"},
	} {
		_, err := s.uploadRun(c.ID, parts)
		s.refused(err, http.StatusUnprocessableEntity, cause)
	}
	if left := s.storedFiles(); left != files {
		t.Errorf("refused uploads left %d files", left-files)
	}
	run, err = s.uploadRun(c.ID, form{"oof.csv": whole})
	s.must(err)
	_, err = s.blend(c.ID, "", trained.ID, run.ID)
	s.refused(err, http.StatusUnprocessableEntity, "no predictions for the competition's present test file")
}

func TestTimeFoldsAndClassesTravelBothWays(t *testing.T) {
	s := newSite(t)
	c := s.create(form{"train.csv": shop()["train.csv"], "target": "colour"})
	call[store.FoldScheme](s, fmt.Sprintf("POST /competitions/%d/fold-schemes", c.ID), map[string]any{"name": "days", "kind": "time", "column": "day", "count": 2})
	folds := s.folds(c.ID, "days")
	if joined(folds[0]) != "id,fold,train_1,train_2" || joined(folds[1]) != "0000,0,true,true" || joined(folds[trainRows]) != "0399,2,false,false" {
		t.Errorf("the folds are %v … %v", folds[:2], folds[trainRows])
	}
	validated := slices.DeleteFunc(slices.Clone(folds), func(row []string) bool { return row[1] == "0" })
	guess := func(row []string) string {
		if row[1] == "0" {
			return row[0] + ",,,"
		}
		return row[0] + ",0.5,0.3,0.2"
	}
	var ids []int64
	for _, rows := range [][][]string{folds, validated} {
		run, err := s.uploadRun(c.ID, form{"oof.csv": rewritten("id,p_red,p_green,p_blue", rows, guess), "fold_scheme": "days"})
		s.must(err)
		if saved := s.rows(run.ID, "oof"); len(saved) != len(validated) || joined(saved[1]) != validated[1][0]+",0.2,0.3,0.5" {
			t.Errorf("%d rows were kept, beginning with %v", len(saved), saved[:2])
		}
		ids = append(ids, run.ID)
	}
	queued, err := s.blend(c.ID, "stacking", ids...)
	s.must(err)
	if run := s.ended(queued.ID, store.Finished); math.Abs(*run.Score-math.Log(3)) > 0.05 {
		t.Errorf("stacking two blind guesses at three classes has log loss %v", *run.Score)
	}
}
