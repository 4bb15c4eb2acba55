package mlflow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"podium/store"
)

// What Podium knows of a run comes with its tags and metrics.
const (
	nameTag      = "mlflow.runName"
	scoreMetric  = "podium.score"
	spreadMetric = "podium.spread"
)

var statuses = map[store.State]string{
	store.Queued: "SCHEDULED", store.Running: "RUNNING", store.Finished: "FINISHED", store.Failed: "FAILED", store.Cancelled: "KILLED",
}

type runInfo struct {
	ID           string `json:"run_id"`
	UUID         string `json:"run_uuid"`
	Name         string `json:"run_name"`
	ExperimentID string `json:"experiment_id"`
	UserID       string `json:"user_id"`
	Status       string `json:"status"`
	StartTime    int64  `json:"start_time"`
	EndTime      int64  `json:"end_time,omitempty"`
	ArtifactURI  string `json:"artifact_uri"`
	Stage        string `json:"lifecycle_stage"`
}

type run struct {
	Info runInfo `json:"info"`
	Data struct {
		Metrics []metric     `json:"metrics,omitempty"`
		Params  []store.Pair `json:"params,omitempty"`
		Tags    []store.Pair `json:"tags,omitempty"`
	} `json:"data"`
	Inputs struct {
		Datasets []store.DatasetUse `json:"dataset_inputs,omitempty"`
		Models   []store.ModelLink  `json:"model_inputs,omitempty"`
	} `json:"inputs"`
	Outputs struct {
		Models []store.ModelLink `json:"model_outputs,omitempty"`
	} `json:"outputs"`
}

func nameOf(r *store.TrackedRun) string {
	if r.Name != "" {
		return r.Name
	}
	return fmt.Sprintf("run-%d", r.ID)
}

func artifactURI(r *store.TrackedRun) string {
	return artifactScheme + rootOf(r.CompetitionID, store.Folder{Key: r.Key})
}

func infoOf(r *store.TrackedRun) runInfo {
	id := r.String()
	info := runInfo{
		ID: id, UUID: id, Name: nameOf(r), ExperimentID: strconv.FormatInt(r.CompetitionID, 10), UserID: r.Author,
		Status: statuses[r.State], StartTime: r.StartedAt.UnixMilli(), ArtifactURI: artifactURI(r), Stage: stageOf(r.Trashed),
	}
	if r.EndedAt != nil {
		info.EndTime = r.EndedAt.UnixMilli()
	}
	return info
}

func describeRun(r *store.TrackedRun) (described run) {
	described.Info = infoOf(r)
	described.Data.Metrics = each(seriesOf(r), func(series store.Series) metric { return metricOf(series.Key, series.Point) })
	described.Data.Params, described.Data.Tags = pairsIn(r.Params), tagsOf(r)
	described.Inputs.Datasets, described.Inputs.Models, described.Outputs.Models = r.Lineage.Datasets, r.Lineage.Used, r.Lineage.Made
	return described
}

// pairsIn reads a JSON object. A value that is not a string stands as its JSON.
func pairsIn(object string) (pairs []store.Pair) {
	for key, value := range gjson.Parse(object).ForEach {
		pairs = append(pairs, store.Pair{Key: key.Str, Value: textOf(value)})
	}
	return pairs
}

func textOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// tagsOf returns a run's tags, and Podium's own under the keys that the client has not used.
func tagsOf(r *store.TrackedRun) []store.Pair {
	tags := pairsIn(r.Tags)
	for _, own := range [...]store.Pair{
		{Key: nameTag, Value: nameOf(r)},
		{Key: "podium.id", Value: strconv.FormatInt(r.ID, 10)},
		{Key: "podium.kind", Value: r.Kind},
		{Key: "podium.metric", Value: r.Metric},
		{Key: "podium.fingerprint", Value: r.Fingerprint},
		{Key: store.FoldSchemeTag, Value: r.FoldScheme},
	} {
		if own.Value != "" && !slices.ContainsFunc(tags, func(tag store.Pair) bool { return tag.Key == own.Key }) {
			tags = append(tags, own)
		}
	}
	return tags
}

// seriesOf returns a run's series, and its score and spread in place of any that the client logged under their keys.
func seriesOf(r *store.TrackedRun) []store.Series {
	if r.Score == nil {
		return r.Series
	}
	all := slices.DeleteFunc(slices.Clone(r.Series), func(series store.Series) bool { return isOwnMetric(series.Key) })
	add := func(key string, value float64) {
		point := store.Point{Time: cmp.Or(r.EndedAt, &r.StartedAt).UnixMilli(), Bits: store.BitsOf(value)}
		all = append(all, store.Series{Key: key, Point: point})
	}
	if add(scoreMetric, *r.Score); r.Spread != nil {
		add(spreadMetric, *r.Spread)
	}
	return all
}

func isOwnMetric(key string) bool { return key == scoreMetric || key == spreadMetric }

var runFields = vocabulary{
	entities: []entity{metrics, params, tags, datasets},
	numbers:  []string{"start_time", "end_time"},
	texts:    []string{"run_id", "run_name", "status", "user_id", "artifact_uri"},
	aliases:  map[string]string{"created": "start_time", "run name": "run_name"},
}

func readRun(r *store.TrackedRun, f field) []value {
	switch f.entity {
	case metrics:
		for _, series := range seriesOf(r) {
			if series.Key == f.key {
				return aNumber(series.Bits.Float())
			}
		}
	case params:
		param := gjson.Get(r.Params, gjson.Escape(f.key))
		return textIf(textOf(param), param.Exists())
	case tags:
		for _, tag := range tagsOf(r) {
			if tag.Key == f.key {
				return aText(tag.Value)
			}
		}
	case datasets:
		return each(r.Lineage.Datasets, func(use store.DatasetUse) value {
			return value{text: map[string]string{"name": use.Dataset.Name, "digest": use.Dataset.Digest, "context": use.Context()}[f.key]}
		})
	case attributes:
		return readAttribute(r, f.key)
	}
	return nil
}

func readAttribute(r *store.TrackedRun, key string) []value {
	switch key {
	case "run_id":
		return aText(r.String())
	case "run_name":
		return aText(nameOf(r))
	case "status":
		return aText(statuses[r.State])
	case "user_id":
		return aText(r.Author)
	case "artifact_uri":
		return aText(artifactURI(r))
	case "start_time":
		return aNumber(r.StartedAt.UnixMilli())
	}
	if r.EndedAt == nil {
		return nil
	}
	return aNumber(r.EndedAt.UnixMilli())
}
