import type { CompetitionDetail, Run } from "../api/types";
import { clonePath, comparePath, competitionPath, runPath } from "../lib/paths";
import { isActive, ranked } from "../runs/runs";

export interface Step {
  title: string;
  why: string;
  action: string;
  to: string;
}

const runsWorthComparing = 8;

/** The most useful thing to do now. Runs come newest first. */
export function nextStep(competition: Pick<CompetitionDetail, "id" | "problem" | "metric">, runs: Run[]): Step {
  const { id, problem, metric } = competition;
  const [best, ...others] = ranked(runs, metric);
  const active = runs.findLast(isActive);
  const newest = runs[0];

  if (problem)
    return { title: "Finish setting up", why: problem, action: "Open the data", to: competitionPath(id, "data") };
  if (newest?.state === "failed") {
    return { title: "The last run failed", why: newest.error, action: "See what happened", to: runPath(newest) };
  }
  if (!best && active) {
    const why = "Its curves grow as it trains. The score arrives with the last fold.";
    return { title: "Watch the first run", why, action: "Open the run", to: runPath(active) };
  }
  if (!best) {
    const why = "The defaults are chosen from the data. Their score is the one to beat.";
    return { title: "Train a baseline", why, action: "Set up a run", to: competitionPath(id, "new-run") };
  }
  if (others.length === 0) {
    const why = "Any field takes a list: depth 4, 6, 8 queues three runs on the same folds.";
    return { title: "Try a grid", why, action: "Start from the best run", to: clonePath(best) };
  }
  const why = "See which parameters set them apart, and what each cost in time.";
  const to = comparePath(id, [best, ...others].slice(0, runsWorthComparing));
  return { title: "Compare your best runs", why, action: "Compare runs", to };
}
