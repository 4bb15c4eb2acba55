package store

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"strings"

	"github.com/riverqueue/river"
)

// A Ticket is what the queue hands a worker: the right to one attempt at a job.
// Whatever arrives with an older attempt's ticket is refused.
type Ticket struct {
	Job     int64 `json:"job"`
	Attempt int   `json:"attempt"`
}

// Kind names tickets in River.
func (Ticket) Kind() string { return "ticket" }

// queueName names the queue for a device's jobs of a kind. Most kinds have their own, so that no score waits behind other work.
func queueName(device string, kind JobKind) string {
	switch kind {
	case RefitJob:
		kind = FoldJob
	case MeasureJob:
		kind = TaskJob
	}
	device, machine, remote := strings.Cut(strings.ReplaceAll(device, ":", ""), "@")
	if remote {
		// River takes only short names of few characters.
		device += fmt.Sprintf("_%.8x", sha256.Sum256([]byte(machine)))
	}
	return device + "_" + string(kind)
}

// rank is a job's priority in River, where 1 goes first. Among normal runs, those that have begun go first.
func (j *Job) rank(priority Priority) int {
	switch {
	case priority == HighPriority:
		return 1
	case priority == LowPriority:
		return 4
	case j.Kind != FoldJob || j.interrupted:
		return 2
	}
	return 3
}

// enqueue saves jobs as queued, each with the ticket for its next attempt unless it is paused.
func (tx *transaction) enqueue(jobs ...*Job) error {
	for _, job := range jobs {
		var schedule Schedule
		var queuePaused bool
		err := tx.Raw(`SELECT EXISTS (SELECT 1 FROM queue_pause), EXISTS (SELECT 1 FROM schedules WHERE run_id = ? AND paused),
			coalesce((SELECT priority FROM schedules WHERE run_id = ?), '')`, job.RunID, job.RunID).
			Row().Scan(&queuePaused, &schedule.Paused, &schedule.Priority)
		if err != nil {
			return err
		}
		job.State, job.RiverID, job.Held = Queued, 0, schedule.Paused || queuePaused && job.Kind.Trains()
		job.Attempt++
		if err := tx.Save(job).Error; err != nil {
			return err
		}
		if !job.Held {
			if err := tx.issueTicket(job, schedule.Priority); err != nil {
				return err
			}
		}
	}
	return nil
}

func (tx *transaction) issueTicket(job *Job, priority Priority) error {
	// River's own retries are off, since only the server knows why a job ended.
	options := &river.InsertOpts{Queue: queueName(job.Device, job.Kind), Priority: job.rank(priority), MaxAttempts: 1}
	inserted, err := tx.queue.InsertTx(tx.Statement.Context, tx.Statement.ConnPool.(*sql.Tx), job.Ticket(), options)
	if err != nil {
		return err
	}
	return tx.Model(job).Update("river_id", inserted.Job.ID).Error
}

// dequeue withdraws the tickets of some jobs, given as ids or as a query for ids.
// River's own delete spares a ticket that has been taken, even by a worker that is now dead.
func (tx *transaction) dequeue(jobs any) error {
	return tx.Exec("DELETE FROM river_job WHERE id IN (SELECT river_id FROM jobs WHERE id IN (?))", jobs).Error
}

// reissue takes unfinished jobs from whoever has them, and queues them again.
func (tx *transaction) reissue(jobs ...*Job) error {
	for _, job := range jobs {
		job.interrupted = job.interrupted || job.Worker != ""
		if err := tx.dequeue(job.ID); err != nil {
			return err
		}
		if err := tx.enqueue(job); err != nil {
			return err
		}
	}
	return nil
}
