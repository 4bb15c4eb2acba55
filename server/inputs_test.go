package server_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podium/server/api"
	"podium/store"
	"podium/trainer/model"
)

// requireReproduced checks that a run's model file gives its test predictions from the raw file, and those of the runs it learned from.
func (s *site) requireReproduced(run int64, rawTest string, inputs map[int64][]byte) {
	s.t.Helper()
	folder := s.t.TempDir()
	save := func(name string, content []byte) (string, error) {
		return filepath.Join(folder, name), os.WriteFile(filepath.Join(folder, name), content, 0o600)
	}
	m, err := model.Load(bytes.NewReader(s.download(run, "model")))
	s.must(err)
	path, err := save("test.csv", []byte(rawTest))
	s.must(err)
	test, err := m.Read(path, 0, model.Files{Run: func(id int64) (string, error) { return save("input.csv", inputs[id]) }})
	s.must(err)
	predictions, err := m.Predict(test, 0)
	s.must(err)
	var written bytes.Buffer
	if s.must(model.WritePredictions(&written, m.Layout(), test.Column(m.ID), predictions)); !bytes.Equal(written.Bytes(), s.download(run, "test")) {
		s.t.Errorf("the model of run %d does not give its test predictions: %.200s", run, written.String())
	}
}

func TestARunLearnsFromOthersAndOutlivesThem(t *testing.T) {
	s, files := newSite(t), shop()
	// Under another name the column is no time, so the folds validate every row.
	for _, name := range []string{"train.csv", "test.csv"} {
		files[name] = strings.Replace(files[name], "day", "aisle", 1)
	}
	c := s.create(files)
	nearest := s.train(c.ID, api.NewRuns{Params: map[string]any{"trainer": "knn", "refit": true, "recipe": "m = mean(target, by=[colour, aisle])"}})
	s.requireReproduced(nearest.ID, files["test.csv"], nil)
	inputs := map[int64][]byte{nearest.ID: s.download(nearest.ID, "test")}

	call[store.FoldScheme](s, fmt.Sprintf("POST /competitions/%d/fold-schemes", c.ID), map[string]any{"name": "other", "kind": "time", "count": 2})
	elsewhere := quick("feature_runs", nearest.ID)
	elsewhere.FoldScheme = "other"
	_, err := s.QueueRuns(t.Context(), c.ID, elsewhere)
	s.refused(err, http.StatusConflict, "must be on the same")
	elsewhere.Params["baseline_run"] = nearest.ID
	_, err = s.QueueRuns(t.Context(), c.ID, elsewhere)
	s.refused(err, http.StatusConflict, "time folds never predict the earliest")
	_, err = s.QueueRuns(t.Context(), c.ID, quick("baseline_run", nearest.ID, "pseudo_label_weight", 1))
	s.refused(err, http.StatusUnprocessableEntity, "have seen every fold's targets")
	_, err = s.QueueRuns(t.Context(), c.ID, quick("feature_runs", 99))
	s.refused(err, http.StatusNotFound, "run 99")

	// Without the run's predictions there would be only noise to learn from.
	blind := "x,colour,aisle"
	stacked := s.queue(c.ID, quick("feature_runs", nearest.ID, "ignored_features", blind))[0]
	s.must(s.try(fmt.Sprintf("DELETE /runs/%d", nearest.ID), nil, nil))
	s.must(s.try("DELETE /trash", nil, nil))
	corrected := s.train(c.ID, quick("baseline_run", nearest.ID, "ignored_features", blind))
	for _, run := range []*api.RunDetail{s.ended(stacked.ID, store.Finished), corrected} {
		if *run.Score > 1.2**nearest.Score {
			t.Errorf("%v scores %v from a run that scores %v", run.Params, *run.Score, *nearest.Score)
		}
		s.requireReproduced(run.ID, files["test.csv"], inputs)
	}
	if labelled, plain := s.train(c.ID, quick("pseudo_label_weight", 1)), s.train(c.ID, quick()); labelled.Fingerprint == plain.Fingerprint ||
		len(s.rows(labelled.ID, "oof")) != trainRows+1 {
		t.Error("pseudo-labels must change the model, and not the rows that are scored")
	}
}

