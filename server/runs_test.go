package server_test

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"podium/kernels"
	"podium/server/api"
	"podium/store"
	"podium/trainer/folds"
	"podium/trainer/model"
	"podium/trainer/table"
)

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestRunKeepsItsResults(t *testing.T) {
	s := newSite(t)
	files := shop()
	run := s.train(s.create(files).ID, quick("max_bin", 16, "early_stopping_rounds", 0))
	path := fmt.Sprintf("GET /runs/%d", run.ID)
	if len(run.Folds) != 5 || run.Trees != 20 || run.Params["border_count"] == nil || run.ResolvedParams["bootstrap_type"] == "auto" ||
		run.Seconds.Boost <= 0 || run.Seconds.Total < run.Seconds.Boost || run.PeakMemoryBytes == 0 || run.Version == "" || run.DeviceName == "" {
		t.Errorf("run: %+v", run)
	}

	// The score is the log loss of the out-of-fold file.
	loss, trainLines := 0.0, strings.Split(files["train.csv"], "\n")[1:]
	for i, row := range s.rows(run.ID, "oof")[1:] {
		p := number(t, row[1])
		if !strings.HasPrefix(trainLines[i], row[0]+",") {
			t.Fatalf("out-of-fold row %d has the id %q", i, row[0])
		} else if strings.HasSuffix(trainLines[i], ",no") {
			p = 1 - p
		}
		loss -= math.Log(p) / trainRows
	}
	if math.Abs(loss-*run.Score) > 1e-12 || loss > 0.5 {
		t.Errorf("the score is %v, and the file's is %v", *run.Score, loss)
	}

	// The model gives the test predictions, which the submission has in the sample's order.
	fitted, err := model.Load(bytes.NewReader(s.download(run.ID, "model")))
	s.must(err)
	testPath := filepath.Join(t.TempDir(), "test.csv")
	s.must(os.WriteFile(testPath, []byte(files["test.csv"]), 0o600))
	test, err := table.Read(testPath, fitted.ReadOptions())
	s.must(err)
	want, err := fitted.Predict(test, 1)
	s.must(err)
	predictions, submitted := s.rows(run.ID, "test"), s.rows(run.ID, "submission")
	for i, value := range want.Values {
		if row := predictions[1+i]; number(t, row[1]) != value || row[0] != fmt.Sprintf("%04d", trainRows+i) || !slices.Equal(row, submitted[testRows-i]) {
			t.Fatalf("test row %d: predicted %v and submitted %v, want %v", i, row, submitted[testRows-i], value)
		}
	}

	curves := call[api.Curves](s, path+"/curves", nil)
	if last := curves.Folds[4]; len(last.Train) != 20 || last.Valid[19] >= last.Valid[0] {
		t.Errorf("curve: %+v", last)
	}
	features := call[api.Features](s, path+"/features", nil)
	borders := call[[]float64](s, path+"/borders?feature=x", nil)
	x := features.Features[slices.IndexFunc(features.Features, func(feature api.Feature) bool { return feature.Name == "x" })]
	if x.Bins != 17 || len(borders) != 16 || x.Importance <= 0 || features.Columns[0].Column != "x" {
		t.Errorf("features %+v and borders %v", features, borders)
	}
	shap := call[api.Explanation](s, path+"/shap?wait=120", nil)
	if shap.State != store.Finished || shap.Rows != trainRows/5 || shap.Columns[0].Name != "x" {
		t.Errorf("SHAP: %+v", shap)
	}
}

func TestGrid(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	path := fmt.Sprintf("POST /competitions/%d/runs", c.ID)
	refusals := map[string]api.NewRuns{
		"border_count":            quick("border_count", []int{32, 1 << 20}),
		"nearest is depth":        quick("dept", 3),
		`"colur"`:                 quick("ignored_features", "colur"),
		"is empty":                quick("depth", []int{}),
		"at most 500 runs":        quick("random_seed", make([]int, 30), "depth", make([]int, 30)),
		`no fold scheme named "x`: {FoldScheme: "x"},
		"unknown device":          {Devices: []string{"cpu", "tpu"}},
	}
	if gpu := call[[]kernels.Info](s, "GET /devices", nil)[1]; gpu.Problem != "" {
		refusals[gpu.Problem] = api.NewRuns{Devices: []string{"cpu", "gpu"}}
	}
	for cause, request := range refusals {
		s.refused(s.try(path, request, nil), http.StatusUnprocessableEntity, cause)
	}
	if runs, _ := s.Runs(t.Context(), c.ID); len(runs) > 0 {
		t.Fatalf("refused grids queued %d runs", len(runs))
	}

	request := quick("border_count", "4, 32, 32", "ignored_features", []string{"noise", "day"})
	request.Grid = map[string][]any{"depth": {2, 3}}
	runs := s.queue(c.ID, request)
	fingerprints, reads := map[string]bool{}, 0
	for _, run := range runs {
		fingerprints[s.ended(run.ID, store.Finished).Fingerprint] = true
		reads += strings.Count(s.log(run.ID), "Read train")
	}
	if len(runs) != 4 || len(fingerprints) != 4 || reads != 1 {
		t.Errorf("%d runs made %d models and read train %d times", len(runs), len(fingerprints), reads)
	}

	pasted := call[api.ParsedParameters](s, "POST /parameters/parse", api.ParameterText{Text: `{'n_estimators': 7, 'eta': 0.5}`})
	if pasted.Params["iterations"] != 7.0 || pasted.Params["learning_rate"] != 0.5 {
		t.Errorf("pasted: %v", pasted)
	}
}

