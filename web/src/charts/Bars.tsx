import type { ReactNode } from "react";
import { largest, sum } from "../lib/collections";
import styles from "./Bars.module.css";

interface Bar {
  key: string | number;
  label: ReactNode;
  /** Stacked from the left. */
  parts: { value: number; color: string; title?: string }[];
  text: ReactNode;
}

/** Horizontal bars on one scale that starts at zero. */
export function Bars({ bars }: { bars: Bar[] }) {
  const longest = largest(bars.map((bar) => sum(bar.parts.map((part) => part.value)))) || 1;
  return (
    <ul className={styles.bars}>
      {bars.map(({ key, label, parts, text }) => (
        <li key={key}>
          <span className="truncate">{label}</span>
          <span className={styles.bar}>
            {parts.map(({ value, color, title }, index) => (
              <span key={index} title={title} style={{ width: `${(100 * value) / longest}%`, background: color }} />
            ))}
          </span>
          <span className="numeric">{text}</span>
        </li>
      ))}
    </ul>
  );
}
