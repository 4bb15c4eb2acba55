package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"podium/server/api"
	"podium/server/reader"
	"podium/store"
)

// runSubmissionName is also the name under which a run's submission downloads.
const runSubmissionName = "run-%d-submission.csv"

// uploadTo is the input of a route that takes files for a record.
type uploadTo struct {
	ID int64 `path:"id"`
	Upload
}

func (s *server) submissionRoutes(routes huma.API) {
	route(routes, "GET /competitions/{id}/submissions", "List submissions and their scores", s.board)
	route(routes, "POST /competitions/{id}/submissions", "Make a submission from a run", s.submitRun, created)
	route(routes, "POST /competitions/{id}/submissions/files", "Upload submissions", s.uploadSubmissions, created)
	describeFiles(routes, "/competitions/{id}/submissions/files", "Submissions. If one fails the check, none is kept.")
	route(routes, "PATCH /submissions/{id}", "Edit a submission", s.editSubmission)
	deletion(routes, "DELETE /submissions/{id}", "Delete a submission", s.store.DeleteSubmission)
	register(routes, "GET /submissions/{id}/file", "Download a submission", s.downloadSubmission)
}

// describeFiles documents the body of a route that streams files.
func describeFiles(routes huma.API, path, description string) {
	routes.OpenAPI().Paths[path].Post.RequestBody = formBody(map[string]*huma.Schema{
		"files": {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}, Description: description},
	})
}

// eachFile hands over the files of an upload that must have some, and nothing else.
func eachFile(upload Upload, take func(name string, content *multipart.Part) error) error {
	files := 0
	err := eachPart(upload.request, func(part *multipart.Part) error {
		if part.FileName() == "" {
			return invalid("the field %q is not a file; send files with their names", part.FormName())
		}
		if files++; files > limits.Files {
			return invalid("an upload can have at most %d files", limits.Files)
		}
		name, err := checkName(part.FileName())
		if err != nil {
			return err
		}
		return take(name, part)
	})
	if err == nil && files == 0 {
		return invalid("the upload has no file")
	}
	return err
}

// withTest returns a competition that can have submissions.
func (s *server) withTest(ctx context.Context, id int64) (*store.Competition, error) {
	c, err := s.readyCompetition(ctx, id)
	if err == nil && c.Data.Test == "" && c.Data.Sample == "" {
		err = store.Conflict("the competition has no test file, so it has no submissions")
	}
	return c, err
}

// examineRun makes a checked submission of a run's.
func (s *server) examineRun(ctx context.Context, c *store.Competition, id int64) (*store.Submission, error) {
	run, err := s.store.Run(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case run.CompetitionID != c.ID:
		return nil, invalid("run %d belongs to another competition", id)
	case run.State != store.Finished:
		return nil, run.ErrUnfinished()
	case run.File(store.SubmissionFile) == "":
		return nil, store.Conflict(fmt.Sprintf("run %d has no test predictions", id))
	}
	made := &store.Submission{Name: fmt.Sprintf(runSubmissionName, id), Hash: run.File(store.SubmissionFile)}
	made.RunID, made.Description, made.CVScore, made.CVMetric = &run.ID, describeRun(run), run.Score, run.Metric
	return made, reader.Examine(ctx, s.store, c, made)
}

// describeRun gives a run's name, or else the parameters that it asked for.
func describeRun(run *store.Run) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(run.Params)) {
		settings = append(settings, fmt.Sprintf("%s=%v", name, run.Params[name]))
	}
	return cmp.Or(run.Name, fmt.Sprintf("%.200s", strings.Join(settings, " ")))
}

