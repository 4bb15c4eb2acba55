import type { NewRuns, Parameter } from "../api/types";
import { valueText } from "../runs/parameters";

/** Text, or a set of column names. */
export type Value = string | string[];

/** What the form holds for each parameter: the text as typed, the pressed choices, or the picked sets of columns. */
export type Draft = Partial<Record<string, Value[]>>;

export const isScalar = ({ type }: Parameter): boolean => type === "integer" || type === "number";

export const choicesOf = ({ type, choices }: Parameter): string[] | undefined =>
  type === "boolean" ? ["true", "false"] : choices;

const unquotedSemicolon = /;(?=(?:[^"]*"[^"]*")*[^"]*$)/;

/** The different values that a field lists. Where a value can hold commas itself, semicolons part them. */
export function valuesOf(parameter: Parameter, entry: Value[] = []): Value[] {
  if (parameter.type === "text") return entry.filter((text) => String(text).trim() !== "");
  const separator = isScalar(parameter) ? /[\s,;]+/ : unquotedSemicolon;
  const values = entry.flatMap((item): Value[] =>
    typeof item === "string"
      ? item
          .split(separator)
          .map((part) => part.trim())
          .filter(Boolean)
      : [item],
  );
  const different = [...new Map(values.map((value) => [valueText(value), value])).values()];
  // An empty set of columns matters only beside another set.
  return different.length === 1 && different[0]?.length === 0 ? [] : different;
}

/** The parameters that the chosen trainer has. The draft keeps the others' values, in case it is chosen again. */
export function applicable(parameters: Parameter[], draft: Draft): Parameter[] {
  const chosen = draft.trainer?.[0] ?? parameters.find(({ name }) => name === "trainer")?.default;
  return parameters.filter(({ trainer }) => !trainer || trainer === chosen);
}

export interface Setting {
  name: string;
  values: Value[];
}

export function settingsOf(parameters: Parameter[], draft: Draft): Setting[] {
  return parameters
    .map((parameter) => ({ name: parameter.name, values: valuesOf(parameter, draft[parameter.name]) }))
    .filter(({ values }) => values.length > 0);
}

export const gridSize = (settings: Setting[], devices: string[]): number =>
  settings.reduce((size, { values }) => size * values.length, devices.length);

export function requestOf(settings: Setting[]): Pick<NewRuns, "params" | "grid"> {
  return {
    params: Object.fromEntries(
      settings.flatMap(({ name, values }) => (values.length === 1 ? [[name, values[0]]] : [])),
    ),
    grid: Object.fromEntries(settings.flatMap(({ name, values }) => (values.length > 1 ? [[name, values]] : []))),
  };
}

/** Fills the form from a run's parameters, or from a pasted dictionary that the server has read. */
export function draftOf(parameters: Parameter[], values: Record<string, unknown>): Draft {
  const entryOf = ({ name, type }: Parameter): Value[] => {
    const value = values[name];
    return [type === "columns" && Array.isArray(value) ? value.map(String) : valueText(value)];
  };
  return Object.fromEntries(parameters.filter(({ name }) => name in values).map((row) => [row.name, entryOf(row)]));
}
