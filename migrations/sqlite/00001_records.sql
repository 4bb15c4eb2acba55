-- +goose Up
-- Ids are never reused, so that a link to a deleted record cannot open another.
-- Bulky columns come last, where a query that skips them does not read them.

CREATE TABLE competitions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE,
    created_at DATETIME NOT NULL,
    problem    TEXT NOT NULL,
    train_rows INTEGER NOT NULL,
    test_rows  INTEGER NOT NULL,
    data       TEXT NOT NULL,
    choices    TEXT NOT NULL,
    survey     TEXT NOT NULL
);

CREATE TABLE competition_files (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    name           TEXT NOT NULL,
    role           TEXT NOT NULL,
    hash           TEXT NOT NULL,
    bytes          INTEGER NOT NULL
);
CREATE INDEX competition_files_by_competition ON competition_files (competition_id);

CREATE TABLE fold_schemes (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    name           TEXT NOT NULL,
    scheme_kind    TEXT NOT NULL,
    scheme_count   INTEGER NOT NULL,
    scheme_seed    INTEGER NOT NULL,
    scheme_column  TEXT NOT NULL,
    scheme_horizon REAL NOT NULL,
    scheme_gap     REAL NOT NULL,
    validated_rows INTEGER NOT NULL,
    hash           TEXT NOT NULL,
    UNIQUE (competition_id, name)
);

CREATE TABLE runs (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    fold_scheme_id INTEGER REFERENCES fold_schemes,
    kind           TEXT NOT NULL,
    name           TEXT NOT NULL,
    state          TEXT NOT NULL,
    error          TEXT NOT NULL,
    device         TEXT NOT NULL,
    version        TEXT NOT NULL,
    metric         TEXT NOT NULL,
    params         TEXT NOT NULL,
    refit          BOOLEAN NOT NULL,
    score          REAL,
    spread         REAL,
    fingerprint    TEXT NOT NULL,
    border_count   INTEGER NOT NULL,
    bins           INTEGER NOT NULL,
    trees          INTEGER NOT NULL,
    seconds        TEXT NOT NULL,
    created_at     DATETIME NOT NULL,
    started_at     DATETIME,
    finished_at    DATETIME,
    data           TEXT NOT NULL,
    report         TEXT NOT NULL
);
CREATE INDEX runs_by_competition ON runs (competition_id, state, metric, score);
CREATE INDEX runs_by_fold_scheme ON runs (fold_scheme_id);

CREATE TABLE run_files (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    role   TEXT NOT NULL,
    hash   TEXT NOT NULL,
    PRIMARY KEY (run_id, role)
);
CREATE INDEX run_files_by_hash ON run_files (hash);

CREATE TABLE log_lines (
    id      INTEGER PRIMARY KEY,
    run_id  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    time    DATETIME NOT NULL,
    message TEXT NOT NULL
);
CREATE INDEX log_lines_by_run ON log_lines (run_id);

CREATE TABLE jobs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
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
CREATE INDEX jobs_by_state ON jobs (state);
CREATE INDEX jobs_by_output ON jobs (output);
