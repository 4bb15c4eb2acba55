import type { PredictionMap } from "../api/insights";
import type { Submission } from "../api/submissions";
import type { Metric, Run } from "../api/types";
import { runName } from "../runs/runs";
import { titleOf } from "../submissions/board";

/** A point of the map, with the run or submission that it stands for. */
export interface Entry {
  /** Its place in the map's points and distances. */
  key: number;
  x: number;
  y: number;
  label: string;
  name: string;
  run?: Run;
  submitted: boolean;
  cv: number | null;
  public: number | null;
}

/** Leaves out what has been deleted since the map was made. */
export function entriesOf(map: PredictionMap, runs: Run[], submissions: Submission[]): Entry[] {
  return map.points.flatMap(({ x, y, run: runId, submission: submissionId }, key): Entry[] => {
    const run = runs.find(({ id }) => id === runId);
    const sent = submissions.filter((one) => (run ? one.run_id === run.id : one.id === submissionId));
    const [score = null] = sent.flatMap((one) => one.public.score ?? []);
    const shared = { key, x, y, submitted: sent.length > 0, public: score };
    if (run) return [{ ...shared, run, label: `#${run.id}`, name: `#${run.id} ${runName(run)}`, cv: run.score }];
    return sent.map((one) => ({ ...shared, label: `S${one.id}`, name: `Submission ${titleOf(one)}`, cv: null }));
  });
}

/** Higher is better. */
export const meritOf = (score: number | null, metric: Metric): number =>
  score === null ? -Infinity : metric.higher_is_better ? score : -score;
