import { expect, test } from "vitest";
import { formatBytes, formatNumber, formatPercent, formatScore, formatSeconds } from "./format";

test.each([
  [0.27, "0.27000"],
  [-0.0123456, "-0.012346"],
  [27311.8, "27,312"],
  [0, "0.0000"],
  [1.5e-7, "1.500e-7"],
  [null, "–"],
])("a score of %s reads %s", (score, text) => {
  expect(formatScore(score)).toBe(text);
});

test("a spread has as many decimals as its score", () => {
  expect(formatScore(0.0041234, 0.27)).toBe("0.00412");
  expect(formatScore(812.4, 27311.8)).toBe("812");
});

test.each([
  [0.0004, "<1 ms"],
  [0.25, "250 ms"],
  [0.9999, "1 s"],
  [12.34, "12.3 s"],
  [119.7, "2 min 0 s"],
  [7320, "2 h 2 min"],
])("%s seconds read %s", (seconds, text) => {
  expect(formatSeconds(seconds)).toBe(text);
});

test("large numbers keep every whole digit", () => {
  expect(formatNumber(1700000030)).toBe("1,700,000,030");
  expect(formatNumber(0.123456)).toBe("0.12346");
});

test("bytes take the largest unit that fits", () => {
  expect([0, 1536, 80 * 2 ** 30].map(formatBytes)).toEqual(["0 B", "1.5 KiB", "80 GiB"]);
});

test("a tiny share is not shown as none", () => {
  expect([0, 0.0001, 0.125].map(formatPercent)).toEqual(["0%", "<0.1%", "12.5%"]);
});
