package store

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"
)

// A Blame is how far a job is to blame for losing its worker.
type Blame int

// A worker that was stopped is no job's fault. One that crashed or ran out of memory very likely is,
// and one that was killed or fell silent may be.
const (
	Blameless Blame = iota
	Suspect
	Guilty
)

// A job fails once it has lost so many workers without getting further, and is guilty of the last or only suspect.
const (
	MaxDeaths        = 4
	maxSuspectDeaths = 20
)

// A Checkpoint is the state from which an interrupted fit goes on.
type Checkpoint struct {
	Hash string
	// Version is the Podium that wrote it. No other can read it.
	Version string
	Trees   int
}

// UnfinishedJobs lists the jobs that are queued or running.
func (s *Store) UnfinishedJobs(ctx context.Context) ([]*Job, error) {
	return findJobs(s.read(ctx).Omit("curve").Where("state IN ?", activeStates))
}

// TakenJobs lists the unfinished jobs whose tickets have left the queue. A worker must answer for each.
func (s *Store) TakenJobs(ctx context.Context) ([]*Job, error) {
	return findJobs(s.read(ctx).Omit("curve").Where("state IN ? AND NOT held", activeStates).
		Where("NOT EXISTS (SELECT 1 FROM river_job WHERE river_job.id = jobs.river_id AND river_job.state = 'available')"))
}

// AwaitedDevices lists the devices that unfinished jobs ask for.
func (s *Store) AwaitedDevices(ctx context.Context) (devices []string, err error) {
	err = s.read(ctx).Model(&Job{}).Where("state IN ?", activeStates).Distinct().Pluck("device", &devices).Error
	return devices, err
}

// SaveCheckpoint replaces a job's checkpoint. A job that has got further is forgiven its workers' deaths but one,
// which keeps it alone on its device.
func (s *Store) SaveCheckpoint(ctx context.Context, ticket Ticket, checkpoint Checkpoint) error {
	return s.changeJob(ctx, ticket, func(tx *transaction, job *Job) error {
		if checkpoint.Trees > job.Checkpoint.Trees {
			job.Deaths = min(job.Deaths, 1)
		}
		tx.setCheckpoint(job, checkpoint)
		return tx.Save(job).Error
	})
}

func (tx *transaction) setCheckpoint(job *Job, checkpoint Checkpoint) {
	tx.released = append(tx.released, job.Checkpoint.Hash)
	job.Checkpoint = checkpoint
}

// Requeue takes a job from its worker and queues another attempt. The blame counts only if the job had begun.
func (s *Store) Requeue(ctx context.Context, ticket Ticket, cause string, blame Blame) error {
	return s.changeJob(ctx, ticket, func(tx *transaction, job *Job) error {
		if job.State == Running {
			if blame != Blameless {
				job.Deaths++
			}
			if blame == Guilty && job.Deaths >= MaxDeaths || job.Deaths >= maxSuspectDeaths {
				return tx.fail(job, fmt.Sprintf("the job took its worker down %d times; the last time, %s", job.Deaths, cause))
			}
			if err := tx.log(job.RunID, fmt.Sprintf("%s starts again: %s.", job.Title(), storable(cause))); err != nil {
				return err
			}
		}
		job.interrupted = true
		return tx.reissue(job)
	})
}

// Strand deals with a device that has no worker. Its runs go back to being queued, and keep what they have done.
// Its other jobs fail, since someone is looking at a page that waits for them.
func (s *Store) Strand(ctx context.Context, device string) error {
	stranded := func(db *gorm.DB) ([]*Job, error) {
		return findJobs(db.Where("device = ? AND state IN ?", device, activeStates).
			Where("run_id IS NULL OR run_id IN (SELECT id FROM runs WHERE state = ?)", Running))
	}
	if jobs, err := stranded(s.read(ctx)); err != nil || len(jobs) == 0 {
		return err
	}
	return s.write(ctx, func(tx *transaction) error {
		jobs, err := stranded(tx.DB)
		for _, job := range jobs {
			if job.RunID == 0 {
				err = errors.Join(err, tx.fail(job, device+" has no worker"))
			} else {
				err = errors.Join(err, tx.park(job.RunID, fmt.Sprintf("Waiting, since %s has no worker.", device)))
			}
		}
		return err
	})
}

// park makes a running run a queued one again, and says why, unless one of its jobs is still running.
func (tx *transaction) park(run int64, line string) error {
	parked := tx.Model(&Run{}).Where("id = ? AND state = ?", run, Running).
		Where("NOT EXISTS (SELECT 1 FROM jobs WHERE run_id = ? AND state = ?)", run, Running).Update("state", Queued)
	if parked.Error != nil || parked.RowsAffected == 0 {
		return parked.Error
	}
	return tx.log(run, line)
}
