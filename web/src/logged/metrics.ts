import type { LoggedCurve, LoggedMetric } from "../api/logged";
import type { Run } from "../api/types";
import { distinct } from "../lib/collections";

/** Which of a curve's values stands for it. */
export const readings = { last: "Last value", best: "Best value", lowest: "Lowest value", highest: "Highest value" };

export type Reading = keyof typeof readings;

const costs = new Set(
  "ce bce cer wer nll mae mse rmse msle rmsle mape smape mase mcrmse crps l1 l2 err cost brier deviance distance entropy perplexity ppl huber pinball quantile time seconds".split(
    " ",
  ),
);

/** A client does not say which way is better, so it is read from the metric's name. */
export function isCost(key: string): boolean {
  const words = key
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/);
  const costly = words.some((word) => costs.has(word) || /(loss|error)(es|s)?\d*$/.test(word));
  return costly && !words.includes("neg");
}

export const resolve = (key: string, reading: Reading): Exclude<Reading, "best"> =>
  reading === "best" ? (isCost(key) ? "lowest" : "highest") : reading;

export const metricOf = (run: Run, key: string): LoggedMetric | undefined =>
  run.logged?.metrics.find((metric) => metric.key === key);

export const readMetric = (run: Run, key: string, reading: Reading): number | undefined =>
  metricOf(run, key)?.[resolve(key, reading)] ?? undefined;

/** Names by how often they occur, the commonest first. */
export function byFrequency(names: string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([a, m], [b, n]) => n - m || a.localeCompare(b)).map(([name]) => name);
}

/** Autologging sends some single values twice. */
export const isCurve = ({ calls, step, lowest, highest }: LoggedMetric): boolean =>
  calls > 1 && (step > 0 || lowest !== highest);

const keysOf = (runs: Run[], wanted: (metric: LoggedMetric) => boolean) =>
  runs.flatMap((run) => run.logged?.metrics.filter(wanted).map(({ key }) => key) ?? []);

export const curveKeys = (runs: Run[]): string[] => byFrequency(keysOf(runs, isCurve));

/** The commonest first, where a curve counts twice. */
export const metricKeys = (runs: Run[]): string[] =>
  byFrequency([...keysOf(runs, () => true), ...keysOf(runs, isCurve)]);

/** Puts curves on one axis. A step that a curve has several values for takes as many places. */
export function align(curves: Pick<LoggedCurve, "steps" | "values">[]): { x: number[]; values: (number | null)[][] } {
  const byStep = curves.map(({ steps, values }) => {
    const found = new Map<number, number[]>();
    steps.forEach((step, index) => found.set(step, [...(found.get(step) ?? []), values[index] ?? 0]));
    return found;
  });
  const places = distinct(curves.flatMap(({ steps }) => steps))
    .sort((a, b) => a - b)
    .flatMap((step) => {
      const length = Math.max(...byStep.map((found) => found.get(step)?.length ?? 0));
      return Array.from({ length }, (_, turn) => ({ step, turn }));
    });
  return {
    x: places.map(({ step }) => step),
    values: byStep.map((found) => places.map(({ step, turn }) => found.get(step)?.[turn] ?? null)),
  };
}
