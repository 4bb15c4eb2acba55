import { expect, test } from "vitest";
import { encloses, fitted, nearest } from "./plane";

const points = (...pairs: [number, number][]) => pairs.map(([x, y]) => ({ x, y }));

test("both axes get one scale, and equal points go to the middle", () => {
  expect(fitted(points([0, 0], [4, 1]), 100, 100, 10)).toEqual(points([10, 60], [90, 40]));
  expect(fitted(points([3, 3], [3, 3]), 100, 60, 10)).toEqual(points([50, 30], [50, 30]));
});

test("a lasso leaves out what lies in its bay", () => {
  const horseshoe = points([0, 0], [9, 0], [9, 9], [6, 9], [6, 3], [3, 3], [3, 9], [0, 9]);
  expect(points([1, 5], [5, 5], [5, 1], [10, 1]).map((point) => encloses(horseshoe, point))).toEqual([
    true,
    false,
    true,
    false,
  ]);
});

test("the pointer takes the nearest point within reach", () => {
  expect(nearest(points([0, 0], [3, 0]), { x: 2, y: 0 }, 5)).toEqual({ x: 3, y: 0 });
  expect(nearest(points([0, 0]), { x: 6, y: 0 }, 5)).toBeUndefined();
});
