const paletteSize = 8;

export const seriesColor = (index: number): string => `var(--series-${index % paletteSize})`;

/** A canvas does not read CSS variables: this gives the colour that one has in the present theme. */
export function resolveColor(color: string, element: HTMLElement): string {
  element.style.outlineColor = color;
  return getComputedStyle(element).outlineColor;
}
