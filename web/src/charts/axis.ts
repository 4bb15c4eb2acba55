import { largest } from "../lib/collections";

const mostTicks = 6;

/** A linear axis between two pixels, with round ticks and some room around the values. */
export function axisOf(values: number[], from: number, to: number) {
  const [least, most] = values.length > 0 ? [-largest(values.map((value) => -value)), largest(values)] : [0, 1];
  const room = 0.08 * (most - least || Math.abs(most) || 1);
  const low = least - room;
  const span = most + room - low;
  const power = 10 ** Math.floor(Math.log10(span / mostTicks));
  const step = power * ([1, 2, 5].find((factor) => span / (factor * power) <= mostTicks) ?? 10);
  const first = Math.ceil(low / step);
  return {
    ticks: Array.from({ length: Math.floor((low + span) / step) - first + 1 }, (_, index) => (first + index) * step),
    place: (value: number) => from + ((to - from) * (value - low)) / span,
  };
}
