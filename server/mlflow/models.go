package mlflow

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"podium/store"
)

const modelPrefix, statusPrefix = "m-", "LOGGED_MODEL_"

func modelKey(id string) store.Key { return store.ParseKey(strings.TrimPrefix(id, modelPrefix)) }

func modelID(key store.Key) string { return modelPrefix + key.String() }

type model struct {
	Info modelInfo `json:"info"`
	Data struct {
		Params  []store.Pair `json:"params,omitempty"`
		Metrics []metric     `json:"metrics,omitempty"`
	} `json:"data"`
}

type modelInfo struct {
	ID           string       `json:"model_id"`
	ExperimentID string       `json:"experiment_id"`
	Name         string       `json:"name"`
	Created      int64        `json:"creation_timestamp_ms"`
	Updated      int64        `json:"last_updated_timestamp_ms"`
	ArtifactURI  string       `json:"artifact_uri"`
	Status       string       `json:"status"`
	Type         string       `json:"model_type,omitempty"`
	SourceRunID  string       `json:"source_run_id,omitempty"`
	Tags         []store.Pair `json:"tags,omitempty"`
}

func describeModel(m *store.LoggedModel) (described model) {
	id := modelID(m.Key())
	described.Info = modelInfo{
		ID: id, ExperimentID: strconv.FormatInt(m.CompetitionID, 10), Name: m.Name, Created: m.CreatedAt.UnixMilli(), Updated: m.UpdatedAt.UnixMilli(),
		ArtifactURI: artifactScheme + rootOf(m.CompetitionID, store.Folder{Key: m.Key(), OfModel: true}),
		Status:      statusPrefix + m.Status, Type: m.Type, SourceRunID: m.SourceRun, Tags: pairsOf(m.Tags),
	}
	described.Data.Params = pairsOf(m.Params)
	described.Data.Metrics = each(m.Points, func(point store.ModelPoint) metric {
		measured := metricOf(point.Key, point.Point)
		measured.ModelID, measured.RunID, measured.DatasetName, measured.DatasetDigest = id, point.Run, point.DatasetName, point.DatasetDigest
		return measured
	})
	return described
}

// A modelRequest has the fields of all calls about one model.
type modelRequest struct {
	ID           string       `json:"model_id"`
	ExperimentID string       `json:"experiment_id"`
	Name         string       `json:"name"`
	Type         string       `json:"model_type"`
	SourceRunID  string       `json:"source_run_id"`
	Status       string       `json:"status"`
	Params       []store.Pair `json:"params"`
	Tags         []store.Pair `json:"tags"`
	TagKey       string       `json:"tag_key"`
	AllowDeleted string       `json:"allow_deleted"`
}

func (r *modelRequest) entry() (store.ModelEntry, error) {
	entry := store.ModelEntry{Status: strings.TrimPrefix(r.Status, statusPrefix), Params: r.Params, Tags: r.Tags, DropTag: r.TagKey}
	if !slices.Contains([]string{"", "PENDING", "READY", "UPLOAD_FAILED"}, entry.Status) {
		return entry, invalid("the status %.60q is not %s and then PENDING, READY or UPLOAD_FAILED", r.Status, statusPrefix)
	}
	return entry, cmp.Or(tidyPairs(r.Params, maxParamValue), tidyPairs(r.Tags, maxTagValue))
}

func (s *service) modelRoutes(routes gin.IRoutes) {
	route(routes, "POST logged-models", s.createModel)
	route(routes, "POST logged-models/search", s.searchModels)
	route(routes, "GET logged-models/:model_id", func(ctx context.Context, request *modelRequest) (object, error) {
		return s.modelReply(ctx, modelKey(request.ID), request.AllowDeleted == "true")
	})
	action(routes, "DELETE logged-models/:model_id", func(ctx context.Context, request *modelRequest) error {
		return s.store.DeleteModel(ctx, modelKey(request.ID))
	})
	route(routes, "PATCH logged-models/:model_id", s.changeModel)
	route(routes, "PATCH logged-models/:model_id/tags", s.changeModel)
	route(routes, "POST logged-models/:model_id/params", s.changeModel)
	route(routes, "DELETE logged-models/:model_id/tags/*tag_key", s.changeModel)
}

func (s *service) modelReply(ctx context.Context, key store.Key, orTrashed bool) (object, error) {
	m, err := s.store.LoggedModel(ctx, key, orTrashed)
	if err != nil {
		return nil, err
	}
	return object{"model": describeModel(m)}, nil
}

func (s *service) createModel(ctx context.Context, request *modelRequest) (object, error) {
	first, err := request.entry()
	if err != nil {
		return nil, err
	}
	m := &store.LoggedModel{Name: cmp.Or(clip(request.Name, maxName), "model"), Type: clip(request.Type, maxName), Status: "PENDING", SourceRun: request.SourceRunID}
	if m.CompetitionID, err = s.competitionFor(ctx, cmp.Or(request.ExperimentID, defaultID)); err != nil {
		return nil, err
	}
	if err := s.tracker.CreateModel(m, first); err != nil {
		return nil, s.explainAbsence(ctx, m.CompetitionID, err)
	}
	return object{"model": describeModel(m)}, nil
}

