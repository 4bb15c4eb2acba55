import { largest } from "../lib/collections";
import { formatNumber, formatRough } from "../lib/format";
import bars from "./Bars.module.css";
import styles from "./Beeswarm.module.css";
import { Legend } from "./Legend";
import { ticks } from "./swarm";
import { shadeColor, SwarmPlot, type Swarm } from "./SwarmPlot";

interface Props {
  swarms: (Swarm & { name: string; size: number })[];
  xName: string;
  sizeName: string;
}

const keys = [
  { label: "Low value", color: shadeColor(0) },
  { label: "High value", color: shadeColor(100) },
  { label: "Category or missing", color: shadeColor(-1) },
];

export function Beeswarm({ swarms, xName, sizeName }: Props) {
  const all = swarms.flatMap((swarm) => swarm.x);
  const low = -largest([0, ...all.map((x) => -x)]);
  const span = largest([0, ...all]) - low || 1;
  return (
    <figure>
      <ul className={bars.bars}>
        {swarms.map((swarm) => (
          <li key={swarm.name}>
            <span className="truncate" title={swarm.name}>
              {swarm.name}
            </span>
            <SwarmPlot swarm={swarm} extent={{ low, span }} />
            <span className="numeric muted">{formatRough(swarm.size)}</span>
          </li>
        ))}
        <li className={styles.axis} aria-hidden>
          <span>{xName}</span>
          <div>
            {ticks(low, low + span).map((tick) => (
              <span key={tick} style={{ left: `${(100 * (tick - low)) / span}%` }}>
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
