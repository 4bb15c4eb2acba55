import type { Run } from "../api/types";
import { distinct } from "../lib/collections";

/** A parameter's value as one would type it. */
export function valueText(value: unknown): string {
  if (value == null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A parameter's value for reading: long fractions are cut, and an empty one has a word. */
export function valueLabel(value: unknown): string {
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(5)));
  if (Array.isArray(value) && !value.some(Array.isArray)) return value.join(", ") || "none";
  const text = valueText(value);
  return text === "" || text === "{}" ? "none" : text;
}

const longestLabel = 48;

/** For where a list of a thousand columns has no room. */
export function shortLabel(value: unknown): string {
  const label = valueLabel(value);
  if (label.length <= longestLabel) return label;
  return Array.isArray(value) && value.length > 1 ? `${value.length} items` : `${label.slice(0, longestLabel)}…`;
}

export const describeParameters = (params: Run["params"]): string =>
  Object.entries(params)
    .map(([name, value]) => `${name}=${shortLabel(value)}`)
    .join(" ");

/** The parameters that these runs did not all ask for alike. */
export function variedParameters(runs: Run[]): string[] {
  const names = distinct(runs.flatMap((run) => Object.keys(run.params))).sort();
  return names.filter((name) => runs.some((run) => valueText(run.params[name]) !== valueText(runs[0]?.params[name])));
}
