-- +goose Up

-- A held job is queued without a ticket, until its run or the queue is resumed.
ALTER TABLE jobs ADD COLUMN held BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE jobs ADD COLUMN worker TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN checkpoint_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN checkpoint_version TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN checkpoint_trees INTEGER NOT NULL DEFAULT 0;
CREATE INDEX jobs_by_checkpoint ON jobs (checkpoint_hash);

-- A run without a row has normal priority and is not paused.
CREATE TABLE schedules (
    run_id   INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    priority TEXT NOT NULL,
    paused   BOOLEAN NOT NULL
);

-- It has a row while the whole queue is paused.
CREATE TABLE queue_pause (since DATETIME PRIMARY KEY);
