package mlflow

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"podium/store"
)

// MLflow's limits on one call. Its client divides a longer list by itself.
const (
	maxBatch      = 1000
	maxBatchPairs = 100
)

// modelHistoryTag lists the models that a client of MLflow 2 has logged.
const modelHistoryTag = "mlflow.log-model.history"

type batch struct {
	OfRun
	Metrics []metric     `json:"metrics"`
	Params  []store.Pair `json:"params"`
	Tags    []store.Pair `json:"tags"`
}

type pairRequest struct {
	OfRun
	store.Pair
}

func (s *service) loggingRoutes(routes gin.IRoutes) {
	action(routes, "POST runs/log-batch", s.logBatch)
	action(routes, "POST runs/log-metric", func(ctx context.Context, request *struct {
		RunUUID string `json:"run_uuid"`
		metric
	}) error {
		return s.logBatch(ctx, &batch{OfRun: OfRun{request.RunID, request.RunUUID}, Metrics: []metric{request.metric}})
	})
	action(routes, "POST runs/log-parameter", func(ctx context.Context, request *pairRequest) error {
		return s.logBatch(ctx, &batch{OfRun: request.OfRun, Params: []store.Pair{request.Pair}})
	})
	action(routes, "POST runs/set-tag", func(ctx context.Context, request *pairRequest) error {
		return s.logBatch(ctx, &batch{OfRun: request.OfRun, Tags: []store.Pair{request.Pair}})
	})
	action(routes, "POST runs/delete-tag", func(_ context.Context, request *pairRequest) error {
		if err := checkKey(request.Key); err != nil {
			return err
		}
		return s.tracker.Record(request.key(), store.Entry{DropTag: request.Key})
	})
	action(routes, "POST runs/log-inputs", func(_ context.Context, request *lineageRequest) error {
		return s.tracker.Record(request.key(), store.Entry{Lineage: store.Lineage{Datasets: request.Datasets, Used: request.links()}})
	})
	action(routes, "POST runs/outputs", func(_ context.Context, request *lineageRequest) error {
		return s.tracker.Record(request.key(), store.Entry{Lineage: store.Lineage{Made: request.links()}})
	})
	action(routes, "POST runs/log-model", s.noteModel)
}

func (s *service) logBatch(_ context.Context, request *batch) error {
	if max(len(request.Params), len(request.Tags)) > maxBatchPairs || len(request.Metrics)+len(request.Params)+len(request.Tags) > maxBatch {
		return invalid("a batch can have %d items, of which at most %d parameters and %d tags", maxBatch, maxBatchPairs, maxBatchPairs)
	}
	entry, err := request.entry()
	if err != nil {
		return err
	}
	return s.tracker.Record(request.key(), entry)
}

// entry checks a batch. The tag that holds a run's name becomes the name itself.
func (b batch) entry() (entry store.Entry, err error) {
	if err := cmp.Or(tidyPairs(b.Params, maxParamValue), tidyPairs(b.Tags, maxTagValue)); err != nil {
		return entry, err
	}
	entry.Params, entry.Tags = b.Params, slices.DeleteFunc(b.Tags, func(tag store.Pair) bool {
		if tag.Key == nameTag {
			entry.Name = clip(tag.Value, maxName)
		}
		return tag.Key == nameTag
	})
	entry.Points = make([]store.LoggedPoint, len(b.Metrics))
	for i, m := range b.Metrics {
		if err := checkKey(m.Key); err != nil {
			return entry, err
		}
		if m.Value == nil || m.Timestamp < 0 {
			return entry, invalid("the metric %q needs a value, and a timestamp that is not negative", m.Key)
		}
		entry.Points[i] = store.LoggedPoint{
			Key: m.Key, Point: store.Point{Time: int64(m.Timestamp), Step: int64(m.Step), Bits: store.BitsOf(float64(*m.Value))},
			Model: modelKey(m.ModelID), DatasetName: clip(m.DatasetName, maxKey), DatasetDigest: clip(m.DatasetDigest, maxKey),
		}
	}
	return entry, nil
}

type modelLink struct {
	ModelID string  `json:"model_id"`
	Step    integer `json:"step"`
}

type lineageRequest struct {
	OfRun
	Datasets []store.DatasetUse `json:"datasets"`
	Models   []modelLink        `json:"models"`
}

func (r *lineageRequest) links() []store.ModelLink {
	return each(r.Models, func(link modelLink) store.ModelLink {
		return store.ModelLink{ModelID: clip(link.ModelID, maxKey), Step: int64(link.Step)}
	})
}

func (s *service) noteModel(ctx context.Context, request *struct {
	OfRun
	Model string `json:"model_json"`
}) error {
	r, err := s.store.TrackedRun(ctx, request.key(), store.RunParts{Tags: true})
	if err != nil {
		return err
	}
	var models []json.RawMessage
	for _, model := range gjson.Parse(gjson.Get(r.Tags, gjson.Escape(modelHistoryTag)).Str).Array() {
		models = append(models, json.RawMessage(model.Raw))
	}
	history, err := json.Marshal(append(models, json.RawMessage(request.Model)))
	if err != nil {
		return invalid("model_json is not JSON")
	}
	return s.tracker.Record(r.Key, store.Entry{Tags: []store.Pair{{Key: modelHistoryTag, Value: string(history)}}})
}
