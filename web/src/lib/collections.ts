const collator = new Intl.Collator("en", { numeric: true });

/** Orders numbers as numbers, before any text, and text with its digits as numbers (gpu:2 before gpu:10). */
export function compareValues(a: string | number, b: string | number): number {
  if (typeof a === "number") return typeof b === "number" ? a - b : -1;
  return typeof b === "number" ? 1 : collator.compare(a, b);
}

export const distinct = <T>(items: T[]): T[] => [...new Set(items)];

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: number[]): number => sum(values) / values.length;

/** Math.max without spreading, which overflows the stack on long lists. */
export const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

export type Group<T> = [T, ...T[]];

/** Groups in order of first appearance. */
export function groupBy<T, K>(items: T[], key: (item: T) => K): [K, Group<T>][] {
  const groups = new Map<K, Group<T>>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return [...groups];
}

export function toggled<T>(items: T[], item: T): T[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

export const contains = (text: string, part: string): boolean => text.toLowerCase().includes(part.trim().toLowerCase());
