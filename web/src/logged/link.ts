import { competitionPath, runPath } from "../lib/paths";

/** The page for a link that MLflow's client prints. The last 16 digits of a run's id there are its id here. */
export function pathOfLink(hash: string): string | undefined {
  const [, experiment, run] = /^#\/experiments\/(\d+)(?:\/runs\/[0-9a-f]{16}(\d{16}))?/.exec(hash) ?? [];
  if (experiment === undefined) return undefined;
  const id = Number(experiment);
  return run === undefined ? competitionPath(id, "runs") : runPath({ competition_id: id, id: Number(run) });
}
