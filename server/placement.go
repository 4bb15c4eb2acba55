package server

import (
	"context"
	"errors"
	"strings"

	"podium/kernels/devices"
	"podium/store"
	"podium/trainer/lab"
	"podium/trainer/params"
)

// A long queue is judged by this many of its runs.
const mostRunsWeighed = 40

// isAutomatic reports whether a request leaves its device to Podium.
func isAutomatic(names []string) bool {
	return len(names) == 0 || len(names) == 1 && devices.IsAuto(strings.TrimSpace(names[0]))
}

// placeRuns gives each new run the device that will finish it first, behind the queue and the runs before it.
// Where there was a choice, a notice says why.
func (s *server) placeRuns(ctx context.Context, runs ...*store.Run) error {
	pools := s.workers.Pools()
	if len(pools) < 2 {
		return nil
	}
	jobs, err := s.store.UnfinishedJobs(ctx)
	offers := make([]lab.Offer, len(pools))
	for i := 0; i < len(pools) && err == nil; i++ {
		offers[i] = lab.Offer{Device: pools[i], Workers: s.workers.Count(pools[i].ID)}
		err = s.addBacklog(ctx, &offers[i], jobs)
	}
	for i := 0; i < len(runs) && err == nil; i++ {
		var work lab.Work
		if work, err = workOf(runs[i], runs[i].FoldScheme.Count); err == nil {
			best, reason := lab.Choose(offers, work)
			offers[best].Queue(work)
			runs[i].Device, runs[i].Report.Notices = offers[best].Device, append(runs[i].Report.Notices, reason)
		}
	}
	return err
}

// addBacklog makes an offer wait for the fits that its kind of device has been given.
func (s *server) addBacklog(ctx context.Context, offer *lab.Offer, jobs []*store.Job) error {
	fits, all := map[int64]int{}, 0
	for _, job := range jobs {
		if job.Kind.Trains() && !job.Held && strings.HasPrefix(job.Device, offer.Device.Kind) {
			if all++; fits[job.RunID] > 0 || len(fits) < mostRunsWeighed {
				fits[job.RunID]++
			}
		}
	}
	weighed := 0
	for id, count := range fits {
		run, err := s.store.Run(ctx, id)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return err
		}
		work, err := workOf(run, count)
		if err != nil {
			return err
		}
		offer.Queue(work)
		weighed += count
	}
	offer.Waiting *= float64(all) / float64(max(weighed, 1))
	return nil
}

func workOf(run *store.Run, folds int) (lab.Work, error) {
	p, err := params.Parse(run.Params)
	rows := max(run.FoldScheme.ValidatedRows, 1)
	return lab.Training(lab.Boosting{
		Rows: rows, Columns: run.Data.Cells / rows, Classes: len(run.Data.Classes),
		Fits: folds * len(run.Data.Targets), Params: p, StopsEarly: true,
	}), err
}
