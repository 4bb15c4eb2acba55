package server_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"

	"podium/server/api"
	"podium/server/leaderboard"
	"podium/store"
)

// sendFile uploads one file in a field.
func (s *site) sendFile(path, field, name, content string, result any) error {
	return s.Upload(s.t.Context(), path, func(w *multipart.Writer) error {
		part, err := w.CreateFormFile(field, name)
		if err == nil {
			_, err = io.WriteString(part, content)
		}
		return err
	}, result)
}

// perTestRow writes a table with a line for each id of shop's test.
func perTestRow(header string, cells func(row int) string) string {
	for row := range testRows {
		header += fmt.Sprintf("\n%04d,%s", trainRows+row, cells(row))
	}
	return header + "\n"
}

func TestSubmissionsAreCheckedScoredAndPicked(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	files := s.storedFiles()
	submit := func(name, content string) error {
		return s.sendFile("/competitions/1/submissions/files", "files", name, content, new([]api.Submission))
	}
	board := func(query string) api.Board {
		return call[api.Board](s, "GET /competitions/1/submissions?wait=100"+query, nil)
	}
	s.refused(submit("short.csv", "id,probability\n0400,0.5\n"), http.StatusUnprocessableEntity, "short.csv lacks ids")
	if s.storedFiles() != files {
		t.Error("a refused file was kept")
	}
	s.must(submit("flat.csv", perTestRow("id,probability", func(int) string { return "0.8" })))
	s.must(submit("flat.csv", perTestRow("id,probability", func(int) string { return "0.8" })))
	s.must(submit("copy.csv", perTestRow("id,probability", func(int) string { return "8e-1" })))

	// Nine of the ten public rows are "yes", and one of the forty private ones.
	solution := perTestRow("id,bought,Usage", func(row int) string {
		return []string{"yes,Public", "no,Public", "yes,Private", "no,Private"}[min(max(row-8, 0), 3)]
	})
	s.refused(s.sendFile("/competitions/1/files", "solution", "answers.csv", strings.Replace(solution, "Public", "Open", 1), nil), http.StatusUnprocessableEntity, `usage "Open"`)
	s.must(s.sendFile("/competitions/1/files", "solution", "answers.csv", solution, nil))
	hidden := board("")
	if len(hidden.Submissions) != 2 || *hidden.Submissions[1].DuplicateOf != 1 || !hidden.PrivateHidden || hidden.Submissions[0].Private.Score != nil {
		t.Fatalf("got %+v", hidden)
	}
	logLoss := func(yes float64) float64 { return -yes*math.Log(0.8) - (1-yes)*math.Log(0.2) }
	if flat := board("&private=true").Submissions[0]; math.Abs(*flat.Public.Score-logLoss(0.9))+math.Abs(*flat.Private.Score-logLoss(1.0/40)) > 1e-12 {
		t.Errorf("the scores are %v and %v", *flat.Public.Score, *flat.Private.Score)
	}
	call[api.CompetitionDetail](s, "PATCH /competitions/1", map[string]any{"metric": "auc"})
	if score := *board("").Submissions[0].Public.Score; score != 0.5 {
		t.Errorf("by another metric the score is %v", score)
	}

	run := s.train(1, quick())
	sent := "fileName,date,description,status,publicScore,privateScore\nrun-1-submission.csv,2026-09-07 09:06:04,first,complete,0.9,\nlost.csv,2026-09-08 09:00:00,,complete,0.7,\n"
	for _, want := range []leaderboard.Merged{{Matched: 1, Added: 1}, {Known: 2}} {
		var merged leaderboard.Merged
		if s.must(s.sendFile("/competitions/1/scores", "files", "list.csv", sent, &merged)); fmt.Sprint(merged) != fmt.Sprint(want) {
			t.Errorf("the import gave %+v, want %+v", merged, want)
		}
	}
	s.must(submit("lost.csv", perTestRow("id,probability", func(row int) string { return fmt.Sprint(row) })))
	s.must(s.sendFile("/competitions/1/leaderboards/public", "files", "shop.zip", zipped(form{"board.csv": "TeamName,Score\na,0.95\nb,0.8\nc,0.6\n"}), nil))
	all := board("").Submissions
	if len(all) != 4 || *all[2].CV != *run.Score || all[2].Public.Standing.Rank != 2 || !all[3].HasFile || *all[3].Public.Score != 0.7 {
		t.Fatalf("got %+v", all)
	}
	if cleared := call[api.Submission](s, "PATCH /submissions/4", api.SubmissionChange{Clear: []string{"public"}}); cleared.Public.Reported || *cleared.Public.Score != 0 {
		t.Errorf("without its imported score it has %+v", cleared.Public)
	}

	final := api.SubmissionChange{Final: new(true)}
	s.must(s.try("PATCH /submissions/1", final, nil))
	s.must(s.try("PATCH /submissions/3", final, nil))
	s.refused(s.try("PATCH /submissions/4", final, nil), http.StatusConflict, "only 2 final picks")

	want, kept := s.download(run.ID, store.SubmissionFile), new(bytes.Buffer)
	s.must(s.try("DELETE /runs/1", nil, nil))
	s.must(s.Download(t.Context(), "/submissions/3/file", kept))
	if orphan := board("").Submissions[2]; !bytes.Equal(kept.Bytes(), want) || orphan.RunID != nil || orphan.CV == nil || !orphan.Final {
		t.Errorf("without its run the submission is %+v", orphan)
	}
	s.must(s.try("DELETE /competitions/1", nil, nil))
	if s.must(s.try("DELETE /trash", nil, nil)); s.storedFiles() > 0 {
		t.Errorf("%d files are left", s.storedFiles())
	}
}

