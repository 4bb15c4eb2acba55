import type { Key } from "../charts/Legend";
import { formatCount, formatRough } from "../lib/format";
import styles from "./RacePlot.module.css";

export interface Racer extends Key {
  points: { size: number; seconds: number }[];
}

export interface Mark extends Key {
  size: number;
}

interface Props {
  label: string;
  unit: string;
  racers: Racer[];
  marks: Mark[];
}

const [width, height] = [520, 240];
const frame = { left: 52, right: width - 14, top: 10, bottom: height - 26 };
const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function formatBrief(seconds: number): string {
  if (seconds < 1e-6) return `${formatRough(seconds * 1e9)} ns`;
  if (seconds < 1e-3) return `${formatRough(seconds * 1e6)} µs`;
  return seconds < 1 ? `${formatRough(seconds * 1e3)} ms` : `${formatRough(seconds)} s`;
}

/** A logarithmic axis between two pixels, with a tick at each power of ten. */
function logAxis(values: number[], from: number, to: number) {
  const [low, high] = [Math.log10(Math.min(...values)) - 0.15, Math.log10(Math.max(...values)) + 0.15];
  const first = Math.ceil(low);
  return {
    ticks: Array.from({ length: Math.floor(high) - first + 1 }, (_, index) => Number(`1e${first + index}`)),
    place: (value: number) => from + ((to - from) * (Math.log10(value) - low)) / (high - low),
  };
}

/** Time against size, both logarithmic, with a mark wherever a GPU starts to win. */
export function RacePlot({ label, unit, racers, marks }: Props) {
  const all = racers.flatMap(({ points }) => points);
  const [sizes, times] = [all.map(({ size }) => size), all.map(({ seconds }) => seconds)];
  const [x, y] = [logAxis(sizes, frame.left, frame.right), logAxis(times, frame.bottom, frame.top)];
  return (
    <svg className={styles.plot} role="img" aria-label={label} viewBox={`0 0 ${width} ${height}`}>
      {x.ticks.map((tick) => (
        <text key={tick} x={x.place(tick)} y={frame.bottom + 18} textAnchor="middle">
          {compact.format(tick)}
        </text>
      ))}
      {y.ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${y.place(tick)})`}>
          <line className={styles.grid} x1={frame.left} x2={frame.right} />
          <text x={frame.left - 8} dy="0.32em" textAnchor="end">
            {formatBrief(tick)}
          </text>
        </g>
      ))}
      {marks.map((mark) => (
        <g key={mark.label} className={styles.mark} style={{ color: mark.color }} data-dashed={mark.dashed}>
          <title>{mark.label}</title>
          <path d={`M${x.place(mark.size)} ${frame.bottom}V${frame.top}`} />
          <polygon transform={`translate(${x.place(mark.size)} ${frame.top})`} points="0,0 10,5 0,10" />
        </g>
      ))}
      {racers.map(({ label, color, dashed, points }) => (
        <g key={label} className={styles.racer} style={{ color }} data-dashed={dashed}>
          <path d={`M${points.map(({ size, seconds }) => `${x.place(size)} ${y.place(seconds)}`).join("L")}`} />
          {points.map(({ size, seconds }) => (
            <circle key={size} cx={x.place(size)} cy={y.place(seconds)} r={3}>
              <title>{`${label}, ${formatCount(size)} ${unit}: ${formatBrief(seconds)}`}</title>
            </circle>
          ))}
        </g>
      ))}
    </svg>
  );
}