func TestCompare(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	base := s.train(c.ID, quick("random_strength", 1))
	compare := func(change any, want ...string) {
		t.Helper()
		clone := call[[]api.Run](s, fmt.Sprintf("POST /runs/%d/clone", base.ID), change)[0]
		s.ended(clone.ID, store.Finished)
		got := call[api.Comparison](s, fmt.Sprintf("GET /compare?runs=%d,%d", base.ID, clone.ID), nil)
		if got.SameModel != (want == nil) || !slices.Equal(got.Differences, want) {
			t.Errorf("after %v: %q, want differences in %v", change, got.Verdict, want)
		}
		// The clone may share files with the base, which must keep them.
		s.must(s.try(fmt.Sprintf("DELETE /runs/%d", clone.ID), nil, nil))
		s.download(base.ID, "model")
	}
	compare(nil)
	compare(api.NewRuns{Params: map[string]any{"seed": 9}}, "seed")
	compare(api.NewRuns{Params: map[string]any{"max_depth": 2}}, "parameters")
	scheme := call[store.FoldScheme](s, fmt.Sprintf("POST /competitions/%d/fold-schemes", c.ID), folds.Scheme{Kind: folds.Plain, Count: 3})
	compare(api.NewRuns{FoldScheme: scheme.Name}, "folds")
	s.must(s.try(fmt.Sprintf("PATCH /competitions/%d", c.ID), map[string]any{"kinds": map[string]string{"x": "categorical"}}, nil))
	compare(nil, "data")
}

func TestTimeFoldsThresholdsAndRefit(t *testing.T) {
	s := newSite(t)
	files := shop()
	files["metric"] = "f1"
	c := s.create(files)
	path := fmt.Sprintf("POST /competitions/%d/fold-schemes", c.ID)
	s.refused(s.try(path, folds.Scheme{Kind: folds.Group, Column: "shop"}, nil), http.StatusUnprocessableEntity, "shop")
	byDay := api.NewFoldScheme{Name: "by day", Scheme: folds.Scheme{Kind: folds.Time, Column: "day", Count: 3, Horizon: 5}}
	scheme := call[store.FoldScheme](s, path, byDay)
	s.refused(s.try(path, byDay, nil), http.StatusConflict, "already a fold scheme")

	request := quick("refit", true)
	request.FoldScheme = scheme.Name
	run := s.train(c.ID, request)
	if validated := len(s.rows(run.ID, "oof")) - 1; validated != 150 || scheme.ValidatedRows != 150 || len(run.Folds) != 3 {
		t.Errorf("%d folds validated %d rows, and the scheme says %d", len(run.Folds), validated, scheme.ValidatedRows)
	}
	fitted, err := model.Load(bytes.NewReader(s.download(run.ID, "model")))
	s.must(err)
	if len(fitted.Members) != 1 || len(run.Thresholds) != 1 {
		t.Fatalf("the model has %d members and the thresholds %v", len(fitted.Members), run.Thresholds)
	}
	submitted := s.rows(run.ID, "submission")
	for i, row := range s.rows(run.ID, "test")[1:] {
		if label := submitted[testRows-i][1]; (label == "yes") != (number(t, row[1]) > run.Thresholds[0]) {
			t.Errorf("%s became %q at a threshold of %v", row[1], label, run.Thresholds[0])
		}
	}
	s.refused(s.try(fmt.Sprintf("DELETE /fold-schemes/%d", scheme.ID), nil, nil), http.StatusConflict, "has runs")
}

func TestCancelAndDeleteFreeTheWorker(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	first, second := s.queue(c.ID, endless())[0], s.queue(c.ID, endless())[0]
	s.firstTree(first.ID)
	curves := call[api.Curves](s, fmt.Sprintf("GET /runs/%d/curves", first.ID), nil)
	if !slices.ContainsFunc(curves.Folds, func(fold api.FoldCurve) bool { return len(fold.Valid) > 0 }) {
		t.Error("a training run has no curve")
	}
	s.refused(s.try(fmt.Sprintf("GET /runs/%d/shap", first.ID), nil, nil), http.StatusConflict, "running")
	s.must(s.try(fmt.Sprintf("POST /runs/%d/cancel", first.ID), nil, nil))
	s.firstTree(second.ID)
	s.must(s.try(fmt.Sprintf("DELETE /runs/%d", second.ID), nil, nil))

	last := s.train(c.ID, quick())
	s.ended(first.ID, store.Cancelled)
	s.refused(s.try(fmt.Sprintf("POST /runs/%d/cancel", last.ID), nil, nil), http.StatusConflict, "finished")
	if got := call[api.Competition](s, fmt.Sprintf("GET /competitions/%d", c.ID), nil).Runs; got != (api.RunCounts{Finished: 1, Cancelled: 1}) {
		t.Errorf("runs: %+v", got)
	}
}

func TestTrainerErrorFailsTheRun(t *testing.T) {
	s := newSite(t)
	// Some of x is negative, which only reading the table shows.
	run := s.ended(s.queue(s.create(shop()).ID, quick("weight_column", "x"))[0].ID, store.Failed)
	if !strings.Contains(run.Error, `"x"`) || !strings.Contains(s.log(run.ID), run.Error) {
		t.Errorf("error %q and log %q", run.Error, s.log(run.ID))
	}
}
