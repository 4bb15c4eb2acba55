import uPlot from "uplot";
import { largest } from "../lib/collections";
import { resolveColor } from "./colors";
import type { Key } from "./Legend";

export interface Line extends Key {
  /** Draws the values as dots alone. */
  unjoined?: boolean;
  /** One for each x. A line may end early, and passes over nulls. */
  values: (number | null)[];
}

type Pen = Pick<Line, "color" | "dashed" | "unjoined">;

export interface PlotStyle {
  lines: Pen[];
  /** A few marked points on a logarithmic x axis, instead of curves. */
  points: boolean;
  fromZero: boolean;
  height: number;
}

const characterWidth = 6.8;

// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the enum exists in uPlot's types alone.
const logarithmic: uPlot.Scale.Distr = 3;

function axes(color: (css: string) => string, points: boolean, formatY: (value: number) => string): uPlot.Axis[] {
  const common = { stroke: color("var(--muted)"), font: "11px Inter", ticks: { show: false }, gap: 8 };
  const wholeSteps = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
  const atPoints: uPlot.Axis = { splits: (plot) => Array.from(plot.data[0]), filter: (_, splits) => splits };
  return [
    { ...common, grid: { show: false }, size: 26, ...(points ? atPoints : { incrs: wholeSteps }) },
    {
      ...common,
      grid: { stroke: color("var(--line)"), width: 1 },
      space: 32,
      values: (_, splits) => splits.map(formatY),
      // uPlot asks for the size once before it has labels.
      size: (_, labels: string[] | null) =>
        14 + characterWidth * largest([3, ...(labels ?? []).map((label) => label.length)]),
    },
  ];
}

function series(line: Pen, points: boolean, color: (css: string) => string): uPlot.Series {
  const stroke = color(line.color);
  if (line.unjoined) return { stroke, paths: () => null, points: { show: true, size: 6, fill: stroke } };
  // Equal scores put lines exactly on top of each other: a dot inside a ring shows both.
  const marks = line.dashed ? { size: 6, fill: stroke } : { size: 12, fill: color("var(--surface)") };
  return {
    stroke,
    width: line.dashed && !points ? 1.2 : 1.8,
    dash: line.dashed ? [5, 4].map((length) => length * uPlot.pxRatio) : undefined,
    spanGaps: true,
    pxAlign: false,
    points: { show: points, width: 2, ...marks },
  };
}

export function plotOptions(host: HTMLElement, style: PlotStyle, formatY: (value: number) => string): uPlot.Options {
  const { lines, points, fromZero, height } = style;
  const color = (css: string) => resolveColor(css, host);
  return {
    width: host.clientWidth,
    height,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: !points }, points: { size: 6 } },
    scales: {
      x: points
        ? { time: false, distr: logarithmic, log: 2, range: (_, min, max) => [min / 1.2, max * 1.2] }
        : { time: false },
      y: fromZero ? { range: (_, __, max) => [0, 1.12 * max] } : {},
    },
    axes: axes(color, points, formatY),
    series: [{}, ...lines.map((line) => series(line, points, color))],
  };
}
