import { expect, test } from "vitest";
import { aRun, logloss } from "../testing";
import { bestSoFar, ranked } from "./runs";

const runs = [
  aRun({ id: 5, score: 0.2 }),
  aRun({ id: 4, score: 0.1, metric: "auc" }),
  aRun({ id: 3, score: null }),
  aRun({ id: 2, score: 0.2 }),
  aRun({ id: 1, score: 0.3 }),
];
const rising = { ...logloss, higher_is_better: true };

test("ranking follows the metric's direction and leaves out other metrics' scores", () => {
  expect(ranked(runs, logloss).map((run) => run.id)).toEqual([2, 5, 1]);
  expect(ranked(runs, rising).map((run) => run.id)).toEqual([1, 2, 5]);
});

test("the best so far never gets worse", () => {
  expect(bestSoFar([3, 4, 2, 5], logloss)).toEqual([3, 3, 2, 2]);
  expect(bestSoFar([3, 4, 2, 5], rising)).toEqual([3, 4, 4, 5]);
});
