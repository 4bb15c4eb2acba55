-- +goose Up

CREATE TABLE submissions (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id    INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    run_id            INTEGER REFERENCES runs ON DELETE SET NULL,
    name              TEXT NOT NULL,
    description       TEXT NOT NULL,
    hash              TEXT NOT NULL,
    digest            TEXT NOT NULL,
    notices           TEXT,
    cv_score          REAL,
    cv_metric         TEXT NOT NULL,
    reported_public   REAL,
    reported_private  REAL,
    marking_key       TEXT NOT NULL,
    marking_public    REAL,
    marking_private   REAL,
    marking_problem   TEXT NOT NULL,
    final             BOOLEAN NOT NULL,
    created_at        DATETIME NOT NULL,
    submitted_at      DATETIME
);
CREATE INDEX submissions_by_competition ON submissions (competition_id);
CREATE INDEX submissions_by_run ON submissions (run_id);
CREATE INDEX submissions_by_hash ON submissions (hash);

CREATE TABLE leaderboards (
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    part           TEXT NOT NULL,
    name           TEXT NOT NULL,
    partial        BOOLEAN NOT NULL,
    scores         TEXT NOT NULL,
    PRIMARY KEY (competition_id, part)
);
