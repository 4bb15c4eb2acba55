import { expect, test } from "vitest";
import { meanCurve } from "./curves";

test("a stopped fold keeps its last value, and one that has not begun is left out", () => {
  expect(meanCurve([[8, 4, 2], [6, 4], []])).toEqual([7, 4, 3]);
  expect(meanCurve([])).toEqual([]);
});
