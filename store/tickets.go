package store

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

// A TicketQueue is a worker's connection to the database, which it uses for the queue alone.
// It lasts as long as the process.
type TicketQueue struct {
	engine engine
	db     *sql.DB
	driver riverdriver.Driver[*sql.Tx]
}

// OpenQueue takes SQLite's file or PostgreSQL's URL, and does not connect yet.
func OpenQueue(database string) (*TicketQueue, error) {
	q := &TicketQueue{engine: engineOf(database)}
	var err error
	q.db, q.driver, err = q.engine.workerQueue()
	return q, err
}

// Workspace returns the Workspace of the Store that uses the database.
func (q *TicketQueue) Workspace(ctx context.Context) (string, error) {
	return q.engine.workspace(ctx, q.db)
}

// Take hands the tickets for some devices to work, until ctx ends. Of each device and kind of job, the next ticket
// leaves the queue only once work has returned, so that it stays there for a worker that is free.
func (q *TicketQueue) Take(ctx context.Context, devices []string, work func(Ticket)) error {
	queues := map[string]river.QueueConfig{}
	for _, device := range devices {
		for kind, atOnce := range map[JobKind]int{FoldJob: 1, AssembleJob: 1, ExplainJob: 1, BlendJob: 1, TaskJob: 2} {
			// New tickets are announced, so that polling only makes up for a lost announcement.
			config := river.QueueConfig{MaxWorkers: atOnce, FetchPollInterval: 10 * time.Second}
			if kind == FoldJob {
				config.FetchPollInterval = 2 * time.Second
			}
			queues[queueName(device, kind)] = config
		}
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[Ticket]) error {
		work(job.Args)
		return nil
	}))
	client, err := river.NewClient(q.driver, &river.Config{
		Workers:       workers,
		Queues:        queues,
		FetchCooldown: river.FetchCooldownMin,
		JobTimeout:    -1,
		// The server's own records keep the history.
		CompletedJobRetentionPeriod: time.Minute,
		// River gets over a database's absence by itself, and the server reports that once.
		Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return err
	}
	return client.Start(ctx)
}
