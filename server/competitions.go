package server

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/server/reader"
	"podium/server/setup"
	"podium/store"
	"podium/trainer/metric"
)

func (s *server) competitionRoutes(routes huma.API) {
	route(routes, "GET /competitions", "List competitions", s.listCompetitions)
	route(routes, "GET /competitions/{id}", "Get a competition", func(ctx context.Context, input *byID) (*api.CompetitionDetail, error) {
		return s.competitionDetail(ctx, input.ID)
	})
	route(routes, "PATCH /competitions/{id}", "Correct a competition", s.correctCompetition)
	register(routes, "GET /competitions/{id}/tables/{part}", "Download a table as runs read it, with all that is joined to it", s.downloadTable)
	deletion(routes, "DELETE /competitions/{id}", "Delete a competition and its runs", func(ctx context.Context, id int64) error {
		defer s.lock(id)()
		return s.store.DeleteCompetition(ctx, id)
	})
}

// lock keeps a competition's settings still until unlock is called.
func (s *server) lock(competition int64) (unlock func()) {
	entry, _ := s.editing.LoadOrStore(competition, new(sync.Mutex))
	mutex := entry.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

func (s *server) listCompetitions(ctx context.Context, _ *struct{}) ([]api.Competition, error) {
	records, err := s.store.Competitions(ctx)
	if err != nil {
		return nil, err
	}
	competitions := make([]api.Competition, len(records))
	for i := range records {
		if competitions[i], err = s.summarize(ctx, &records[i]); err != nil {
			return nil, err
		}
	}
	return competitions, nil
}

func (s *server) summarize(ctx context.Context, c *store.Competition) (api.Competition, error) {
	scoring, err := metric.Lookup(c.Data.Metric)
	if err != nil {
		return api.Competition{}, err
	}
	runs, err := s.store.CountRuns(ctx, c.ID)
	if err != nil {
		return api.Competition{}, err
	}
	best, err := s.store.BestRun(ctx, c.ID, scoring.Name, scoring.HigherIsBetter)
	return api.Competition{
		ID: c.ID, Name: c.Name, Problem: c.Problem, CreatedAt: c.CreatedAt, TrainRows: c.TrainRows, TestRows: c.TestRows,
		IDColumn: c.Data.ID, Targets: c.Data.Targets, Task: c.Data.Task, Classes: c.Data.Classes, Metric: scoring, Best: best,
		Runs: api.RunCounts{
			Queued: runs[store.Queued], Running: runs[store.Running], Finished: runs[store.Finished],
			Failed: runs[store.Failed], Cancelled: runs[store.Cancelled],
		},
	}, err
}

func (s *server) competitionDetail(ctx context.Context, id int64) (*api.CompetitionDetail, error) {
	c, err := s.store.Competition(ctx, id)
	if err != nil {
		return nil, err
	}
	summary, err := s.summarize(ctx, c)
	return &api.CompetitionDetail{Competition: summary, Survey: c.Survey, Version: c.Data.Version, Renames: c.Choices.Renames, Files: c.Files, FoldSchemes: c.FoldSchemes}, err
}

func (s *server) downloadTable(ctx context.Context, input *struct {
	ID   int64  `path:"id"`
	Part string `path:"part" enum:"train,test"`
}) (*huma.StreamResponse, error) {
	c, err := s.readyCompetition(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	hash, name := c.Data.Train, fmt.Sprintf("%s-v%d.parquet", input.Part, c.Data.Version)
	if input.Part == string(store.Test) {
		hash = c.Data.Test
	}
	if hash == "" {
		return nil, store.Conflict("the competition has no test file")
	}
	if uploaded := c.File(store.FileRole(input.Part)); uploaded != nil && uploaded.Hash == hash {
		name = uploaded.Name
	}
	return s.attachment(hash, name), nil
}

func (s *server) correctCompetition(ctx context.Context, input *withBody[api.CompetitionChange]) (*api.CompetitionDetail, error) {
	defer s.lock(input.ID)()
	c, err := s.store.Competition(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	change := input.Body
	if c.Name, err = checkName(cmp.Or(change.Name, c.Name)); err != nil {
		return nil, err
	}
	batch := s.store.NewBatch()
	defer batch.Close()
	if len(change.Roles) > 0 || !reflect.DeepEqual(change.Choices, store.Choices{}) {
		if err := setup.ChangeRoles(c.Files, change.Roles); err != nil {
			return nil, err
		}
		setup.Choose(c, change.Choices)
		if err := s.reconfigure(ctx, batch, c); err != nil {
			return nil, err
		}
	}
	return s.saveCompetition(ctx, c)
}

// reconfigure reads a saved competition again after a change, and refuses one that would leave it worse off.
func (s *server) reconfigure(ctx context.Context, batch *store.Batch, c *store.Competition) error {
	before, wasReady := c.Data, c.Problem == ""
	hasRuns, err := s.store.HasFixedRuns(ctx, c.ID)
	if err != nil {
		return err
	}
	if c.NeverRun, err = s.store.NeverRun(ctx, c.ID); err != nil {
		return err
	}
	if hasRuns && c.Choices.Target == "" {
		// A new file must not make a scored competition guess another target.
		c.Choices.Targets = before.Targets
	}
	if err := reader.Configure(ctx, s.store, batch, c); err != nil {
		return err
	}
	switch {
	case wasReady && c.Problem != "":
		return invalid("%s", c.Problem)
	case hasRuns && !setup.SameTarget(before, c.Data):
		return store.Conflict("the train file, labels, targets and task cannot change while the competition has runs; delete them, or make a new competition")
	}
	return nil
}

func (s *server) saveCompetition(ctx context.Context, c *store.Competition) (*api.CompetitionDetail, error) {
	if err := s.store.SaveCompetition(ctx, c); err != nil {
		return nil, err
	}
	return s.competitionDetail(ctx, c.ID)
}

// checkName trims the name of a competition, run or fold scheme, and refuses one that is not a short line of text.
func checkName(name string) (string, error) {
	name = strings.TrimSpace(name)
	switch {
	case name == "":
		return "", invalid("a name cannot be blank")
	case utf8.RuneCountInString(name) > limits.NameLength:
		return "", invalid("a name can have at most %d characters", limits.NameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", invalid("the name %q is not one line of plain text", name)
	}
	return name, nil
}

// readyCompetition returns a competition that can be trained on.
func (s *server) readyCompetition(ctx context.Context, id int64) (*store.Competition, error) {
	c, err := s.store.Competition(ctx, id)
	if err == nil && c.Problem != "" {
		err = store.Conflict("the competition needs a correction first: " + c.Problem)
	}
	return c, err
}
