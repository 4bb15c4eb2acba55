import type { ColumnProfile } from "../api/types";
import { largest } from "../lib/collections";
import { formatNumber, formatPercent } from "../lib/format";
import styles from "./Profile.module.css";

export function Distribution({ profile: { histogram, top = [] } }: { profile: ColumnProfile }) {
  const counts = histogram ?? top.map(({ count }) => count);
  const most = largest(counts);
  return (
    <span className={histogram ? styles.histogram : styles.categories} aria-hidden>
      {counts.map((count, index) => (
        <span key={index} title={top[index]?.value} style={{ height: count && `max(2px, ${(100 * count) / most}%)` }} />
      ))}
    </span>
  );
}

// A date past the calendar's end has no ISO form, and toJSON gives null for it rather than throwing.
const formatDay = (seconds: number) => (new Date(1000 * seconds).toJSON() as string | null)?.slice(0, 10) ?? "?";

function describe({ kind, rows, min, mean, max, top = [] }: ColumnProfile): string {
  if (min === undefined || mean === undefined || max === undefined) {
    return top.map(({ value, count }) => (count > 1 ? `${value} (${formatPercent(count / rows)})` : value)).join(", ");
  }
  if (kind === "date") return `${formatDay(min)} to ${formatDay(max)}`;
  return `${formatNumber(min)} to ${formatNumber(max)}, mean ${formatNumber(mean)}`;
}

export function Values({ profile }: { profile: ColumnProfile }) {
  const text = describe(profile);
  return (
    <span className="muted" title={text}>
      {text}
    </span>
  );
}
