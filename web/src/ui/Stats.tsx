import type { ReactNode } from "react";
import styles from "./Stats.module.css";

export function Stats({ children }: { children: ReactNode }) {
  return <dl className={styles.stats}>{children}</dl>;
}

interface Props {
  label: string;
  note: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Stat({ label, note, wide, children }: Props) {
  return (
    <div className={wide ? styles.wide : undefined}>
      <dt>{label}</dt>
      <dd className={styles.value}>{children}</dd>
      <dd className="muted small">{note}</dd>
    </div>
  );
}
