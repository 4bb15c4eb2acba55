-- +goose Up
ALTER TABLE competition_files ADD COLUMN inferred BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE competition_files ADD COLUMN survey TEXT NOT NULL DEFAULT '{}';

-- The tables that a competition's data names, or named when one of its runs was made.
CREATE TABLE data_files (
    competition_id BIGINT NOT NULL REFERENCES competitions ON DELETE CASCADE,
    hash           TEXT NOT NULL,
    PRIMARY KEY (competition_id, hash)
);
CREATE INDEX data_files_by_hash ON data_files (hash);
