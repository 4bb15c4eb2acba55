const paletteSize = 8;

export const seriesColor = (index: number): string => `var(--series-${index % paletteSize})`;

/** A canvas does not read CSS variables: this gives the colour that one has in the present theme. */
export function resolveColor(color: string, element: HTMLElement): string {
  element.style.outlineColor = color;
  return getComputedStyle(element).outlineColor;
}

/** From yellow through teal to violet, for a share from 0 to 1. */
export function rampColor(share: number): string {
  const [from, to, part] = share < 0.5 ? [3, 1, 2 * share] : [1, 0, 2 * share - 1];
  return `color-mix(in oklch, ${seriesColor(to)} ${Math.round(100 * part)}%, ${seriesColor(from)})`;
}

/** Colours values by their rank, so that an outlier does not leave all others alike. */
export function rampOf(values: number[]): (value: number) => string {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const ranks = new Map(sorted.map((value, rank) => [value, sorted.length > 1 ? rank / (sorted.length - 1) : 1]));
  return (value) => rampColor(ranks.get(value) ?? 0);
}
