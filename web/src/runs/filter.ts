import type { Run } from "../api/types";
import { contains } from "../lib/collections";
import { valueLabel } from "./parameters";
import { runName } from "./runs";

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

/** Reads a figure of the table, or a parameter, which has its default where the run did not ask for it. */
export function fieldOf(run: Run, name: string, defaults: Map<string, unknown>): unknown {
  return figures.get(name)?.(run) ?? run.params[name] ?? defaults.get(name);
}

function order(value: unknown, typed: string): number {
  if (typeof value === "number") return value - Number(typed);
  return valueLabel(value).toLowerCase() === typed.toLowerCase() ? 0 : NaN;
}

function testOf(term: string, defaults: Map<string, unknown>): Test {
  const [, name = "", sign = "", typed = ""] = /^(\w+)([<>!]?=|[<>])(.*)$/.exec(term) ?? [];
  const holds = operators[sign];
  if (!holds) {
    return (run) =>
      contains([`#${run.id}`, runName(run), run.device, run.state, run.fold_scheme].join(" "), term) ||
      run.fingerprint.startsWith(term);
  }
  // A comparison that is still being typed hides nothing.
  return (run) => typed === "" || holds(order(fieldOf(run, name, defaults), typed));
}

/** Every term must hold: a word to find, or a comparison such as depth>=6. */
export function matcher(query: string, defaults: Map<string, unknown>): Test {
  const terms = query
    .replace(/\s*([<>!]?=|[<>])\s*/g, "$1")
    .split(/\s+/)
    .filter(Boolean);
  const tests = terms.map((term) => testOf(term, defaults));
  return (run) => tests.every((test) => test(run));
}
