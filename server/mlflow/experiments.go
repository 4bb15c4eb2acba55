package mlflow

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"podium/store"
)

// A client that has set no experiment logs to the id 0. That stands for the competition named Default, which its first run makes.
const defaultID, defaultName = "0", "Default"

type experiment struct {
	ID               string       `json:"experiment_id"`
	Name             string       `json:"name"`
	ArtifactLocation string       `json:"artifact_location"`
	Stage            string       `json:"lifecycle_stage"`
	CreationTime     int64        `json:"creation_time"`
	LastUpdateTime   int64        `json:"last_update_time"`
	Tags             []store.Pair `json:"tags,omitempty"`
}

func describeExperiment(e *store.Experiment) experiment {
	id, created := strconv.FormatInt(e.ID, 10), max(0, e.CreatedAt.UnixMilli())
	return experiment{id, e.Name, artifactScheme + id, stageOf(e.Trashed), created, created, e.Tags}
}

// An experimentRequest has the fields of all calls about one experiment.
type experimentRequest struct {
	ID             string       `json:"experiment_id"`
	Name           string       `json:"name"`
	ExperimentName string       `json:"experiment_name"`
	NewName        string       `json:"new_name"`
	Tags           []store.Pair `json:"tags"`
	store.Pair
}

func (s *service) experimentRoutes(routes gin.IRoutes) {
	route(routes, "POST experiments/create", s.createExperiment)
	route(routes, "GET experiments/get", s.getExperiment)
	route(routes, "GET experiments/get-by-name", s.getExperimentByName)
	route(routes, "GET experiments/search", s.searchExperiments)
	route(routes, "POST experiments/search", s.searchExperiments)
	change := func(path string, apply func(ctx context.Context, id int64, request *experimentRequest) error) {
		action(routes, "POST experiments/"+path, func(ctx context.Context, request *experimentRequest) error {
			id, err := s.competitionFor(ctx, request.ID)
			if err != nil {
				return err
			}
			return apply(ctx, id, request)
		})
	}
	change("update", func(ctx context.Context, id int64, request *experimentRequest) error {
		return nameRefusal(s.workspace.Rename(ctx, id, request.NewName))
	})
	change("delete", func(ctx context.Context, id int64, _ *experimentRequest) error { return s.workspace.Delete(ctx, id) })
	change("restore", func(ctx context.Context, id int64, _ *experimentRequest) error {
		return s.workspace.Undelete(ctx, store.TrashedCompetition, id)
	})
	change("set-experiment-tag", func(_ context.Context, id int64, request *experimentRequest) error {
		tag := []store.Pair{request.Pair}
		if err := tidyPairs(tag, maxTagValue); err != nil {
			return err
		}
		return s.tracker.TagExperiment(id, tag...)
	})
	change("delete-experiment-tag", func(_ context.Context, id int64, request *experimentRequest) error {
		return s.tracker.UntagExperiment(id, clip(request.Key, maxKey))
	})
}

// nameRefusal words the one conflict that a name can have.
func nameRefusal(err error) error {
	if errors.As(err, new(store.Conflict)) {
		return &refusal{http.StatusBadRequest, "RESOURCE_ALREADY_EXISTS", err.Error()}
	}
	return err
}

// createExperiment passes over an artifact location, since Podium keeps the artifacts itself.
func (s *service) createExperiment(ctx context.Context, request *experimentRequest) (object, error) {
	if err := tidyPairs(request.Tags, maxTagValue); err != nil {
		return nil, err
	}
	id, err := s.workspace.Create(ctx, request.Name)
	if err != nil {
		return nil, nameRefusal(err)
	}
	return object{"experiment_id": strconv.FormatInt(id, 10)}, s.tracker.TagExperiment(id, request.Tags...)
}

// findExperiment returns the first that suits, preferring one that is not in the trash, or nil.
func (s *service) findExperiment(ctx context.Context, suits func(*store.Experiment) bool) (found *store.Experiment, err error) {
	all, err := s.store.Experiments(ctx)
	for _, e := range all {
		if suits(e) && (found == nil || found.Trashed && !e.Trashed) {
			found = e
		}
	}
	return found, err
}

