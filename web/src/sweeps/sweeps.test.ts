import { expect, test } from "vitest";
import type { Trial } from "../api/sweeps";
import { positionIn, scoredTrials, ticksOf } from "./sweeps";

const cost = { seconds: 0, setup: 0, rounds: 0 };
const trial = (state: Trial["state"], score: number | null, folds: number[]): Trial => ({
  ...{ number: 1, params: {}, note: "", cost, run_id: 1, device: "cpu" },
  ...{ state, score, fold_scores: folds },
});

test("a trial pruned on an easy fold does not look better than those that beat it there", () => {
  const trials = [trial("complete", 5, [1, 9]), trial("pruned", null, [2]), trial("stopped", null, [0])];
  expect(scoredTrials(trials).map((each) => each.estimate)).toEqual([5, 6]);
});

test("values are placed on their dimension's scale", () => {
  const penalty = { name: "l2_leaf_reg", min: 0.1, max: 10, log: true };
  expect(positionIn(penalty, 1)).toBeCloseTo(0.5);
  expect(ticksOf(penalty)).toEqual([0.1, 1, 10]);
  expect(positionIn({ name: "refit", values: [false, true] }, true)).toBe(0.75);
});
