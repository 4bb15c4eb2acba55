import { expect, test } from "vitest";
import type { Run } from "../api/types";
import { aRun, logloss } from "../testing";
import { nextStep } from "./nextStep";

const competition = { id: 1, problem: "", metric: logloss };
const unscored = (id: number, state: Run["state"]) => aRun({ id, state, score: null });

test.each<[string, Run[], string]>([
  ["no runs", [], "/competitions/1/new-run"],
  ["only a cancelled run", [unscored(1, "cancelled")], "/competitions/1/new-run"],
  ["the first runs under way", [unscored(2, "queued"), unscored(1, "running")], "/competitions/1/runs/1"],
  ["one score", [aRun({ id: 7 })], "/competitions/1/new-run?from=7"],
  ["a failure after it", [unscored(8, "failed"), aRun({ id: 7 })], "/competitions/1/runs/8"],
  ["several scores", [aRun({ id: 9 }), unscored(8, "failed"), aRun({ id: 7 })], "/competitions/1/compare?runs=7,9"],
])("the step after %s", (_, runs, to) => {
  expect(nextStep(competition, runs).to).toBe(to);
});

test("a problem with the data comes before all else", () => {
  const step = nextStep({ ...competition, problem: "Choose the target." }, [aRun({})]);
  expect(step).toMatchObject({ why: "Choose the target.", to: "/competitions/1/data" });
});
