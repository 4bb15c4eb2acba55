package store

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"podium/kernels"
)

// A Priority says which of the runs that wait for a device go first.
type Priority string

// The priorities.
const (
	HighPriority   Priority = "high"
	NormalPriority Priority = "normal"
	LowPriority    Priority = "low"
)

// A Schedule is a run's standing in the queue.
type Schedule struct {
	RunID    int64 `gorm:"primaryKey"`
	Priority Priority
	Paused   bool
}

// changeSchedule runs a change to an unfinished run's schedule, saves that, and then goes through the run's unfinished jobs.
func (s *Store) changeSchedule(ctx context.Context, id int64, change func(*Schedule), apply func(*transaction, Schedule, []*Job) error) error {
	return s.write(ctx, func(tx *transaction) error {
		run, err := find[Run](tx.Select("id", "kind", "state"), "run", id)
		if err != nil {
			return err
		}
		if !run.State.Active() || run.Kind == LoggedRun {
			return Conflict(fmt.Sprintf("run %d is not in the queue", id))
		}
		schedule := Schedule{RunID: id, Priority: NormalPriority}
		if err := tx.Limit(1).Find(&schedule).Error; err != nil {
			return err
		}
		change(&schedule)
		jobs, err := findJobs(tx.Where("run_id = ? AND state IN ?", id, activeStates))
		if err = errors.Join(err, tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&schedule).Error); err != nil {
			return err
		}
		return apply(tx, schedule, jobs)
	})
}

// Prioritize moves a run's waiting jobs in the queue. It stops no job that is running.
func (s *Store) Prioritize(ctx context.Context, id int64, priority Priority) error {
	return s.changeSchedule(ctx, id, func(schedule *Schedule) { schedule.Priority = priority }, func(tx *transaction, _ Schedule, jobs []*Job) (err error) {
		for _, job := range jobs {
			err = errors.Join(err, tx.Exec("UPDATE river_job SET priority = ? WHERE id = ?", job.rank(priority), job.RiverID).Error)
		}
		return err
	})
}

// PauseRun stops a run's jobs until it is resumed, or resumes it. They then go on from their checkpoints.
func (s *Store) PauseRun(ctx context.Context, id int64, paused bool) error {
	var changed bool
	change := func(schedule *Schedule) { changed, schedule.Paused = schedule.Paused != paused, paused }
	return s.changeSchedule(ctx, id, change, func(tx *transaction, _ Schedule, jobs []*Job) error {
		switch {
		case !changed:
			return nil
		case paused:
			return errors.Join(tx.reissue(jobs...), tx.Model(&Run{ID: id}).Update("state", Queued).Error, tx.log(id, "Paused."))
		}
		return errors.Join(tx.reissue(jobs...), tx.log(id, "Resumed."))
	})
}

// MoveRun has another device do what is left of a run.
func (s *Store) MoveRun(ctx context.Context, id int64, device kernels.Info) error {
	return s.changeSchedule(ctx, id, func(*Schedule) {}, func(tx *transaction, _ Schedule, jobs []*Job) error {
		for _, job := range jobs {
			job.Device = device.ID
		}
		return errors.Join(tx.reissue(jobs...), tx.requeueRun(id, device, "Moved to "+device.ID+"."))
	})
}

func (tx *transaction) requeueRun(id int64, device kernels.Info, line string) error {
	return errors.Join(
		tx.Model(&Run{ID: id}).Select("state", "device", "error", "finished_at").Updates(&Run{State: Queued, Device: device}).Error,
		tx.Model(&Job{}).Where("run_id = ?", id).Update("device", device.ID).Error,
		tx.log(id, line),
	)
}

// PauseQueue stops all fits until it is resumed, or resumes them. Other jobs are short or awaited, and go on.
func (s *Store) PauseQueue(ctx context.Context, paused bool) error {
	return s.write(ctx, func(tx *transaction) error {
		if was, err := isQueuePaused(tx.DB); err != nil || was == paused {
			return err
		}
		fits, err := findJobs(tx.Where("state IN ? AND kind IN ?", activeStates, []JobKind{FoldJob, RefitJob}))
		if err != nil {
			return err
		}
		if !paused {
			return errors.Join(tx.Exec("DELETE FROM queue_pause").Error, tx.reissue(fits...))
		}
		err = errors.Join(tx.Exec("INSERT INTO queue_pause VALUES (?)", now()).Error, tx.reissue(fits...))
		for _, job := range fits {
			err = errors.Join(err, tx.park(job.RunID, "Paused, with the whole queue."))
		}
		return err
	})
}

func isQueuePaused(db *gorm.DB) (paused bool, err error) {
	err = db.Raw("SELECT EXISTS (SELECT 1 FROM queue_pause)").Scan(&paused).Error
	return paused, err
}

// RetryRun queues a failed or cancelled run again, on a device. A failed run has kept its finished fits.
func (s *Store) RetryRun(ctx context.Context, id int64, device kernels.Info) error {
	return s.write(ctx, func(tx *transaction) error {
		run, err := find[Run](tx.Preload("FoldScheme"), "run", id)
		if err != nil {
			return err
		}
		jobs, err := findJobs(tx.Where("run_id = ?", id))
		switch {
		case err != nil:
			return err
		case run.State != Failed && run.State != Cancelled:
			return Conflict(fmt.Sprintf("only a failed or cancelled run can be retried, and the state of run %d is %s", id, run.State))
		case len(jobs) == 0:
			return run.ErrUntrained("jobs to retry")
		case run.Kind == BlendRun && run.State == Cancelled:
			return Conflict(fmt.Sprintf("run %d let go of its members when it was cancelled; make the blend again", id))
		}
		run.Device = device
		err = errors.Join(
			tx.Model(&Schedule{RunID: id}).Update("paused", false).Error,
			tx.requeueRun(id, device, "Queued again, for "+device.ID+"."),
		)
		if err != nil {
			return err
		}
		return tx.redo(run, jobs)
	})
}

// redo queues those of a stopped run's jobs whose output it lacks. The steps that follow them are queued in their turn.
func (tx *transaction) redo(run *Run, jobs []*Job) (err error) {
	var lastKept *Job
	for _, job := range jobs {
		job.Device = run.Device.ID
		switch {
		case job.State == Finished && job.Output != "":
			lastKept = job
		case job.Kind == FoldJob || job.Kind == BlendJob:
			job.Error, job.Deaths, job.Result, job.Curve = "", 0, nil, Curve{}
			err = errors.Join(err, tx.enqueue(job))
		default:
			tx.released = append(tx.released, job.Checkpoint.Hash)
			err = errors.Join(err, tx.Delete(job).Error)
		}
	}
	if err != nil || run.Kind == BlendRun {
		return err
	}
	if err := tx.queueFolds(run, run.FoldScheme.Count); err != nil || lastKept == nil {
		return err
	}
	_, err = tx.queueNextStep(lastKept, false)
	return err
}
