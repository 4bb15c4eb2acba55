-- +goose Up
-- An autopilot is a sweep too, whose trials are its steps.

CREATE TABLE sweeps (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    kind           TEXT NOT NULL,
    name           TEXT NOT NULL,
    state          TEXT NOT NULL,
    error          TEXT NOT NULL,
    metric         TEXT NOT NULL,
    spent          REAL NOT NULL,
    created_at     DATETIME NOT NULL,
    settings       TEXT NOT NULL
);
CREATE INDEX sweeps_by_competition ON sweeps (competition_id);

-- A trial keeps its result when its run is deleted.
CREATE TABLE trials (
    id       INTEGER PRIMARY KEY,
    sweep_id INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    run_id   INTEGER REFERENCES runs ON DELETE SET NULL,
    device   TEXT NOT NULL,
    facts    TEXT NOT NULL
);
CREATE INDEX trials_by_sweep ON trials (sweep_id);
CREATE INDEX trials_by_run ON trials (run_id);
