import type { Competition, Metric, Run } from "../api/types";
import { sum } from "../lib/collections";
import { describeParameters } from "./parameters";

export const isActive = ({ state }: { state: string }): boolean => state === "queued" || state === "running";

/** Says whether a run is about to change. One whose client is silent may never. */
export const isLive = (run: Run): boolean => isActive(run) && !run.logged?.silent;

export const isTrained = (run: Run): boolean => run.kind === "trained";

export const hasTrees = (run: Run): boolean => isTrained(run) && run.params.trainer !== "knn";

/** The device that trained a run, or else its kind. */
export const sourceOf = (run: Run): string => (isTrained(run) ? run.device : run.kind);

export const countActive = (counts: Competition["runs"]): number => counts.queued + counts.running;

export const countAll = (counts: Competition["runs"]): number => sum(Object.values(counts));

/** The runs scored by this metric, best first; of equals, the oldest. */
export function ranked(runs: Run[], metric: Metric): Run[] {
  const sign = metric.higher_is_better ? -1 : 1;
  return runs
    .filter((run) => run.score !== null && run.metric === metric.name)
    .sort((a, b) => sign * ((a.score ?? 0) - (b.score ?? 0)) || a.id - b.id);
}

export function bestSoFar(scores: number[], metric: Pick<Metric, "higher_is_better">): number[] {
  const better = metric.higher_is_better ? Math.max : Math.min;
  let best = scores[0] ?? 0;
  return scores.map((score) => (best = better(best, score)));
}

/** A run that was given no name goes by what it asked for. */
export const runName = (run: Pick<Run, "name" | "params"> & Partial<Pick<Run, "kind">>): string =>
  run.name || (run.kind === "logged" ? "Logged run" : describeParameters(run.params) || "Defaults");
