import { largest, mean } from "../lib/collections";

/** 1, 2, 3… as far as the longest curve goes. */
export const roundsOf = (curves: number[][]): number[] =>
  Array.from({ length: largest([0, ...curves.map((curve) => curve.length)]) }, (_, index) => index + 1);

/** The mean of the folds that have begun. One that has stopped keeps its last value, so the mean does not jump there. */
export function meanCurve(curves: number[][]): number[] {
  const begun = curves.filter((curve) => curve.length > 0);
  return roundsOf(begun).map((round) => mean(begun.flatMap((curve) => curve[Math.min(round, curve.length) - 1] ?? [])));
}

const shareLeft = 0.03;

/** The index at which the first curve is nearly level. The steep part before it flattens the rest, where runs differ. */
export function endOfStart(curves: number[][]): number {
  const ends = curves.flatMap((curve) => {
    const [first, last] = [curve[0], curve.at(-1)];
    if (first === undefined || last === undefined) return [];
    const end = curve.findIndex((value) => Math.abs(value - last) <= shareLeft * Math.abs(first - last));
    return Math.min(end, Math.floor(curve.length / 2));
  });
  return ends.length > 0 ? Math.min(...ends) : 0;
}
