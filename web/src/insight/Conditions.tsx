import { Fragment } from "react";
import type { ClusterMark, Condition } from "../api/insights";
import { formatPercent } from "../lib/format";
import styles from "./insight.module.css";

function Pill({ condition, title }: { condition: Condition; title?: string }) {
  return (
    <span className={styles.condition} title={title}>
      <span className="muted">{condition.column}</span> <strong>{condition.test}</strong>
    </span>
  );
}

/** Conditions that hold together. */
export function Conditions({ conditions }: { conditions: Condition[] }) {
  return (
    <div className={styles.conditions}>
      {conditions.map((condition, index) => (
        <Fragment key={index}>
          {index > 0 && <span className="muted small">and</span>}
          <Pill condition={condition} />
        </Fragment>
      ))}
    </div>
  );
}

/** What sets a cluster apart, each on its own. */
export function Marks({ marks }: { marks: ClusterMark[] }) {
  return (
    <div className={styles.conditions}>
      {marks.map((mark, index) => (
        <Pill
          key={index}
          condition={mark}
          title={`${formatPercent(mark.inside)} of its rows, and ${formatPercent(mark.outside)} of the others`}
        />
      ))}
      {marks.length === 0 && <span className="muted">Nothing stands out</span>}
    </div>
  );
}