// defaultExperiment has the id 0 until it is made.
func (s *service) defaultExperiment(ctx context.Context) (*store.Experiment, error) {
	found, err := s.findExperiment(ctx, func(e *store.Experiment) bool { return e.Name == defaultName && !e.Trashed })
	if found == nil {
		found = &store.Experiment{Name: defaultName}
	}
	return found, err
}

// competitionOf reads an experiment's id.
func (s *service) competitionOf(ctx context.Context, id string) (int64, error) {
	if id == defaultID {
		found, err := s.defaultExperiment(ctx)
		return found.ID, err
	}
	competition, err := strconv.ParseInt(id, 10, 64)
	if err != nil || competition < 1 {
		return 0, invalid("%.60q is not an experiment's id, which is a whole number", id)
	}
	return competition, nil
}

// competitionFor is competitionOf for a change, which makes the default experiment if need be.
func (s *service) competitionFor(ctx context.Context, id string) (int64, error) {
	competition, err := s.competitionOf(ctx, id)
	if err != nil || competition != 0 {
		return competition, err
	}
	if competition, err = s.workspace.Create(ctx, defaultName); errors.As(err, new(store.Conflict)) {
		// Another client came first.
		return s.competitionOf(ctx, id)
	}
	return competition, err
}

func (s *service) competitionsOf(ctx context.Context, ids []string) (competitions []int64, err error) {
	competitions = make([]int64, len(ids))
	for i, id := range ids {
		if competitions[i], err = s.competitionOf(ctx, id); err != nil {
			return nil, err
		}
	}
	return competitions, nil
}

func (s *service) getExperiment(ctx context.Context, request *experimentRequest) (object, error) {
	id, err := s.competitionOf(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	if id == 0 {
		return experimentReply(s.defaultExperiment(ctx))
	}
	return experimentReply(s.findExperiment(ctx, func(e *store.Experiment) bool { return e.ID == id }))
}

func (s *service) getExperimentByName(ctx context.Context, request *experimentRequest) (object, error) {
	name := strings.TrimSpace(request.ExperimentName)
	if name == defaultName {
		return experimentReply(s.defaultExperiment(ctx))
	}
	return experimentReply(s.findExperiment(ctx, func(e *store.Experiment) bool { return e.Name == name }))
}

func experimentReply(found *store.Experiment, err error) (object, error) {
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, fmt.Errorf("the experiment %w", store.ErrNotFound)
	}
	return object{"experiment": describeExperiment(found)}, nil
}

var experimentFields = vocabulary{
	entities: []entity{tags},
	numbers:  []string{"experiment_id", "creation_time", "last_update_time"},
	texts:    []string{"name"},
}

func readExperiment(e *store.Experiment, f field) []value {
	switch {
	case f.entity == tags:
		if i := slices.IndexFunc(e.Tags, func(tag store.Pair) bool { return tag.Key == f.key }); i >= 0 {
			return aText(e.Tags[i].Value)
		}
		return nil
	case f.key == "name":
		return aText(e.Name)
	case f.key == "experiment_id":
		return aNumber(e.ID)
	}
	return aNumber(e.CreatedAt.UnixMilli())
}

func (s *service) searchExperiments(ctx context.Context, request *struct {
	Filter  string   `json:"filter"`
	OrderBy []string `json:"order_by"`
	View    view     `json:"view_type"`
	Paging
}) (object, error) {
	q, err := experimentFields.parse(request.Filter, request.OrderBy, "experiment_id DESC")
	if err != nil {
		return nil, err
	}
	all, err := s.store.Experiments(ctx)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(e *store.Experiment) bool { return !request.View.shows(e.Trashed) })
	found, reply, err := page(search(all, q, readExperiment), request.Paging, 1000)
	return withList(reply, "experiments", each(found, describeExperiment)), err
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
