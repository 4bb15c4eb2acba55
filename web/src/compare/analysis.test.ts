import { expect, test } from "vitest";
import type { Run } from "../api/types";
import { withoutTransfer } from "../run/phases";
import { aRun, seconds } from "../testing";
import { againstBorderCount, speedUp, twinsOf } from "./analysis";

const gpu = { device: "gpu:0", device_kind: "gpu" } as const;
const runs = [
  aRun({ id: 1, border_count: 128, fingerprint: "a", seconds: seconds(12) }),
  aRun({ id: 2, border_count: 128, fingerprint: "a", seconds: seconds(3, 1), ...gpu }),
  aRun({ id: 3, border_count: 32, fingerprint: "b", seconds: seconds(100) }),
];
const total = (run: Run) => run.seconds.total;

test("runs without a fingerprint are not each other's twins", () => {
  const twins = twinsOf([...runs, aRun({ id: 4 }), aRun({ id: 5 })]);
  expect(twins.map((group) => group.map((run) => run.id))).toEqual([[1, 2]]);
});

test("the speed-up counts only models that both devices trained", () => {
  expect(speedUp(runs, total)).toBe(4);
  expect(speedUp(runs, (run) => withoutTransfer(run.seconds))).toBe(6);
  expect(speedUp(runs.slice(1), total)).toBeUndefined();
});

test("each device has a line, with gaps where it did not run and repeats averaged", () => {
  const { x, lines } = againstBorderCount([...runs, aRun({ id: 4, border_count: 32, seconds: seconds(50) })], total);
  expect(x).toEqual([32, 128]);
  expect(lines).toMatchObject([
    { label: "cpu", values: [75, 12] },
    { label: "gpu:0", values: [null, 3] },
  ]);
});

test("runs that differ in more than border_count are not joined", () => {
  const { lines } = againstBorderCount(
    [aRun({ border_count: 32, params: { depth: 4 } }), aRun({ params: { depth: 8 } })],
    total,
  );
  expect(lines).toMatchObject([
    { label: "cpu depth=4", values: [1, null] },
    { label: "cpu depth=8", values: [null, 1] },
  ]);
});