func (s *service) changeModel(ctx context.Context, request *modelRequest) (object, error) {
	entry, err := request.entry()
	if err != nil {
		return nil, err
	}
	if err := s.tracker.ChangeModel(modelKey(request.ID), entry); err != nil {
		return nil, err
	}
	return s.modelReply(ctx, modelKey(request.ID), false)
}

var modelFields = vocabulary{
	entities: []entity{metrics, params, tags},
	numbers:  []string{"creation_time", "last_updated_time"},
	texts:    []string{"model_id", "name", "model_type", "status", "source_run_id"},
	aliases: map[string]string{
		"creation_timestamp": "creation_time", "creation_timestamp_ms": "creation_time",
		"last_updated_timestamp": "last_updated_time", "last_updated_timestamp_ms": "last_updated_time",
	},
}

// A Dataset limits a search of models to the metrics that were measured on it. Empty fields allow any.
type Dataset struct {
	Name   string `json:"dataset_name"`
	Digest string `json:"dataset_digest"`
}

func measuredOn(point store.ModelPoint, datasets []Dataset) bool {
	return slices.ContainsFunc(datasets, func(d Dataset) bool {
		return cmp.Or(d.Name, point.DatasetName) == point.DatasetName && cmp.Or(d.Digest, point.DatasetDigest) == point.DatasetDigest
	})
}

// readModel gives a metric's values on some data sets, or on any for none, the latest first.
func readModel(m *store.LoggedModel, f field, on ...Dataset) (values []value) {
	switch f.entity {
	case params:
		text, found := m.Params[f.key]
		return textIf(text, found)
	case tags:
		text, found := m.Tags[f.key]
		return textIf(text, found)
	case metrics:
		for _, point := range slices.Backward(m.Points) {
			if point.Key == f.key && (len(on) == 0 || measuredOn(point, on)) {
				values = append(values, value{number: point.Bits.Float()})
			}
		}
		return values
	}
	if f.numeric {
		return aNumber(map[string]int64{"creation_time": m.CreatedAt.UnixMilli(), "last_updated_time": m.UpdatedAt.UnixMilli()}[f.key])
	}
	return aText(map[string]string{"model_id": modelID(m.Key()), "name": m.Name, "model_type": m.Type, "status": m.Status, "source_run_id": m.SourceRun}[f.key])
}

type modelSearch struct {
	ExperimentIDs []string  `json:"experiment_ids"`
	Filter        string    `json:"filter"`
	Datasets      []Dataset `json:"datasets"`
	OrderBy       []struct {
		Field     string `json:"field_name"`
		Ascending *bool  `json:"ascending"`
		Dataset
	} `json:"order_by"`
	Paging
}

func (r *modelSearch) query() (q query, err error) {
	if q.filter, err = modelFields.parseFilter(r.Filter); err != nil {
		return q, err
	}
	for _, by := range r.OrderBy {
		key := ordering{field{entity: attributes, key: by.Field}, by.Ascending != nil && !*by.Ascending}
		if name, isMetric := strings.CutPrefix(by.Field, "metrics."); isMetric {
			key.field = field{entity: metrics, key: name}
		}
		if key.field, err = modelFields.resolve(key.field); err != nil {
			return q, err
		}
		q.order = append(q.order, key)
	}
	return q, nil
}

func (s *service) searchModels(ctx context.Context, request *modelSearch) (object, error) {
	q, err := request.query()
	if err != nil {
		return nil, err
	}
	competitions, err := s.competitionsOf(ctx, request.ExperimentIDs)
	if err != nil {
		return nil, err
	}
	all, err := s.store.LoggedModels(ctx, competitions)
	if err == nil && (q.keys(metrics) != nil || request.Datasets != nil) {
		err = s.store.AddModelPoints(ctx, all...)
	}
	if err != nil {
		return nil, err
	}
	if len(request.Datasets) > 0 {
		all = slices.DeleteFunc(all, func(m *store.LoggedModel) bool {
			return !slices.ContainsFunc(m.Points, func(point store.ModelPoint) bool { return measuredOn(point, request.Datasets) })
		})
	}
	all = passing(all, q.filter, func(m *store.LoggedModel, f field) []value { return readModel(m, f, request.Datasets...) })
	all = sorted(all, q.order, func(m *store.LoggedModel, key int) []value {
		return readModel(m, q.order[key].field, request.OrderBy[key].Dataset)
	})
	found, reply, err := page(all, request.Paging, 50)
	if err == nil {
		err = s.store.AddModelPoints(ctx, found...)
	}
	return withList(reply, "models", each(found, describeModel)), err
}
