package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"podium/server/api"
	"podium/store"
)

type fields = map[string]any

// fetch sends a request such as "GET /healthz" as it is written.
func (s *site) fetch(request string, body []byte) (int, http.Header, string) {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	sent, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	s.must(err)
	response, err := http.DefaultClient.Do(sent)
	s.must(err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	s.must(err)
	return response.StatusCode, response.Header, string(reply)
}

// tryMLflow makes a call such as "POST runs/create", and returns its reply or its error.
func (s *site) tryMLflow(call string, request fields) gjson.Result {
	s.t.Helper()
	body, err := json.Marshal(request)
	s.must(err)
	_, _, reply := s.fetch(strings.Replace(call, " ", " /api/2.0/mlflow/", 1), body)
	return gjson.Parse(reply)
}

func (s *site) mlflow(call string, request fields) gjson.Result {
	s.t.Helper()
	reply := s.tryMLflow(call, request)
	if !reply.IsObject() || reply.Get("error_code").Exists() {
		s.t.Fatalf("%s: %s", call, reply)
	}
	return reply
}

// A loggedRun has its id in the API, its id in MLflow's protocol, and the address of its artifacts.
type loggedRun struct {
	id             int64
	key, artifacts string
}

func (s *site) startRun(competition int64) loggedRun {
	s.t.Helper()
	info := s.mlflow("POST runs/create", fields{"experiment_id": strconv.FormatInt(competition, 10)}).Get("run.info")
	key := info.Get("run_id").Str
	return loggedRun{store.ParseKey(key).ID, key, strings.Replace(info.Get("artifact_uri").Str, "mlflow-artifacts:", "/api/2.0/mlflow-artifacts/artifacts", 1)}
}

func (s *site) logArtifact(run loggedRun, path, content string) {
	s.t.Helper()
	if status, _, reply := s.fetch("PUT "+run.artifacts+"/"+path, []byte(content)); status != http.StatusOK {
		s.t.Fatalf("%s: %s", path, reply)
	}
}

func (s *site) endRun(run loggedRun) *api.RunDetail {
	s.t.Helper()
	s.mlflow("POST runs/update", fields{"run_id": run.key, "status": "FINISHED", "end_time": "1800000000000"})
	return s.ended(run.id, store.Finished)
}

func TestLoggedPredictionsAreScoredWhenTheDataComes(t *testing.T) {
	s := newSite(t)
	model := s.train(s.create(shop()).ID, quick())
	oof, test := string(s.download(model.ID, store.OutOfFoldFile)), string(s.download(model.ID, store.TestFile))

	id := s.mlflow("POST experiments/create", fields{"name": "later"}).Get("experiment_id").Int()
	run := s.startRun(id)
	s.logArtifact(run, "fold1/oof.csv", "not the one")
	s.logArtifact(run, "oof.csv", oof)
	s.logArtifact(run, "predictions/test.csv", test)
	if waiting := s.endRun(run); waiting.Score != nil || !waiting.Logged.Unscored {
		t.Fatalf("without data the run is %+v", waiting)
	}
	_, err := s.upload(fmt.Sprintf("/competitions/%d/files", id), shop())
	s.must(err)
	scored := s.ended(run.id, store.Finished)
	if scored.Score == nil || *scored.Score != *model.Score || !bytes.Equal(s.download(run.id, "submission"), s.download(model.ID, "submission")) {
		t.Fatalf("the run is %+v and %+v, want the score %v and the same submission", scored, scored.Logged, *model.Score)
	}
	call[any](s, fmt.Sprintf("PATCH /competitions/%d", id), fields{"metric": "auc"})
	if again := s.ended(run.id, store.Finished); again.Metric != "auc" || *again.Score < 0.8 {
		t.Errorf("on another metric the run is %+v", again)
	}

	own := s.train(id, quick("depth", 2))
	blend, err := s.blend(id, "mean", run.id, own.ID)
	s.must(err)
	s.ended(blend.ID, store.Finished)
	call[any](s, fmt.Sprintf("POST /competitions/%d/submissions", id), api.NewSubmission{RunID: run.id})
	s.endRun(s.startRun(id))
	mapped := call[api.TaskOf[api.Insight[api.PredictionMap]]](s, fmt.Sprintf("POST /competitions/%d/map?wait=%g", id, patience.Seconds()), fields{})
	if mapped.Result == nil || len(mapped.Result.Found.Points) != 3 {
		t.Errorf("the map is %+v, want the three runs that have predictions", mapped.Result)
	}
	found := s.mlflow("POST runs/search", fields{"experiment_ids": []string{strconv.FormatInt(id, 10)}, "filter": "params.depth = '2'"})
	if got := found.Get(`runs.#.data.metrics.#(key="podium.score").value`).Array(); len(got) != 1 || got[0].Num != *own.Score {
		t.Errorf("the search for Podium's own run gives %s", found)
	}
	if reply := s.tryMLflow("POST runs/set-tag", fields{"run_id": found.Get("runs.0.info.run_id").Str, "key": "k"}); !strings.Contains(reply.Raw, "Podium's own") {
		t.Errorf("logging to Podium's own run gives %s", reply)
	}
}

func TestPredictionsThatDoNotFitSayWhy(t *testing.T) {
	s := newSite(t)
	c := s.create(shop())
	model := s.train(c.ID, quick())
	oof := "id,p\n"
	for row := range trainRows {
		oof += fmt.Sprintf("%04d,0.%d1\n", row, row%10)
	}
	run := s.startRun(c.ID)
	check := func(cause string, scored bool) {
		t.Helper()
		if got := s.endRun(run); !strings.Contains(got.Logged.Misfit, cause) || got.Logged.Misfit != "" != (cause != "") || got.Score != nil != scored {
			t.Fatalf("the run is %+v and %+v, want %q", got, got.Logged, cause)
		}
	}
	s.logArtifact(run, "oof.csv", strings.Replace(oof, "\n0397,", "\n9999,", 1))
	check(`"0397"`, false)
	_, err := s.blend(c.ID, "mean", run.id, model.ID)
	s.refused(err, http.StatusConflict, "no scored out-of-fold predictions")
	s.logArtifact(run, "oof.csv", oof)
	s.logArtifact(run, "test.csv", "id,p\n0400,0.5\n")
	check("test.csv lacks", true)
	s.fetch("DELETE "+run.artifacts+"/test.csv", nil)
	check("", true)
	s.mlflow("POST runs/set-tag", fields{"run_id": run.key, "key": store.FoldSchemeTag, "value": "other"})
	check(`no fold scheme named "other"`, false)
	call[any](s, fmt.Sprintf("POST /competitions/%d/fold-schemes", c.ID), fields{"name": "other", "kind": "plain", "count": 3})
	check("", true)
	if got := s.ended(run.id, store.Finished); got.FoldScheme != "other" || len(got.Folds) != 3 {
		t.Errorf("on the tag's folds the run is %+v", got)
	}
}

func TestArtifactsStayInTheirFolderAndAreNeverPages(t *testing.T) {
	s := newSite(t)
	run, other := s.startRun(0), s.startRun(0)
	for _, name := range []string{"report.html", "a/plot.svg", "a/b/c.txt", "a.txt"} {
		s.logArtifact(run, name, "<svg><script>alert(1)</script></svg>")
	}
	for _, artifact := range call[[]api.Artifact](s, fmt.Sprintf("GET /runs/%d/artifacts", run.id), nil) {
		status, header, _ := s.fetch("GET "+artifact.URL, nil)
		if status != http.StatusOK || !strings.HasPrefix(header.Get("Content-Security-Policy"), "sandbox;") ||
			!strings.HasPrefix(header.Get("Content-Disposition"), "attachment") || strings.Contains(header.Get("Content-Type"), "html") {
			t.Errorf("%s comes with status %d and %v", artifact.Path, status, header)
		}
	}
	if got := s.mlflow("GET artifacts/list?path=a&run_id="+run.key, nil).Get("files.#.path").Raw; got != `["a/b","a/plot.svg"]` {
		t.Errorf("the folder lists %s", got)
	}
	for _, path := range []string{
		"/../../" + other.key + "/artifacts/x", "/%2e%2e/x", `/..%5Cx`, "/x%00", "/", "/a", "/a.txt/x", "/" + strings.Repeat("x", 1024),
	} {
		if status, _, reply := s.fetch("PUT "+run.artifacts+path, nil); status != http.StatusBadRequest {
			t.Errorf("%.40s gives status %d and %s", path, status, reply)
		}
	}
	s.fetch("DELETE "+run.artifacts+"/a", nil)
	if got := s.mlflow("GET artifacts/list?run_id="+run.key, nil).Get("files.#.path").Raw; got != `["a.txt","report.html"]` || s.storedFiles() != 1 {
		t.Errorf("%s are left, in %d files", got, s.storedFiles())
	}
}

func TestRefusalsAreInMLflowsFormAndChangeNothing(t *testing.T) {
	s := newSite(t)
	run := s.startRun(0)
	s.mlflow("POST runs/log-parameter", fields{"run_id": run.key, "key": "depth", "value": "6"})
	loss := fields{"key": "loss", "value": 1, "timestamp": 1}
	for _, one := range []struct {
		call, code string
		request    fields
	}{
		{"POST registered-models/create", "ENDPOINT_NOT_FOUND", nil},
		{"GET runs/get?run_id=" + strings.Repeat("f", 16) + run.key[16:], "RESOURCE_DOES_NOT_EXIST", nil},
		{"POST experiments/create", "RESOURCE_ALREADY_EXISTS", fields{"name": "Default"}},
		{"POST experiments/create", "INVALID_PARAMETER_VALUE", fields{"name": " "}},
		{"POST runs/create", "INVALID_PARAMETER_VALUE", fields{"start_time": math.MaxInt64}},
		{"POST runs/log-metric", "INVALID_PARAMETER_VALUE", fields{"run_id": run.key, "key": "loss"}},
		{"POST runs/log-metric", "INVALID_PARAMETER_VALUE", fields{"run_id": run.key, "key": "loss", "value": "high"}},
		{"POST runs/log-batch", "INVALID_PARAMETER_VALUE", fields{"run_id": run.key, "metrics": slices.Repeat([]fields{loss}, 1001)}},
		{"POST runs/log-batch", "INVALID_PARAMETER_VALUE", fields{"run_id": run.key, "metrics": []fields{loss}, "params": []fields{{"key": "depth", "value": "7"}}}},
		{"POST runs/search", "INVALID_PARAMETER_VALUE", fields{"page_token": "-1"}},
	} {
		if reply := s.tryMLflow(one.call, one.request); reply.Get("error_code").Str != one.code || reply.Get("message").Str == "" {
			t.Errorf("%s gives %.200s, want %s", one.call, reply, one.code)
		}
	}
	if data := s.mlflow("GET runs/get?run_id="+run.key, nil).Get("run.data"); data.Get("metrics").Exists() || data.Get("params.0.value").Str != "6" {
		t.Errorf("the run has %s", data)
	}
}

func TestClientsShareCommitsButNotRefusals(t *testing.T) {
	s := newSite(t)
	const clients, steps = 8, 25
	run := s.startRun(0)
	s.mlflow("POST runs/log-parameter", fields{"run_id": run.key, "key": "seed", "value": "0"})
	var logging sync.WaitGroup
	for client := range clients {
		logging.Go(func() {
			for step := range steps {
				reply := s.tryMLflow("POST runs/log-batch", fields{
					"run_id": run.key, "params": []fields{{"key": "seed", "value": strconv.Itoa(client % 2)}},
					"metrics": []fields{{"key": "loss", "value": client, "step": step}},
				})
				if reply.Get("error_code").Exists() != (client%2 == 1) {
					t.Errorf("client %d gets %s", client, reply)
				}
			}
		})
	}
	logging.Wait()
	var values []gjson.Result
	for token, more := "", true; more; more = token != "" {
		page := s.mlflow("GET metrics/get-history?metric_key=loss&max_results=30&run_id="+run.key+"&page_token="+token, nil)
		values, token = append(values, page.Get("metrics.#.value").Array()...), page.Get("next_page_token").Str
	}
	if len(values) != clients/2*steps || slices.ContainsFunc(values, func(value gjson.Result) bool { return value.Int()%2 == 1 }) {
		t.Errorf("the history has %d points: %v", len(values), values)
	}
}

func TestALongCurveKeepsItsPeaks(t *testing.T) {
	s := newSite(t)
	run := s.startRun(0)
	special := map[int]any{1234: 50, 1235: -50, 2000: "NaN", 2001: "Infinity", 4999: 0.25}
	for first := 0; first < 5000; first += 1000 {
		var points []fields
		for step := first; step < first+1000; step++ {
			point := fields{"key": "loss", "step": step, "timestamp": 9999 - step, "value": math.Sin(float64(step))}
			if value, ok := special[step]; ok {
				point["value"] = value
			}
			points = append(points, point)
		}
		s.mlflow("POST runs/log-batch", fields{"run_id": run.key, "metrics": points})
	}
	curve := call[api.LoggedCurve](s, fmt.Sprintf("GET /runs/%d/logged-curve?key=loss&points=100", run.id), nil)
	peak := slices.Index(curve.Steps, 1234)
	if curve.Points != 5000 || curve.NotFinite != 2 || len(curve.Steps) > 100 || !slices.IsSorted(curve.Steps) || peak < 0 ||
		!slices.Equal(curve.Values[peak:peak+2], []float64{50, -50}) || curve.Steps[0] != 0 || slices.Max(curve.Steps) != 4999 {
		t.Errorf("the curve is %+v", curve)
	}
	finished := call[api.Run](s, fmt.Sprintf("POST /runs/%d/finish", run.id), nil)
	if loss := finished.Logged.Metrics[0]; finished.State != store.Finished || *loss.Last != 0.25 || *loss.Lowest != -50 || *loss.Highest != 50 {
		t.Errorf("the run is %s, with the last, lowest and highest %v, %v and %v", finished.State, *loss.Last, *loss.Lowest, *loss.Highest)
	}
}
