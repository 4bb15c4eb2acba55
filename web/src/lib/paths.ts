import type { Run } from "../api/types";

type CompetitionPage =
  | "data"
  | "folds"
  | "compare"
  | "new-run"
  | "runs"
  | "blend"
  | "upload"
  | "submissions"
  | "sweeps"
  | "autopilot"
  | "map"
  | "duplicates"
  | "recipes";

export const competitionPath = (id: number, page?: CompetitionPage): string =>
  page ? `/competitions/${id}/${page}` : `/competitions/${id}`;

export const runPath = (run: Pick<Run, "id" | "competition_id">): string =>
  `${competitionPath(run.competition_id, "runs")}/${run.id}`;

export const clonePath = (run: Run): string => `${competitionPath(run.competition_id, "new-run")}?from=${run.id}`;

const withRuns = (page: CompetitionPage) => (competitionId: number, runs: Run[]) =>
  `${competitionPath(competitionId, page)}?runs=${runs
    .map((run) => run.id)
    .toSorted((a, b) => a - b)
    .join(",")}`;

export const comparePath = withRuns("compare");

export const blendPath = withRuns("blend");
