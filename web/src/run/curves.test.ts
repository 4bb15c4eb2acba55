import { expect, test } from "vitest";
import { endOfStart, meanCurve } from "./curves";

test("a stopped fold keeps its last value, and one that has not begun is left out", () => {
  expect(meanCurve([[8, 4, 2], [6, 4], []])).toEqual([7, 4, 3]);
  expect(meanCurve([])).toEqual([]);
});

test("the start ends where a falling or rising curve levels, and takes half of it at most", () => {
  expect(endOfStart([[100, 30, 2, 2, 1, 1, 0, 0], []])).toBe(2);
  expect(endOfStart([[0.5, 0.89, 0.9, 0.9, 0.9, 0.9]])).toBe(1);
  expect(endOfStart([[6, 5, 4, 3, 2, 1]])).toBe(3);
  expect(endOfStart([[]])).toBe(0);
});
