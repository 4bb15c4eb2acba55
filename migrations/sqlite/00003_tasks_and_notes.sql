-- +goose Up
CREATE TABLE tasks (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    kind           TEXT NOT NULL,
    digest         TEXT NOT NULL,
    created_at     DATETIME NOT NULL,
    folds          TEXT NOT NULL,
    data           TEXT NOT NULL,
    request        TEXT NOT NULL,
    UNIQUE (competition_id, digest)
);

-- A job now belongs to a run or to a task, and SQLite cannot loosen a column in place.
ALTER TABLE jobs RENAME TO run_jobs;
CREATE TABLE jobs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id  INTEGER UNIQUE REFERENCES tasks ON DELETE CASCADE,
    run_id   INTEGER REFERENCES runs ON DELETE CASCADE,
    kind     TEXT NOT NULL,
    fold     INTEGER NOT NULL,
    device   TEXT NOT NULL,
    state    TEXT NOT NULL,
    error    TEXT NOT NULL,
    attempt  INTEGER NOT NULL,
    deaths   INTEGER NOT NULL,
    river_id INTEGER NOT NULL,
    output   TEXT NOT NULL,
    result   TEXT,
    curve    BLOB,
    UNIQUE (run_id, kind, fold)
);
INSERT INTO jobs
SELECT id, NULL, run_id, kind, fold, device, state, error, attempt, deaths, river_id, output, result, curve FROM run_jobs;
DROP TABLE run_jobs;
CREATE INDEX jobs_by_state ON jobs (state);
CREATE INDEX jobs_by_output ON jobs (output);

-- Apart from runs, so that listing them skips a run's bulky columns.
CREATE TABLE run_marks (
    run_id  INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    starred BOOLEAN NOT NULL,
    tags    TEXT NOT NULL,
    note    TEXT NOT NULL
);

CREATE TABLE saved_filters (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    name           TEXT NOT NULL,
    query          TEXT NOT NULL,
    UNIQUE (competition_id, name)
);
