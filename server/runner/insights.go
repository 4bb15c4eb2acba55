package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"podium/server/api"
	"podium/trainer/blend"
	"podium/trainer/features"
	"podium/trainer/insight"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// An inquiry is a task of package insight in a worker's hands.
type inquiry struct {
	*job
	api.Inquiry
	work insight.Work
}

// inquiring times some work on the worker's device. Someone is waiting at a page, so it does not queue behind fits.
func inquiring[Found any](work func(*inquiry, context.Context) (*Found, error)) taskWork {
	return taking(func(j *job, ctx context.Context, request api.Inquiry) (api.Insight[Found], error) {
		start, q := time.Now(), &inquiry{job: j, Inquiry: request}
		q.work.Device = j.lanes.device
		found, err := work(q, ctx)
		return api.Insight[Found]{Timing: q.work.Finish(j.lanes.info, time.Since(start)), Found: found}, err
	})
}

// doneReading counts the time since a start as reading.
func (q *inquiry) doneReading(start time.Time) { q.work.Seconds.Read += time.Since(start).Seconds() }

// subject returns the rows of train that all entrants validated, with each entrant's losses on them.
func (q *inquiry) subject(ctx context.Context, withTest bool) (in inputs, subject insight.Subject, losses []insight.Losses, err error) {
	defer q.doneReading(time.Now())
	// Extra rows are never scored, and are no part of train.
	q.Data.Extra = ""
	if in, err = q.load(ctx, withTest); err != nil {
		return in, subject, nil, err
	}
	train := in.dataset.Table
	subject = insight.Subject{Table: train, Columns: q.featuresOf(train), Rows: features.Sequence(train.Rows), ID: q.Data.ID}
	for _, name := range q.Columns {
		if !slices.Contains(subject.Columns, name) {
			return in, subject, nil, fmt.Errorf("%q is not one of the features", name)
		}
	}
	if len(q.Columns) > 0 {
		subject.Columns = q.Columns
	}
	if len(q.Entrants) == 0 {
		return in, subject, nil, nil
	}
	var places map[string][]int32
	if subject.Rows, places, err = q.sharedRows(ctx, q.Entrants, train.Rows); err != nil {
		return in, subject, nil, err
	}
	truth := in.dataset.Truth(subject.Rows)
	for _, entrant := range q.Entrants {
		predictions, err := q.fetchPredictions(ctx, entrant.OutOfFold)
		if err != nil {
			return in, subject, nil, err
		}
		predictions.Values = metric.Pick(predictions.Values, predictions.Width, places[entrant.Folds])
		losses = append(losses, insight.LossesOf(in.dataset.Metric, in.dataset.Task, truth, predictions, entrant.Thresholds, 0))
	}
	q.advance(0.3)
	return in, subject, losses, nil
}

// featuresOf names the columns of train that a run may learn from.
func (j *job) featuresOf(train *table.Table) []string {
	notFeatures := slices.Concat([]string{j.Data.ID}, j.Data.Targets, j.Data.LeftOut)
	return slices.DeleteFunc(train.Names(), func(name string) bool { return slices.Contains(notFeatures, name) })
}

// sharedRows returns the rows of train that all entrants validated and, for each of their fold schemes,
// the places of those rows among its out-of-fold predictions.
func (j *job) sharedRows(ctx context.Context, entrants []api.Entrant, trainRows int) (shared []int32, places map[string][]int32, _ error) {
	validated := map[string][]int32{}
	for _, entrant := range entrants {
		if validated[entrant.Folds] != nil {
			continue
		}
		splits, err := j.splits(ctx, entrant.Folds, trainRows)
		if err != nil {
			return nil, nil, err
		}
		rows, _ := blend.Validated(splits)
		if validated[entrant.Folds] = rows; shared == nil {
			shared = slices.Clone(rows)
		}
		shared = slices.DeleteFunc(shared, func(row int32) bool {
			_, found := slices.BinarySearch(rows, row)
			return !found
		})
	}
	if len(shared) == 0 {
		return nil, nil, errors.New("no row of train is validated by the fold schemes of all these runs")
	}
	places = map[string][]int32{}
	for scheme, rows := range validated {
		for _, row := range shared {
			place, _ := slices.BinarySearch(rows, row)
			places[scheme] = append(places[scheme], int32(place))
		}
	}
	return shared, places, nil
}

func (q *inquiry) failures(ctx context.Context) (*insight.Failures, error) {
	_, subject, losses, err := q.subject(ctx, false)
	if err != nil {
		return nil, err
	}
	return q.work.Failures(ctx, subject, losses[0])
}

func (q *inquiry) contrast(ctx context.Context) (*insight.Contrast, error) {
	_, subject, losses, err := q.subject(ctx, false)
	if err != nil {
		return nil, err
	}
	return q.work.Contrast(ctx, subject, losses[0], losses[1])
}

func (q *inquiry) errorsByCluster(ctx context.Context) (*insight.ClusterErrors, error) {
	_, subject, losses, err := q.subject(ctx, false)
	if err != nil {
		return nil, err
	}
	return q.work.ErrorsByCluster(ctx, subject, losses[0], q.Clusters)
}

func (q *inquiry) mapRows(ctx context.Context) (*insight.RowMap, error) {
	in, subject, losses, err := q.subject(ctx, true)
	if err != nil {
		return nil, err
	}
	survey := insight.RowSurvey{Train: subject, Test: in.test, Targets: q.Data.Targets, Rows: q.Rows, Clusters: q.Clusters}
	if losses != nil {
		survey.Losses = losses[0]
	}
	return q.work.MapRows(ctx, survey)
}

func (q *inquiry) duplicates(ctx context.Context) (*insight.Duplicates, error) {
	in, subject, _, err := q.subject(ctx, true)
	if err != nil {
		return nil, err
	}
	return q.work.Duplicates(ctx, subject, in.test, q.Data.Targets, q.All)
}
