import { expect, test } from "vitest";
import { aRun, seconds } from "../testing";
import { matcher } from "./filter";

const defaults = new Map<string, unknown>([
  ["depth", "auto"],
  ["l2_leaf_reg", 3],
]);
const runs = [
  aRun({ id: 1, name: "Baseline", score: 0.31, fingerprint: "ab12", tags: ["keep"], note: "Leaky?" }),
  aRun({ id: 2, device: "gpu:0", score: 0.29, params: { depth: 10, grow_policy: "Lossguide" } }),
  aRun({ id: 3, state: "failed", score: null, seconds: seconds(30), params: { depth: 4, l2_leaf_reg: 10 } }),
];

test.each([
  ["", [1, 2, 3]],
  ["baseline", [1]],
  ["gpu", [2]],
  ["leaky", [1]],
  ["tag:keep", [1]],
  ["tag:kee", []],
  ["-tag:keep", [2, 3]],
  ["ab1", [1]],
  ["depth>=6", [2]],
  ["depth >= 4  time<10", [2]],
  ["depth=auto", [1]],
  ["depth!=4", [1, 2]],
  ["l2_leaf_reg=3", [1, 2]],
  ["grow_policy=lossguide", [2]],
  ["score<0.3", [2]],
  ["depth>", [1, 2, 3]],
  ["unknown>1", []],
])("%j finds %j", (query, ids) => {
  expect(runs.filter(matcher(query, defaults)).map((run) => run.id)).toEqual(ids);
});
