import { useMemo, useState, type PointerEvent } from "react";
import { groupBy } from "../lib/collections";
import { formatRough } from "../lib/format";
import { swarmOffsets } from "./swarm";
import styles from "./SwarmPlot.module.css";

/** Each list has an entry for each dot. */
export interface Swarm {
  x: number[];
  /** The percentile of the dot's value, from 0 to 100, or -1 where it has none. */
  shades: number[];
  labels: string[];
}

/** The x at the left edge, and the distance to the right edge. */
interface Extent {
  low: number;
  span: number;
}

const shadeStep = 10;
const reachInPixels = 12;

export const shadeColor = (shade: number): string =>
  shade < 0 ? "var(--series-7)" : `color-mix(in oklch increasing hue, var(--series-1), var(--series-2) ${shade}%)`;

/** A dot's place runs from 0 to 1 across, and from -1 to 1 up and down. */
function dotsOf({ x, shades, labels }: Swarm, { low, span }: Extent) {
  const offsets = swarmOffsets(x.map((value) => (value - low) / span));
  return x.map((value, index) => {
    const shade = shades[index] ?? -1;
    return {
      across: (value - low) / span,
      down: (offsets[index] ?? 0) / 1.5,
      shade: shade < 0 ? shade : shadeStep * Math.round(shade / shadeStep),
      label: labels[index],
      value,
    };
  });
}

type Dot = ReturnType<typeof dotsOf>[number];

function dotUnder(event: PointerEvent, dots: Dot[]): Dot | undefined {
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  const distance = ({ across, down }: Dot) =>
    Math.hypot(left + across * width - event.clientX, top + ((down + 1) * height) / 2 - event.clientY);
  return dots.filter((dot) => distance(dot) < reachInPixels).sort((a, b) => distance(a) - distance(b))[0];
}

/** Dots of one colour are one path of empty lines with round caps, which stay round when the plot stretches. */
function pathsOf(dots: Dot[]) {
  const move = ({ across, down }: Dot) => `M${(1000 * across).toFixed(1)} ${(15 * down).toFixed(1)}h0`;
  return groupBy(dots, (dot) => dot.shade).map(([shade, group]) => (
    <path key={shade} d={group.map(move).join("")} style={{ stroke: shadeColor(shade) }} />
  ));
}

export function SwarmPlot({ swarm, extent }: { swarm: Swarm; extent: Extent }) {
  const dots = useMemo(() => dotsOf(swarm, extent), [swarm, extent]);
  const paths = useMemo(() => pathsOf(dots), [dots]);
  const [hover, setHover] = useState<Dot>();
  const zero = (-1000 * extent.low) / extent.span;
  return (
    <div
      className={styles.plot}
      onPointerMove={(event) => setHover(dotUnder(event, dots))}
      onPointerLeave={() => setHover(undefined)}
    >
      <svg viewBox="0 -15 1000 30" preserveAspectRatio="none" aria-hidden>
        <line x1={zero} x2={zero} y1={-15} y2={15} />
        {paths}
      </svg>
      {hover && (
        <span className={styles.tooltip} style={{ left: `${100 * hover.across}%` }}>
          <span className="muted truncate">{hover.label === "" ? "missing" : hover.label}</span>
          {formatRough(hover.value)}
        </span>
      )}
    </div>
  );
}
