import { expect, test } from "vitest";
import type { Parameter } from "../api/types";
import { applicable, draftOf, gridSize, requestOf, settingsOf } from "./draft";

const types = {
  border_count: "integer",
  learning_rate: "number",
  grow_policy: "choice",
  refit: "boolean",
  recipe: "text",
  ctr_priors: "numbers",
  ignored_features: "columns",
  monotone_constraints: "assignment",
} as const;
const parameters = Object.entries(types).map(([name, type]): Parameter => ({
  name,
  type,
  group: "",
  basic: true,
  help: "",
  default: null,
}));

test("lists make a grid, and single values do not", () => {
  const settings = settingsOf(parameters, {
    border_count: ["32, 128 254;1024, 32,"],
    learning_rate: [" 0.1 "],
    grow_policy: ["Depthwise", "Lossguide"],
  });
  expect(requestOf(settings)).toEqual({
    params: { learning_rate: "0.1" },
    grid: { border_count: ["32", "128", "254", "1024"], grow_policy: ["Depthwise", "Lossguide"] },
  });
  expect(gridSize(settings, ["cpu", "gpu:0"])).toBe(16);
});

test("commas stay inside a value that is a list itself", () => {
  const settings = settingsOf(parameters, { ctr_priors: ["0, 1; 0.5"], ignored_features: [["a, b", "c;d"]] });
  expect(requestOf(settings)).toEqual({
    params: { ignored_features: ["a, b", "c;d"] },
    grid: { ctr_priors: ["0, 1", "0.5"] },
  });
});

test("empty fields set nothing, but no columns can be tried against some", () => {
  expect(settingsOf(parameters, { border_count: [" "], refit: [], ignored_features: [[]] })).toEqual([]);
  expect(requestOf(settingsOf(parameters, { ignored_features: [[], ["a"]] })).grid).toEqual({
    ignored_features: [[], ["a"]],
  });
});

test("a clone asks for what its source did, as one run", () => {
  const source = {
    learning_rate: 0.012345678,
    refit: false,
    ctr_priors: [0, 1],
    ignored_features: ["a"],
    monotone_constraints: { "a;b": 1 },
  };
  expect(requestOf(settingsOf(parameters, draftOf(parameters, source)))).toEqual({
    params: {
      learning_rate: "0.012345678",
      refit: "false",
      ctr_priors: "[0,1]",
      ignored_features: ["a"],
      monotone_constraints: '{"a;b":1}',
    },
    grid: {},
  });
});

test("a recipe is one value, whatever it holds", () => {
  const recipe = "a = count(b, c) # one; two\nd = a + 1";
  expect(requestOf(settingsOf(parameters, { recipe: [recipe] }))).toEqual({ params: { recipe }, grid: {} });
});

test("only the chosen trainer's parameters apply", () => {
  const row: Parameter = { name: "", type: "integer", group: "", basic: true, help: "", default: null };
  const table: Parameter[] = [
    { ...row, name: "trainer", default: "boosting" },
    { ...row, name: "depth", trainer: "boosting" },
    { ...row, name: "knn_neighbors", trainer: "knn" },
  ];
  expect(applicable(table, {}).map(({ name }) => name)).toEqual(["trainer", "depth"]);
  expect(applicable(table, { trainer: ["knn"] }).map(({ name }) => name)).toEqual(["trainer", "knn_neighbors"]);
});
