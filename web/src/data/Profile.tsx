import type { ColumnProfile, DataColumn } from "../api/types";
import { largest } from "../lib/collections";
import { formatNumber, formatPercent } from "../lib/format";
import styles from "./Profile.module.css";

/** Draws a column beside its counterpart: on the range of both, or with the categories in train's order. */
export function Distribution({ profile, column }: { profile: ColumnProfile; column: DataColumn }) {
  const { histogram, min = 0, max = 0 } = profile;
  const both = [column.profile, column.test?.profile ?? column.profile];
  const [low, high] = [Math.min(...both.map((p) => p.min ?? min)), Math.max(...both.map((p) => p.max ?? max))];
  const percent = (length: number) => `${(100 * length) / (high - low)}%`;
  const range = histogram && high > low ? { marginLeft: percent(min - low), width: percent(max - min) } : undefined;
  const categories = (column.profile.top ?? []).map(({ value }) => value);
  const counts = histogram ?? categories.map((value) => profile.top?.find((top) => top.value === value)?.count ?? 0);
  const most = largest(counts);
  return (
    <span className={styles.axis} aria-hidden>
      <span className={histogram ? styles.histogram : styles.categories} style={range}>
        {counts.map((count, index) => (
          <span
            key={index}
            title={categories[index]}
            style={{ height: count && `max(2px, ${(100 * count) / most}%)` }}
          />
        ))}
      </span>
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
