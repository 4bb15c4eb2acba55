import type { Run } from "../api/types";
import { contains } from "../lib/collections";
import { loggedValue } from "../logged/columns";
import { readMetric, type Reading } from "../logged/metrics";
import { valueLabel } from "./parameters";
import { isTrained, runName, sourceOf } from "./runs";

type Test = (run: Run) => boolean;

const operators: Record<string, (order: number) => boolean> = {
  "=": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const figures = new Map<string, (run: Run) => number | null>([
  ["id", (run) => run.id],
  ["score", (run) => run.score],
  ["spread", (run) => run.spread],
  ["border_count", (run) => run.border_count],
  ["bins", (run) => run.bins],
  ["trees", (run) => run.trees],
  ["time", (run) => run.seconds.total],
]);

/** Reads a figure of the table, a logged metric, or a parameter, which has its default where the run did not ask for it. */
export function fieldOf(run: Run, name: string, defaults: Map<string, unknown>, reading: Reading = "last"): unknown {
  const logged = run.logged && (readMetric(run, name, reading) ?? loggedValue(run, name));
  if (logged !== undefined) return logged;
  return figures.get(name)?.(run) ?? run.params[name] ?? (isTrained(run) ? defaults.get(name) : undefined);
}

function order(value: unknown, typed: string): number {
  if (typeof value === "number") return value - Number(typed);
  return valueLabel(value).toLowerCase() === typed.toLowerCase() ? 0 : NaN;
}

// Spelling out thousands of runs' parameters at every key would make typing lag.
const texts = new WeakMap<Run, string>();

function textOf(run: Run): string {
  const text =
    texts.get(run) ??
    [
      `#${run.id}`,
      runName(run),
      sourceOf(run),
      run.logged?.silent ? "running silent" : run.state,
      run.fold_scheme,
      ...run.tags,
      run.note,
    ].join(" ");
  texts.set(run, text);
  return text;
}

function testOf(term: string, defaults: Map<string, unknown>, reading?: Reading): Test {
  const [, negated, tag] = /^(-?)tag:(.*)$/.exec(term) ?? [];
  if (tag !== undefined) return (run) => tag === "" || run.tags.includes(tag) === !negated;
  const [, name = "", sign = "", typed = ""] = /^([^<>!=]+)([<>!]?=|[<>])(.*)$/.exec(term) ?? [];
  const holds = operators[sign];
  if (!holds) {
    return (run) => contains(textOf(run), term) || run.fingerprint.startsWith(term);
  }
  // A comparison that is still being typed hides nothing.
  return (run) => typed === "" || holds(order(fieldOf(run, name, defaults, reading), typed));
}

/** Every term must hold: a word to find, tag:NAME, -tag:NAME, or a comparison such as depth>=6. */
export function matcher(query: string, defaults: Map<string, unknown>, reading?: Reading): Test {
  const terms = query
    .replace(/\s*([<>!]?=|[<>])\s*/g, "$1")
    .split(/\s+/)
    .filter(Boolean);
  const tests = terms.map((term) => testOf(term, defaults, reading));
  return (run) => tests.every((test) => test(run));
}
