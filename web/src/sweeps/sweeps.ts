import type { Dimension, Sweep, SweepDetail, Trial } from "../api/sweeps";
import { mean } from "../lib/collections";
import { formatSeconds, plural } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { valueText } from "../runs/parameters";

export const methods = { tpe: "TPE", random: "Random", grid: "Grid" };

export const sweepName = ({ id, kind, name }: Sweep): string =>
  name || `${kind === "autopilot" ? "Autopilot" : "Sweep"} ${id}`;

export const listPath = ({ competition_id: id, kind }: Sweep): string =>
  competitionPath(id, kind === "autopilot" ? "autopilot" : "sweeps");

export const sweepPath = (sweep: Sweep): string => `${listPath(sweep)}/${sweep.id}`;

export function describeBudget({ settings: { trials, minutes } }: Sweep): string {
  return [trials && plural(trials, "trial"), minutes && formatSeconds(60 * minutes)].filter(Boolean).join(" or ");
}

export type ScoredTrial = Trial & { estimate: number };

/**
 * The trials that have something to plot. Folds differ in difficulty, so a pruned trial's mean is moved by
 * as much as the complete trials' scores differ from their own means on those folds.
 */
export function scoredTrials(trials: Trial[]): ScoredTrial[] {
  const complete = trials.flatMap((trial) => (trial.score === null ? [] : { ...trial, estimate: trial.score }));
  return trials.flatMap((trial) => {
    if (trial.score !== null) return { ...trial, estimate: trial.score };
    const folds = trial.fold_scores.length;
    const gaps = complete
      .filter((other) => other.fold_scores.length >= folds)
      .map((other) => other.estimate - mean(other.fold_scores.slice(0, folds)));
    if (trial.state !== "pruned" || gaps.length === 0) return [];
    return { ...trial, estimate: mean(trial.fold_scores) + mean(gaps) };
  });
}

export const bestFirst = (trials: ScoredTrial[], { higher_is_better: higher }: SweepDetail): ScoredTrial[] =>
  trials.toSorted((a, b) => (higher ? b.estimate - a.estimate : a.estimate - b.estimate));

/** Where a value lies in a dimension, from 0 to 1. */
export function positionIn({ values, min = 0, max = 1, log }: Dimension, value: unknown): number {
  if (values?.length) return (values.map(valueText).indexOf(valueText(value)) + 0.5) / values.length;
  const scale = log ? Math.log : (x: number) => x;
  return (scale(Number(value)) - scale(min)) / (scale(max) - scale(min));
}

/** The values that label a dimension's axis. */
export function ticksOf({ values, min = 0, max = 1, log, whole }: Dimension): unknown[] {
  if (values?.length) return values;
  const middle = log ? Math.sqrt(min * max) : (min + max) / 2;
  const rounded = whole ? Math.round(middle) : Number(middle.toPrecision(2));
  return rounded > min && rounded < max ? [min, rounded, max] : [min, max];
}
