import { groupBy, largest } from "../lib/collections";
import { formatNumber, formatRough } from "../lib/format";
import styles from "./Beeswarm.module.css";
import { Legend } from "./Legend";
import { swarmOffsets, ticks } from "./swarm";

interface Swarm {
  name: string;
  size: number;
  x: number[];
  /** For each dot, its value's percentile from 0 to 100, or -1 where it has none. */
  shades: number[];
}

const shadeStep = 10;

const shadeColor = (shade: number) =>
  shade < 0 ? "var(--series-7)" : `color-mix(in oklab, var(--series-1), var(--series-2) ${shade}%)`;

const keys = [
  { label: "Low value", color: shadeColor(0) },
  { label: "High value", color: shadeColor(100) },
  { label: "Category or missing", color: shadeColor(-1) },
];

/** Dots of one colour are one path of empty lines with round caps, which stay round when the plot stretches. */
function Dots({ swarm, place }: { swarm: Swarm; place: (x: number) => number }) {
  const places = swarm.x.map(place);
  const offsets = swarmOffsets(places);
  const dots = swarm.shades.map((shade, index) => ({
    shade: shade < 0 ? -1 : shadeStep * Math.round(shade / shadeStep),
    move: `M${(1000 * (places[index] ?? 0)).toFixed(1)} ${(10 * (offsets[index] ?? 0)).toFixed(1)}h0`,
  }));
  return (
    <svg viewBox="0 -15 1000 30" preserveAspectRatio="none" aria-hidden>
      <line x1={1000 * place(0)} x2={1000 * place(0)} y1={-15} y2={15} />
      {groupBy(dots, (dot) => dot.shade).map(([shade, group]) => (
        <path key={shade} d={group.map((dot) => dot.move).join("")} style={{ stroke: shadeColor(shade) }} />
      ))}
    </svg>
  );
}

export function Beeswarm({ swarms, xName, sizeName }: { swarms: Swarm[]; xName: string; sizeName: string }) {
  const all = swarms.flatMap((swarm) => swarm.x);
  const low = -largest([0, ...all.map((x) => -x)]);
  const span = largest([0, ...all]) - low || 1;
  const place = (x: number) => (x - low) / span;
  return (
    <figure>
      <ul className={styles.swarms}>
        {swarms.map((swarm) => (
          <li key={swarm.name}>
            <span className="truncate" title={swarm.name}>
              {swarm.name}
            </span>
            <Dots swarm={swarm} place={place} />
            <span className="numeric muted">{formatRough(swarm.size)}</span>
          </li>
        ))}
        <li className={styles.axis} aria-hidden>
          <span>{xName}</span>
          <div>
            {ticks(low, low + span).map((tick) => (
              <span key={tick} style={{ left: `${100 * place(tick)}%` }}>
                {formatNumber(tick)}
              </span>
            ))}
          </div>
          <span>{sizeName}</span>
        </li>
      </ul>
      <Legend keys={keys} />
    </figure>
  );
}
