package store

import (
	"database/sql"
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

// Queue names the queue for a device's jobs of a kind. Only fits share one, so that no score waits behind other work.
func Queue(device string, kind JobKind) string {
	if kind.Trains() {
		kind = FoldJob
	}
	return strings.ReplaceAll(device, ":", "") + "_" + string(kind)
}

// OpenQueue connects a worker to the queue, and to nothing else in the database. The connection lasts as long as the process.
func OpenQueue(database string, config *river.Config) (*river.Client[*sql.Tx], error) {
	driver, err := engineOf(database).workerQueue()
	if err != nil {
		return nil, err
	}
	return river.NewClient(driver, config)
}

// enqueue saves jobs as queued, each with the ticket for its next attempt.
func (tx *transaction) enqueue(jobs ...*Job) error {
	for _, job := range jobs {
		job.State = Queued
		job.Attempt++
		if err := tx.Save(job).Error; err != nil {
			return err
		}
		// Runs that have begun go first. River's own retries are off, since only the server knows why a job ended.
		options := &river.InsertOpts{Queue: Queue(job.Device, job.Kind), Priority: 1, MaxAttempts: 1}
		if job.Kind == FoldJob && job.Attempt == 1 {
			options.Priority = 2
		}
		inserted, err := tx.queue.InsertTx(tx.Statement.Context, tx.Statement.ConnPool.(*sql.Tx), job.Ticket(), options)
		if err != nil {
			return err
		}
		if err := tx.Model(job).Update("river_id", inserted.Job.ID).Error; err != nil {
			return err
		}
	}
	return nil
}

// dequeue withdraws the tickets of some jobs, given as ids or as a query for ids.
// River's own delete spares a ticket that has been taken, even by a worker that is now dead.
func (tx *transaction) dequeue(jobs any) error {
	return tx.Exec("DELETE FROM river_job WHERE id IN (SELECT river_id FROM jobs WHERE id IN (?))", jobs).Error
}
