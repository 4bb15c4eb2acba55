import { Link } from "react-router";
import type { Run } from "../api/types";
import { runPath } from "../lib/paths";
import styles from "./RunLink.module.css";
import { runName } from "./runs";

export function RunLink({ run }: { run: Pick<Run, "id" | "competition_id" | "name" | "params" | "kind"> }) {
  return (
    <Link to={runPath(run)} className={styles.link} title={runName(run)}>
      <span className="muted">#{run.id}</span> {runName(run)}
    </Link>
  );
}
