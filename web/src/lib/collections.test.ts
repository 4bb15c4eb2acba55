import { expect, test } from "vitest";
import { compareValues } from "./collections";

test("numbers sort as numbers, before text", () => {
  const values = ["auto", 1024, "gpu:10", 0.05, 32, -3, "gpu:2", 0.1];
  expect(values.toSorted(compareValues)).toEqual([-3, 0.05, 0.1, 32, 1024, "auto", "gpu:2", "gpu:10"]);
});