// keep saves new submissions and returns their ids. One that is already there is not added again,
// and one whose scores were imported first takes them over.
func (s *server) keep(ctx context.Context, competition int64, made ...*store.Submission) (ids []int64, err error) {
	err = s.store.EditSubmissions(ctx, competition, func(all []*store.Submission) (edited []*store.Submission, _ error) {
		for i, one := range made {
			if known := slices.IndexFunc(all, func(other *store.Submission) bool { return repeats(one, other) }); known >= 0 {
				made[i] = all[known]
				continue
			}
			waiting := slices.DeleteFunc(slices.Clone(all), func(other *store.Submission) bool { return other.Hash != "" || other.Name != one.Name })
			if len(waiting) == 1 {
				old := waiting[0]
				one.ID, one.CreatedAt, one.SubmittedAt, one.Reported, one.Final = old.ID, old.CreatedAt, old.SubmittedAt, old.Reported, old.Final
				one.Description = cmp.Or(old.Description, one.Description)
				all = slices.DeleteFunc(all, func(other *store.Submission) bool { return other == old })
			}
			all, edited = append(all, one), append(edited, one)
		}
		return edited, nil
	})
	for _, one := range made {
		ids = append(ids, one.ID)
	}
	return ids, err
}

func repeats(made, other *store.Submission) bool {
	if made.RunID != nil {
		return other.RunID != nil && *other.RunID == *made.RunID
	}
	return made.Name == other.Name && made.Digest == other.Digest
}

func (s *server) submitRun(ctx context.Context, input *withBody[api.NewSubmission]) (*api.Submission, error) {
	c, err := s.withTest(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	made, err := s.examineRun(ctx, c, input.Body.RunID)
	if err != nil {
		return nil, err
	}
	ids, err := s.keep(ctx, input.ID, made)
	if err != nil {
		return nil, err
	}
	return s.describeSubmission(ctx, input.ID, ids[0])
}

func (s *server) uploadSubmissions(ctx context.Context, input *uploadTo) ([]api.Submission, error) {
	c, err := s.withTest(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	batch := s.store.NewBatch()
	defer batch.Close()
	var made []*store.Submission
	err = eachFile(input.Upload, func(name string, content *multipart.Part) error {
		hash, _, err := batch.Put(content)
		made = append(made, &store.Submission{Name: name, Hash: hash})
		return err
	})
	if err == nil {
		err = reader.Examine(ctx, s.store, c, made...)
	}
	if err != nil {
		return nil, err
	}
	ids, err := s.keep(ctx, input.ID, made...)
	if err != nil {
		return nil, err
	}
	return s.describeSubmissions(ctx, input.ID, ids)
}

func (s *server) editSubmission(ctx context.Context, input *withBody[api.SubmissionChange]) (*api.Submission, error) {
	found, err := s.store.Submission(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	change := input.Body
	if change.Name != "" {
		if change.Name, err = checkName(change.Name); err != nil {
			return nil, err
		}
	}
	err = s.store.EditSubmissions(ctx, found.CompetitionID, func(all []*store.Submission) ([]*store.Submission, error) {
		edited := slices.DeleteFunc(all, func(one *store.Submission) bool { return one.ID != input.ID })
		for _, one := range edited {
			if slices.Contains(change.Clear, publicPart) {
				one.Reported.Public = nil
			}
			if slices.Contains(change.Clear, privatePart) {
				one.Reported.Private = nil
			}
			one.Reported = store.Scores{Public: cmp.Or(change.Public, one.Reported.Public), Private: cmp.Or(change.Private, one.Reported.Private)}
			one.Name, one.Description, one.Final = cmp.Or(change.Name, one.Name), *cmp.Or(change.Description, &one.Description), *cmp.Or(change.Final, &one.Final)
		}
		return edited, nil
	})
	if err != nil {
		return nil, err
	}
	return s.describeSubmission(ctx, found.CompetitionID, input.ID)
}

func errNoFile(one *store.Submission) error {
	return store.Conflict(fmt.Sprintf("submission %d has only imported scores; upload a file named %q to complete it", one.ID, one.Name))
}

func (s *server) downloadSubmission(ctx context.Context, input *byID) (*huma.StreamResponse, error) {
	found, err := s.store.Submission(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	if found.Hash == "" {
		return nil, errNoFile(found)
	}
	return s.attachment(found.Hash, found.Name), nil
}

// attachment sends a stored file as a download.
func (s *server) attachment(hash, name string) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		c := humagin.Unwrap(ctx)
		c.Header("Content-Type", "application/octet-stream")
		c.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		http.ServeFile(c.Writer, c.Request, s.store.Path(hash))
	}}
}
