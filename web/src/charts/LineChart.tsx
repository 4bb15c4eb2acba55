import { useEffect, useMemo, useRef, useState } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { formatCount, formatNumber } from "../lib/format";
import { useTheme } from "../lib/theme";
import { Legend, Swatch, type Key } from "./Legend";
import styles from "./LineChart.module.css";
import { plotOptions, type Line, type PlotStyle } from "./plotOptions";

interface Props extends Partial<Omit<PlotStyle, "lines">> {
  label: string;
  xName: string;
  x: number[];
  lines: Line[];
  /** The legend, where it should not list every line. */
  keys?: Key[];
  formatY?: (value: number) => string;
}

interface Hover {
  index: number;
  left: number;
  onRight: boolean;
}

function hoverOf({ cursor, over }: uPlot): Hover | undefined {
  if (cursor.idx == null || cursor.left === undefined) return undefined;
  return { index: cursor.idx, left: over.offsetLeft + cursor.left, onRight: cursor.left > over.clientWidth / 2 };
}

function setDataKeepingZoom(plot: uPlot, data: uPlot.AlignedData) {
  const { min, max } = plot.scales.x ?? {};
  const x = Array.from(plot.data[0]);
  const zoomed = min != null && max != null && x.some((value) => value < min || value > max);
  plot.batch(() => {
    plot.setData(data);
    if (zoomed) plot.setScale("x", { min, max });
  });
}

export function LineChart(props: Props) {
  const { label, xName, x, lines, keys = lines, formatY = formatNumber } = props;
  const { points = false, fromZero = false, height = 250 } = props;
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [hover, setHover] = useState<Hover>();
  const theme = useTheme();

  // As text, the style compares by value: new data alone does not rebuild the plot.
  const style = JSON.stringify({
    points,
    fromZero,
    height,
    lines: lines.map(({ color, dashed, unjoined }) => ({ color, dashed, unjoined })),
  });
  const data = useMemo(
    (): uPlot.AlignedData => [x, ...lines.map(({ values }) => x.map((_, index) => values[index] ?? null))],
    [x, lines],
  );

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const options = plotOptions(element, JSON.parse(style) as PlotStyle, formatY);
    const chart = new uPlot({ ...options, hooks: { setCursor: [(self) => setHover(hoverOf(self))] } }, [[]], element);
    const resizer = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: options.height }));
    resizer.observe(element);
    plot.current = chart;
    return () => {
      resizer.disconnect();
      chart.destroy();
    };
  }, [style, theme, formatY]);

  useEffect(() => {
    if (plot.current) setDataKeepingZoom(plot.current, data);
  }, [data, style, theme, formatY]);

  return (
    <figure className={styles.chart}>
      <div ref={host} role="img" aria-label={label} style={{ height }} />
      {hover && (
        <div className={styles.tooltip} style={{ left: hover.left }} data-flipped={hover.onRight}>
          <strong>
            {xName} {formatCount(x[hover.index] ?? 0)}
          </strong>
          {lines.map((line, index) => {
            const value = line.values[hover.index];
            return value == null ? null : (
              <div key={index} className="inline">
                <Swatch {...line} />
                <span className="muted truncate">{line.label}</span>
                <span className="push numeric">{formatY(value)}</span>
              </div>
            );
          })}
        </div>
      )}
      <figcaption>
        <Legend keys={keys} />
        <span className="push muted small">{xName}</span>
      </figcaption>
    </figure>
  );
}
