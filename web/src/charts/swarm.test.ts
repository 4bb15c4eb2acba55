import { expect, test } from "vitest";
import { swarmOffsets, ticks } from "./swarm";

test("dots in one place spread evenly about the middle, and a lone dot stays on it", () => {
  expect(swarmOffsets([0.5, 0.5, 0.9, 0.5, 0.5])).toEqual([-0.75, -0.25, 0, 0.25, 0.75]);
});

test("ticks are round and inside the range", () => {
  expect(ticks(-2.3, 3.1)).toEqual([-2, -1, 0, 1, 2, 3]);
  expect(ticks(-21000, 64000)).toEqual([-20000, 0, 20000, 40000, 60000]);
});