func TestStudiesTellTheGoodSubmissionsAndTheDrift(t *testing.T) {
	s := newSite(t)
	s.create(shop())
	timed := call[store.FoldScheme](s, "POST /competitions/1/fold-schemes", map[string]any{"name": "later", "kind": "time", "column": "day", "count": 2})
	later := quick()
	later.FoldScheme = timed.Name
	for _, request := range []api.NewRuns{quick("ignored_features", []string{"x"}), quick(), later} {
		call[api.Submission](s, "POST /competitions/1/submissions", api.NewSubmission{RunID: s.train(1, request).ID})
	}

	compared := call[api.TaskOf[api.SubmissionComparison]](s, "POST /competitions/1/submissions/compare?wait=100", api.Chosen{Submissions: []int64{1, 2, 3}})
	if compared.Result == nil {
		t.Fatalf("got %+v", compared)
	}
	if b := compared.Result.Bootstrap; b.Rows != timed.ValidatedRows || b.Gains[1].Verdict != "better" || b.Gains[2].Score != *s.ended(3, store.Finished).Score {
		t.Errorf("the bootstrap is %+v", b)
	}
	if matrix := compared.Result.Matrix; *matrix[1][2] < 0.9 || *matrix[0][1] > 0.7 {
		t.Errorf("the correlations are %v and %v", *matrix[1][2], *matrix[0][1])
	}
	worst := compared.Result.Disagreements[0]
	if !slices.ContainsFunc(s.rows(2, store.SubmissionFile), func(row []string) bool { return slices.Equal(row, []string{worst.ID, worst.Cells[1]}) }) {
		t.Errorf("the disagreement %+v is not in the submission", worst)
	}

	shake := call[api.TaskOf[api.ShakeUp]](s, "POST /competitions/1/shake-up?wait=100", api.NewShakeUp{}).Result
	if slices.Contains(shake.Recommended, 1) || shake.PublicRows != 15 || shake.PrivateRows != 35 {
		t.Errorf("the shake-up is %+v", shake)
	}
	// Test's days all come before train's.
	if drift := call[api.TaskOf[leaderboard.Drift]](s, "POST /competitions/1/adversarial-validation?wait=100", nil).Result; drift.AUC < 0.99 || drift.Columns[0].Column != "day" {
		t.Errorf("the drift is %+v", drift)
	}
}
