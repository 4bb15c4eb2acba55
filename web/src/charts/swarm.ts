import { groupBy, largest } from "../lib/collections";

const slots = 90;

/** Spreads dots that share a place on the x axis (0 to 1) up and down from the middle, within -1 to 1. */
export function swarmOffsets(x: number[]): number[] {
  const piles = groupBy([...x.keys()], (index) => Math.round((x[index] ?? 0) * slots));
  // The square root keeps small piles visible beside a very large one.
  const tallest = Math.sqrt(largest(piles.map(([, pile]) => pile.length)));
  const offsets = x.map(() => 0);
  for (const [, pile] of piles) {
    const reach = Math.sqrt(pile.length) / tallest;
    pile.forEach((index, place) => (offsets[index] = (reach * (2 * place + 1 - pile.length)) / pile.length));
  }
  return offsets;
}

/** Round values from low to high, about five of them. */
export function ticks(low: number, high: number): number[] {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}
