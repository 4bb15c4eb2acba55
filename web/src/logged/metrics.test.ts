import { expect, test } from "vitest";
import { pathOfLink } from "./link";
import { align, isCost } from "./metrics";

test("a metric's name says which way is better", () => {
  const costs = ["loss", "val_loss", "valid_0-binary_logloss", "test/RMSE", "validLoss", "merror", "valid-l2"];
  const gains = ["auc", "val_accuracy", "r2_score", "f1", "neg_log_loss", "dice", "precision"];
  expect([...costs, ...gains].filter(isCost)).toEqual(costs);
});

test("aligning curves loses no point", () => {
  const first = { steps: [0, 2, 2], values: [1, 5, 9] };
  expect(align([first, { steps: [1, 2], values: [3, 4] }])).toEqual({
    x: [0, 1, 2, 2],
    values: [
      [1, null, 5, 9],
      [null, 3, 4, null],
    ],
  });
});

test("the client's links lead to the run and to the runs table", () => {
  expect(pathOfLink("#/experiments/3/runs/9f00aa11bb22cc330000000000000017")).toBe("/competitions/3/runs/17");
  expect(pathOfLink("#/experiments/3")).toBe("/competitions/3/runs");
  expect(pathOfLink("#content")).toBeUndefined();
});
