package server_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"podium/server/api"
	"podium/store"
)

// do sends requests that have no body, and must all succeed.
func (s *site) do(requests ...string) {
	s.t.Helper()
	for _, request := range requests {
		s.must(s.try(request, nil, nil))
	}
}

func (s *site) trashHolds(want string) {
	s.t.Helper()
	var got []string
	for _, entry := range call[[]store.TrashEntry](s, "GET /trash", nil) {
		got = append(got, fmt.Sprintf("%s %d of %s", entry.Kind, entry.RecordID, entry.CompetitionName))
	}
	if fmt.Sprint(got) != want {
		s.t.Errorf("the trash holds %v, want %s", got, want)
	}
}

func TestADeletedRunIsNowhereUntilItIsRestored(t *testing.T) {
	s := newSite(t)
	parts := shop()
	parts["name"] = "shop"
	s.create(parts)
	call[any](s, "POST /competitions/1/fold-schemes", fields{"name": "thirds", "kind": "plain", "count": 3})
	request := quick()
	request.FoldScheme = "thirds"
	run := s.train(1, request)
	model := s.download(run.ID, store.ModelFile)
	call[any](s, "POST /competitions/1/submissions", api.NewSubmission{RunID: run.ID})
	linked := func() bool {
		return call[api.Board](s, "GET /competitions/1/submissions", nil).Submissions[0].RunID != nil
	}

	s.do("DELETE /runs/1", "DELETE /fold-schemes/2")
	s.trashHolds("[fold_scheme 2 of shop run 1 of shop]")
	for _, request := range []string{"GET /runs/1", "GET /runs/1/log", "GET /runs/1/files/model", "GET /compare?runs=1", "DELETE /runs/1"} {
		s.refused(s.try(request, nil, nil), http.StatusNotFound, "does not exist")
	}
	c := call[api.CompetitionDetail](s, "GET /competitions/1", nil)
	if c.Best != nil || c.Runs != (api.RunCounts{}) || len(c.FoldSchemes) != 1 || len(call[[]api.Run](s, "GET /competitions/1/runs", nil)) > 0 || linked() {
		t.Errorf("the run still shows in %+v", c)
	}

	call[any](s, "PATCH /competitions/1", fields{"target": "colour"})
	s.refused(s.try("POST /trash/run/1/restore", nil, nil), http.StatusConflict, "another train file, target or task")
	call[any](s, "PATCH /competitions/1", fields{"target": "bought"})
	s.do("POST /trash/run/1/restore")
	s.trashHolds("[]")
	if back := s.ended(1, store.Finished); back.FoldScheme != "thirds" || !bytes.Equal(s.download(1, store.ModelFile), model) || !linked() {
		t.Errorf("the run came back as %+v", back)
	}
}

func TestACompetitionComesBackAsItWent(t *testing.T) {
	s := newSite(t)
	parts := shop()
	parts["name"] = "shop"
	s.create(parts)
	kept, deleted, training := s.train(1, quick()), s.train(1, quick("depth", 2)), s.queue(1, endless())[0]
	logged := s.startRun(1)
	s.logArtifact(logged, "notes.txt", "hello")
	model := s.mlflow("POST logged-models", fields{"experiment_id": "1", "source_run_id": logged.key}).Get("model.info.model_id").Str
	s.logArtifact(loggedRun{artifacts: "/api/2.0/mlflow-artifacts/artifacts/1/models/" + model + "/artifacts"}, "weights", "1 2 3")
	call[any](s, "POST /competitions/1/submissions", api.NewSubmission{RunID: kept.ID})
	s.firstTree(training.ID)

	s.do(fmt.Sprintf("DELETE /runs/%d", deleted.ID), "DELETE /competitions/1")
	s.trashHolds("[competition 1 of shop]")
	s.refused(s.try("GET /submissions/1/file", nil, nil), http.StatusNotFound, "does not exist")
	s.refused(s.try("POST /trash/run/1/restore", nil, nil), http.StatusConflict, "with its competition")
	s.refused(s.try("POST /trash/run/2/restore", nil, nil), http.StatusConflict, "restore that first")
	s.train(s.create(parts).ID, quick())

	s.do("POST /trash/competition/1/restore")
	s.trashHolds("[run 2 of shop 2]")
	if c := call[api.Competition](s, "GET /competitions/1", nil); c.Runs != (api.RunCounts{Running: 1, Finished: 1, Cancelled: 1}) {
		t.Errorf("it came back as %+v", c)
	}
	s.mlflow("GET logged-models/"+model, nil)

	s.do("DELETE /competitions/1", "DELETE /trash/competition/1")
	s.trashHolds("[]")
	// The second competition has the same tables.
	s.train(2, quick("depth", 4))
	if s.do("DELETE /competitions/2", "DELETE /trash"); s.storedFiles() > 0 {
		t.Errorf("%d files are left", s.storedFiles())
	}
}

func TestRestoringNeverMakesAThirdFinalPick(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	for id := range int64(3) {
		call[any](s, "POST /competitions/1/submissions", api.NewSubmission{RunID: s.train(1, quick("depth", id+1)).ID})
		call[any](s, fmt.Sprintf("PATCH /submissions/%d", id+1), fields{"final": true})
		if id == 0 {
			s.do("DELETE /submissions/1")
		}
	}
	s.do("POST /trash/submission/1/restore")
	if all := call[api.Board](s, "GET /competitions/1/submissions", nil).Submissions; len(all) != 3 || all[0].Final || !all[2].Final {
		t.Errorf("the submissions are %+v", all)
	}
}
