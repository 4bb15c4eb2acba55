package mlflow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"podium/store"
)

// OfRun is the part of a request that names a run. Old clients use the second field.
type OfRun struct {
	RunID   string `json:"run_id"`
	RunUUID string `json:"run_uuid"`
}

func (r OfRun) key() store.Key { return store.ParseKey(cmp.Or(r.RunID, r.RunUUID)) }

func (s *service) runRoutes(routes gin.IRoutes) {
	route(routes, "POST runs/create", s.createRun)
	route(routes, "POST runs/update", s.updateRun)
	route(routes, "GET runs/get", func(ctx context.Context, request *OfRun) (object, error) {
		return s.runReply(ctx, request.key(), store.WholeRuns)
	})
	route(routes, "POST runs/search", s.searchRuns)
	route(routes, "GET metrics/get-history", s.history)
	action(routes, "POST runs/delete", func(ctx context.Context, request *OfRun) error {
		r, err := s.store.TrackedRun(ctx, request.key(), store.RunParts{})
		if err != nil || r.Trashed {
			return err
		}
		return s.store.DeleteRun(ctx, r.ID)
	})
	action(routes, "POST runs/restore", func(ctx context.Context, request *OfRun) error {
		r, err := s.store.TrackedRun(ctx, request.key(), store.RunParts{})
		if err != nil || !r.Trashed {
			return err
		}
		return s.workspace.Undelete(ctx, store.TrashedRun, r.ID)
	})
}

func (s *service) runReply(ctx context.Context, key store.Key, parts store.RunParts) (object, error) {
	r, err := s.store.TrackedRun(ctx, key, parts)
	if err != nil {
		return nil, err
	}
	return object{"run": describeRun(r)}, nil
}

func (s *service) createRun(ctx context.Context, request *struct {
	ExperimentID string       `json:"experiment_id"`
	UserID       string       `json:"user_id"`
	Name         string       `json:"run_name"`
	StartTime    integer      `json:"start_time"`
	Tags         []store.Pair `json:"tags"`
}) (object, error) {
	first, err := batch{Tags: request.Tags}.entry()
	if err != nil {
		return nil, err
	}
	name := clip(request.Name, maxName)
	if name != "" && first.Name != "" && name != first.Name {
		return nil, invalid("run_name is %q, but the tag %s is %q", name, nameTag, first.Name)
	}
	first.Name = cmp.Or(name, first.Name)
	start, err := moment("start_time", cmp.Or(request.StartTime, integer(time.Now().UnixMilli())))
	if err != nil {
		return nil, err
	}
	competition, err := s.competitionFor(ctx, cmp.Or(request.ExperimentID, defaultID))
	if err != nil {
		return nil, err
	}
	key, err := s.tracker.StartRun(competition, clip(request.UserID, maxName), start, first)
	if err != nil {
		return nil, s.explainAbsence(ctx, competition, err)
	}
	return s.runReply(ctx, key, store.RunParts{Tags: true})
}

// explainAbsence tells a competition in the trash from one that does not exist.
func (s *service) explainAbsence(ctx context.Context, competition int64, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		if _, absent := s.store.CompetitionOfTrashed(ctx, store.TrashedCompetition, competition); absent == nil {
			return invalid("experiment %d is in the trash; restore it to log to it", competition)
		}
	}
	return err
}

func (s *service) updateRun(ctx context.Context, request *struct {
	OfRun
	Name    string  `json:"run_name"`
	Status  string  `json:"status"`
	EndTime integer `json:"end_time"`
}) (object, error) {
	entry := store.Entry{Name: clip(request.Name, maxName)}
	for state, status := range statuses {
		if status == request.Status {
			entry.State = state
		}
	}
	if entry.State == "" && request.Status != "" {
		return nil, invalid("the status %.60q is not RUNNING, SCHEDULED, FINISHED, FAILED or KILLED", request.Status)
	}
	if request.EndTime != 0 {
		end, err := moment("end_time", request.EndTime)
		if err != nil {
			return nil, err
		}
		entry.EndedAt = &end
	}
	key := request.key()
	if err := s.tracker.Record(key, entry); err != nil {
		return nil, err
	}
	r, err := s.store.TrackedRun(ctx, key, store.RunParts{})
	if err != nil {
		return nil, err
	}
	// A script can then go straight on to blend the run, or read its score.
	if entry.State == store.Finished && r.Unscored {
		err = s.workspace.AwaitScore(ctx, key.ID)
	}
	return object{"run_info": infoOf(r)}, err
}

// searchRuns reads of all runs only what the query needs, and the rest for the page alone.
func (s *service) searchRuns(ctx context.Context, request *struct {
	ExperimentIDs []string `json:"experiment_ids"`
	Filter        string   `json:"filter"`
	OrderBy       []string `json:"order_by"`
	View          view     `json:"run_view_type"`
	Paging
}) (object, error) {
	q, err := runFields.parse(request.Filter, request.OrderBy, "start_time DESC")
	if err != nil {
		return nil, err
	}
	competitions, err := s.competitionsOf(ctx, request.ExperimentIDs)
	if err != nil {
		return nil, err
	}
	all, err := s.store.TrackedRunsIn(ctx, competitions, store.RunParts{
		Params: q.keys(params) != nil, Tags: q.keys(tags) != nil, Lineage: q.keys(datasets) != nil,
		Series: q.keys(metrics) != nil, SeriesKeys: q.keys(metrics),
	})
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(r *store.TrackedRun) bool { return !request.View.shows(r.Trashed) })
	slices.SortFunc(all, func(a, b *store.TrackedRun) int { return cmp.Compare(b.ID, a.ID) })
	found, reply, err := page(search(all, q, readRun), request.Paging, 1000)
	if err != nil {
		return nil, err
	}
	ids, place := make([]int64, len(found)), make(map[int64]int, len(found))
	for i, r := range found {
		ids[i], place[r.ID] = r.ID, i
	}
	whole, err := s.store.TrackedRuns(ctx, ids, store.WholeRuns)
	slices.SortFunc(whole, func(a, b *store.TrackedRun) int { return place[a.ID] - place[b.ID] })
	return withList(reply, "runs", each(whole, describeRun)), err
}

func (s *service) history(ctx context.Context, request *struct {
	OfRun
	Key string `json:"metric_key"`
	Paging
}) (object, error) {
	offset, size, err := request.bounds(maxResults)
	if err = cmp.Or(err, checkKey(request.Key)); err != nil {
		return nil, err
	}
	r, err := s.store.TrackedRun(ctx, request.key(), store.RunParts{})
	if err != nil {
		return nil, err
	}
	points, err := s.store.History(ctx, r.ID, request.Key, offset, size+1)
	for _, own := range seriesOf(r) {
		if own.Key == request.Key {
			points = []store.Point{own.Point}
		}
	}
	reply := object{}
	if len(points) > size {
		points, reply["next_page_token"] = points[:size], strconv.Itoa(offset+size)
	}
	return withList(reply, "metrics", each(points, func(point store.Point) metric { return metricOf(request.Key, point) })), err
}
