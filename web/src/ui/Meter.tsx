import styles from "./Meter.module.css";

interface Props {
  /** From 0 to 1. */
  share: number;
  color?: string;
  /** Names the work whose progress this is. Without it the bar only illustrates a number beside it. */
  progressOf?: string;
}

export function Meter({ share, color = "var(--series-0)", progressOf }: Props) {
  const progress = progressOf && {
    role: "progressbar",
    "aria-label": progressOf,
    "aria-valuenow": Math.round(100 * share),
  };
  return (
    <span className={styles.track} {...progress}>
      <span style={{ width: `${100 * share}%`, background: color }} />
    </span>
  );
}
