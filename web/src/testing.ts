import type { Metric, Run } from "./api/types";

export const logloss: Metric = {
  name: "logloss",
  title: "Log loss",
  higher_is_better: false,
  wants_labels: false,
  tasks: ["binary"],
};

export const seconds = (total: number, transfer = 0) => ({
  read: 0,
  start: 0,
  bin: 0,
  transfer,
  boost: 0,
  predict: 0,
  total,
});

/** A finished run for unit tests to vary. */
export const aRun = (changes: Partial<Run>): Run => ({
  id: 1,
  competition_id: 1,
  kind: "trained",
  name: "",
  state: "finished",
  error: "",
  device: "cpu",
  device_kind: "cpu",
  device_name: "",
  metric: "logloss",
  fold_scheme: "default",
  params: {},
  starred: false,
  tags: [],
  note: "",
  score: 0.5,
  spread: 0.01,
  fingerprint: "",
  border_count: 254,
  bins: 100,
  trees: 10,
  seconds: seconds(1),
  progress: 1,
  seconds_left: null,
  created_at: "2026-01-01T00:00:00Z",
  ...changes,
});
