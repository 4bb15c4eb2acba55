package store

import (
	"context"
	"errors"
	"fmt"
)

// MaxDeaths is how many workers a job may take down before it fails.
const MaxDeaths = 4

// UnfinishedJobs lists the jobs that are queued or running.
func (s *Store) UnfinishedJobs(ctx context.Context) ([]*Job, error) {
	return findJobs(s.read(ctx).Where("state IN ?", activeStates))
}

// TakenJobs lists the unfinished jobs whose tickets have left the queue. A worker must answer for each.
func (s *Store) TakenJobs(ctx context.Context) ([]*Job, error) {
	return findJobs(s.read(ctx).Where("state IN ?", activeStates).
		Where("NOT EXISTS (SELECT 1 FROM river_job WHERE river_job.id = jobs.river_id AND river_job.state = 'available')"))
}

// Requeue takes a job from its worker and queues another attempt. If the worker died and had begun the job,
// that counts towards MaxDeaths.
func (s *Store) Requeue(ctx context.Context, ticket Ticket, cause string, died bool) error {
	return s.changeJob(ctx, ticket, func(tx *transaction, job *Job) error {
		if job.State == Running {
			if died {
				job.Deaths++
			}
			if job.Deaths == MaxDeaths {
				return tx.fail(job, fmt.Sprintf("the job took its worker down %d times; the last time, %s", MaxDeaths, cause))
			}
			if err := tx.log(job.RunID, fmt.Sprintf("%s starts again: %s.", job.Title(), cause)); err != nil {
				return err
			}
		}
		return errors.Join(tx.dequeue(job.ID), tx.enqueue(job))
	})
}
