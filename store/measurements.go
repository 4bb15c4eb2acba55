package store

import (
	"context"
	"errors"
	"slices"
)

// QueueMeasurements forgets the measurements that have ended, and queues one for each device that has none under way.
func (s *Store) QueueMeasurements(ctx context.Context, devices []string) error {
	return s.write(ctx, func(tx *transaction) error {
		if err := tx.Where("kind = ? AND state NOT IN ?", MeasureJob, activeStates).Delete(&Job{}).Error; err != nil {
			return err
		}
		active, err := findJobs(tx.Where("kind = ?", MeasureJob))
		for _, device := range devices {
			if !slices.ContainsFunc(active, func(job *Job) bool { return job.Device == device }) {
				job := &Job{Kind: MeasureJob, Device: device}
				active, err = append(active, job), errors.Join(err, tx.enqueue(job))
			}
		}
		return err
	})
}

// Measurements lists the jobs that the last call of QueueMeasurements left.
func (s *Store) Measurements(ctx context.Context) ([]*Job, error) {
	return findJobs(s.read(ctx).Where("run_id IS NULL AND kind = ?", MeasureJob))
}
