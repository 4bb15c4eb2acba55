import type { Run } from "../api/types";
import { formatNumber, none } from "../lib/format";
import { valueText } from "../runs/parameters";
import type { Column } from "../ui/DataTable";
import { byFrequency, metricKeys, readMetric, resolve, type Reading } from "./metrics";

/** An optional column is hidden until it is asked for. */
export type RunColumn = Column<Run> & { optional?: boolean };

const usualCount = 4;

export const widthFor = (header: string): number => Math.min(260, Math.max(76, 38 + 6.6 * header.length));

const nothing = <span className="muted">{none}</span>;

// The address lists columns with commas between them.
const idOf = (family: string, key: string) => `${family}:${key.replaceAll(",", " ")}`;

export function metricColumns(runs: Run[], reading: Reading): RunColumn[] {
  return metricKeys(runs).map((key, index) => {
    const read = resolve(key, reading);
    const header = read === "last" ? key : `${key} (${read})`;
    const value = (run: Run) => readMetric(run, key, read);
    return {
      id: idOf("metric", key),
      header,
      width: widthFor(header),
      numeric: true,
      optional: index >= usualCount,
      descendingFirst: resolve(key, "best") === "highest",
      value,
      cell: (run) => {
        const number = value(run);
        return number === undefined ? nothing : formatNumber(number);
      },
    };
  });
}

/** A logged parameter is text, which reads as a number if it is one. */
export function loggedValue(run: Run, name: string): string | number | undefined {
  if (!run.logged || !Object.hasOwn(run.params, name)) return undefined;
  const text = valueText(run.params[name]);
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** The parameters that differ among the logged runs that have them, the commonest first. */
export function variedLogged(runs: Run[]): string[] {
  const [first, varied] = [new Map<string, unknown>(), new Set<string>()];
  const pairs = runs.flatMap((run) => (run.logged ? Object.entries(run.params) : []));
  for (const [name, value] of pairs) {
    if (!first.has(name)) first.set(name, value);
    else if (first.get(name) !== value) varied.add(name);
  }
  return byFrequency(pairs.map(([name]) => name).filter((name) => varied.has(name)));
}

export function loggedParameterColumns(names: string[]): RunColumn[] {
  return names.map((name, index) => ({
    id: idOf("param", name),
    header: name,
    width: widthFor(name),
    optional: index >= usualCount,
    value: (run) => loggedValue(run, name),
    cell: (run) => {
      const text = valueText(run.params[name]);
      return loggedValue(run, name) === undefined ? nothing : <span title={text}>{text}</span>;
    },
  }));
}
