-- +goose Up
-- A run keeps its recipe's text among its parameters, so changing a saved recipe changes no run.

CREATE TABLE recipes (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    competition_id INTEGER NOT NULL REFERENCES competitions ON DELETE CASCADE,
    name           TEXT NOT NULL,
    text           TEXT NOT NULL,
    UNIQUE (competition_id, name)
);
