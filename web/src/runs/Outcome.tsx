import { Trophy } from "lucide-react";
import type { Run } from "../api/types";
import { formatScore, formatSeconds } from "../lib/format";
import { Meter } from "../ui/Meter";
import styles from "./Outcome.module.css";
import { RunStateBadge } from "./StateBadge";

export function Progress({ run }: { run: Run }) {
  const waiting = run.kind === "blend" ? "Blending" : "Starting";
  const left = run.seconds_left === null ? waiting : `${formatSeconds(Math.ceil(run.seconds_left))} left`;
  return (
    <span className={styles.progress}>
      <Meter share={run.progress} progressOf={`Run ${run.id}`} />
      <span className="muted small">{left}</span>
    </span>
  );
}

export function Spread({ run }: { run: Run }) {
  if (run.spread === null) return null;
  return (
    <span className={styles.spread} title="The standard deviation of the folds' scores">
      {" ± "}
      {formatScore(run.spread, run.score)}
    </span>
  );
}

/** The score of a finished run; otherwise how far it has come. */
export function Outcome({ run, best }: { run: Run; best?: boolean }) {
  if (run.state === "running" && !run.logged) return <Progress run={run} />;
  if (run.state !== "finished") return <RunStateBadge run={run} />;
  if (run.logged && run.score === null) {
    const { misfit, unscored } = run.logged;
    const text = unscored ? "Waits to be scored" : misfit ? "Cannot be scored" : "No predictions";
    return (
      <span className="muted small" title={misfit}>
        {text}
      </span>
    );
  }
  return (
    <span className="numeric">
      <strong>{formatScore(run.score)}</strong>
      <Spread run={run} />
      {best && <Trophy className={styles.trophy} role="img" aria-label="Best score" />}
    </span>
  );
}
