-- +goose Up
-- A deleted record keeps its row, and names an entry of the trash. So does all that went with it.

CREATE TABLE trash (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    kind           TEXT NOT NULL,
    record_id      INTEGER NOT NULL,
    competition_id INTEGER NOT NULL,
    name           TEXT NOT NULL,
    deleted_at     DATETIME NOT NULL,
    target         TEXT NOT NULL,
    UNIQUE (kind, record_id)
);
ALTER TABLE competitions ADD COLUMN trash_id INTEGER REFERENCES trash ON DELETE SET NULL;
ALTER TABLE fold_schemes ADD COLUMN trash_id INTEGER REFERENCES trash ON DELETE SET NULL;
ALTER TABLE runs ADD COLUMN trash_id INTEGER REFERENCES trash ON DELETE SET NULL;
ALTER TABLE submissions ADD COLUMN trash_id INTEGER REFERENCES trash ON DELETE SET NULL;
ALTER TABLE sweeps ADD COLUMN trash_id INTEGER REFERENCES trash ON DELETE SET NULL;
CREATE INDEX runs_by_trash ON runs (trash_id) WHERE trash_id IS NOT NULL;
DROP INDEX runs_by_competition;
CREATE INDEX runs_by_competition ON runs (competition_id, trash_id, state, metric, score);

-- While a run is in the trash, its id moves here from run_id.
ALTER TABLE submissions ADD COLUMN trashed_run_id INTEGER;
ALTER TABLE trials ADD COLUMN trashed_run_id INTEGER;
CREATE INDEX trials_by_trashed_run ON trials (trashed_run_id);

-- The rest holds what MLflow clients log.

CREATE TABLE competition_tags (
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    key            TEXT NOT NULL,
    value          TEXT NOT NULL,
    PRIMARY KEY (competition_id, key)
);

CREATE TABLE logbooks (
    run_id      INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    salt        TEXT NOT NULL,
    parent_id   INTEGER NOT NULL,
    author      TEXT NOT NULL,
    heard_at    DATETIME NOT NULL,
    unscored    INTEGER NOT NULL,
    scoring_key TEXT NOT NULL,
    misfit      TEXT NOT NULL,
    tags        TEXT NOT NULL,
    lineage     TEXT NOT NULL
);
CREATE INDEX logbooks_unscored ON logbooks (run_id) WHERE unscored > 0;
CREATE INDEX logbooks_by_parent ON logbooks (parent_id);

-- A column named bits holds a float as an integer that sorts like it, since SQLite would turn NaN into NULL.
CREATE TABLE series (
    id      INTEGER PRIMARY KEY,
    run_id  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    key     TEXT NOT NULL,
    time    INTEGER NOT NULL,
    step    INTEGER NOT NULL,
    bits    INTEGER NOT NULL,
    lowest  REAL,
    highest REAL,
    calls   INTEGER NOT NULL,
    UNIQUE (run_id, key)
);

CREATE TABLE points (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    time      INTEGER NOT NULL,
    step      INTEGER NOT NULL,
    bits      INTEGER NOT NULL,
    PRIMARY KEY (series_id, time, step, bits)
) WITHOUT ROWID;

CREATE TABLE logged_models (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    run_id         INTEGER REFERENCES runs ON DELETE CASCADE,
    trash_id       INTEGER REFERENCES trash ON DELETE SET NULL,
    salt           TEXT NOT NULL,
    name           TEXT NOT NULL,
    type           TEXT NOT NULL,
    status         TEXT NOT NULL,
    source_run     TEXT NOT NULL,
    created_at     DATETIME NOT NULL,
    updated_at     DATETIME NOT NULL,
    params         TEXT NOT NULL,
    tags           TEXT NOT NULL
);
CREATE INDEX logged_models_by_competition ON logged_models (competition_id);
CREATE INDEX logged_models_by_run ON logged_models (run_id);

CREATE TABLE model_points (
    logged_model_id INTEGER NOT NULL REFERENCES logged_models ON DELETE CASCADE,
    key             TEXT NOT NULL,
    time            INTEGER NOT NULL,
    step            INTEGER NOT NULL,
    bits            INTEGER NOT NULL,
    run             TEXT NOT NULL,
    dataset_name    TEXT NOT NULL,
    dataset_digest  TEXT NOT NULL,
    PRIMARY KEY (logged_model_id, key, time, step, bits, run, dataset_name, dataset_digest)
);

-- An artifact belongs to a run or to a model. Its path is only ever a name: the content lies under its hash.
CREATE TABLE artifacts (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id          INTEGER REFERENCES runs ON DELETE CASCADE,
    logged_model_id INTEGER REFERENCES logged_models ON DELETE CASCADE,
    path            TEXT NOT NULL,
    hash            TEXT NOT NULL,
    bytes           INTEGER NOT NULL,
    UNIQUE (run_id, path),
    UNIQUE (logged_model_id, path)
);
CREATE INDEX artifacts_by_hash ON artifacts (hash);