func TestSeveralTargetsAreOneRun(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	files := form{"metric": "auc", "train.csv": "id,x,z,rust,dent\n", "test.csv": "id,x,z\n", "sample_submission.csv": "id,rust,dent\n"}
	for row := range trainRows + testRows {
		x, z := random.NormFloat64(), random.NormFloat64()
		label := func(cause float64) int { return min(max(int(9*(cause+random.NormFloat64()/2)), 0), 1) }
		if row < trainRows {
			files["train.csv"] += fmt.Sprintf("%d,%.3f,%.3f,%d,%d\n", row, x, z, label(x), label(-z))
		} else {
			files["test.csv"] += fmt.Sprintf("%d,%.3f,%.3f\n", row, x, z)
			files["sample_submission.csv"] += fmt.Sprintf("%d,0.5,0.5\n", row)
		}
	}
	s := newSite(t)
	c := s.create(files)
	trees, nearest := s.train(c.ID, quick("refit", true)), s.train(c.ID, api.NewRuns{Params: map[string]any{"trainer": "knn"}})
	s.requireReproduced(trees.ID, files["test.csv"], nil)
	uploaded, err := s.uploadRun(c.ID, form{
		"oof.csv":  rewritten("dent,id,rust", s.rows(trees.ID, "oof"), func(row []string) string { return joined([]string{row[2], row[0], row[1]}) }),
		"test.csv": string(s.download(trees.ID, "test")),
	})
	if s.must(err); *uploaded.Score != *trees.Score {
		t.Errorf("uploaded, the predictions score %v, and not %v", *uploaded.Score, *trees.Score)
	}
	runs := []*api.RunDetail{trees, nearest, s.train(c.ID, quick("baseline_run", nearest.ID))}
	for _, method := range []string{"stacking", "rank_mean", "nelder_mead", "hill_climbing"} {
		blend, err := s.blend(c.ID, method, uploaded.ID, nearest.ID)
		s.must(err)
		runs = append(runs, s.ended(blend.ID, store.Finished))
	}
	for _, run := range runs {
		each := run.TargetScores
		if len(each) != 2 || each[1].Target != "dent" || *run.Score != (*each[0].Score+*each[1].Score)/2 || min(*each[0].Score, *each[1].Score) < 0.88 {
			t.Errorf("run %d scores %v, with the targets %+v", run.ID, *run.Score, each)
		}
		if submitted := s.rows(run.ID, "submission"); !slices.Equal(submitted[0], strings.Fields("id rust dent")) || len(submitted) != testRows+1 {
			t.Errorf("run %d submits %d lines under %q", run.ID, len(submitted), submitted[0])
		}
	}
	explained := call[api.Explanation](s, fmt.Sprintf("GET /runs/%d/shap?wait=60", trees.ID), nil)
	if len(explained.Targets) != 2 || explained.Targets[1].Columns[0].Name != "z" {
		t.Errorf("the explanation is %s %s, of %d targets", explained.State, explained.Error, len(explained.Targets))
	}
	for _, run := range runs[:2] {
		s.must(s.try(fmt.Sprintf("POST /competitions/%d/submissions", c.ID), api.NewSubmission{RunID: run.ID}, nil))
	}
	shake := call[api.TaskOf[api.ShakeUp]](s, fmt.Sprintf("POST /competitions/%d/shake-up?wait=60", c.ID), map[string]any{})
	if shake.State != store.Finished {
		t.Errorf("the shake-up is %s: %s", shake.State, shake.Error)
	}
}

func TestExtraRowsAreTrainedOnAndNeverScored(t *testing.T) {
	s, files := newSite(t), form{"train.csv": "id,x,y\n", "test.csv": "id,x\n900,1\n", "original.csv": "x,y\n"}
	for row := range 100 {
		files["train.csv"] += fmt.Sprintf("%d,%d,%d\n", row, row, 1000+row%50)
		files["original.csv"] += fmt.Sprintf("%d.5,%d\n", row, 2000+row%50)
	}
	c := s.create(files)
	without, with := s.train(c.ID, quick("extra_weight", 0)), s.train(c.ID, quick())
	if *without.Score > 20 || *with.Score < 300 || len(s.rows(with.ID, "oof")) != 101 {
		t.Errorf("rows that are 1000 too high move the RMSE from %v to %v", *without.Score, *with.Score)
	}
}
