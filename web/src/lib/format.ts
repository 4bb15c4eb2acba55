export const none = "–";

const formatter = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat("en", options);
const whole = formatter({ maximumFractionDigits: 0 });
const threeDigits = formatter({ maximumSignificantDigits: 3 });
const short = formatter({ maximumSignificantDigits: 5, maximumFractionDigits: 0, roundingPriority: "morePrecision" });
const percentage = formatter({ style: "percent", maximumFractionDigits: 1 });

export const formatCount = (count: number): string => whole.format(count);

export const formatPercent = (share: number): string =>
  share > 0 && share < 0.001 ? "<0.1%" : percentage.format(share);

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

const isExtreme = (value: number) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e12);

/** About five significant digits, without trailing zeros. */
export const formatNumber = (value: number): string =>
  isExtreme(value) ? value.toExponential(2) : short.format(value);

/** Five significant digits with trailing zeros, so that a column of scores lines up. A spread takes its score's. */
export function formatScore(value: number | null | undefined, like = value): string {
  if (value == null || like == null) return none;
  if (isExtreme(like)) return value.toExponential(3);
  const decimals = Math.max(0, 4 - Math.floor(Math.log10(Math.abs(like) || 1)));
  return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export function formatSeconds(seconds: number): string {
  if (seconds < 0.001) return seconds === 0 ? "0 ms" : "<1 ms";
  if (seconds < 0.9995) return `${Math.round(1000 * seconds)} ms`;
  if (seconds < 59.95) return `${threeDigits.format(seconds)} s`;
  const rounded = Math.round(seconds);
  if (rounded < 3600) return `${Math.floor(rounded / 60)} min ${rounded % 60} s`;
  return `${Math.floor(rounded / 3600)} h ${Math.floor(rounded / 60) % 60} min`;
}

const byteUnits = ["B", "KiB", "MiB", "GiB", "TiB"];

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), byteUnits.length - 1);
  return `${threeDigits.format(bytes / 1024 ** power)} ${byteUnits[power] ?? ""}`;
}

const moment = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

export const formatTime = (iso: string): string => moment.format(new Date(iso));

const list = new Intl.ListFormat("en-GB");

export const formatList = (items: string[]): string => list.format(items);

const clock = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });

export const formatClock = (iso: string): string => clock.format(new Date(iso));

export const formatRough = (value: number): string =>
  isExtreme(value) ? value.toExponential(1) : threeDigits.format(value);
