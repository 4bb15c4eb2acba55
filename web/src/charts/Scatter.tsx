import { formatNumber } from "../lib/format";
import styles from "./Scatter.module.css";
import { axisOf } from "./axis";
import { useWidth } from "./useWidth";

export interface Dot {
  key: string | number;
  x: number;
  y: number;
  color: string;
  title: string;
}

interface Props {
  label: string;
  xName: string;
  yName: string;
  dots: Dot[];
  formatX?: (value: number) => string;
  height?: number;
}

const margin = { left: 62, right: 16, top: 24, bottom: 42 };

export function Scatter({ label, xName, yName, dots, formatX = formatNumber, height = 260 }: Props) {
  const [host, width] = useWidth();
  const right = width - margin.right;
  const bottom = height - margin.bottom;
  const x = axisOf(
    dots.map((dot) => dot.x),
    margin.left,
    right,
  );
  const y = axisOf(
    dots.map((dot) => dot.y),
    bottom,
    margin.top,
  );
  return (
    <div ref={host} className={styles.scatter}>
      <svg role="img" aria-label={label} height={height}>
        {x.ticks.map((tick) => (
          <g key={tick} transform={`translate(${x.place(tick)})`}>
            <line y1={margin.top} y2={bottom} />
            <text y={bottom + 16} textAnchor="middle">
              {formatX(tick)}
            </text>
          </g>
        ))}
        {y.ticks.map((tick) => (
          <g key={tick} transform={`translate(0 ${y.place(tick)})`}>
            <line x1={margin.left} x2={right} />
            <text x={margin.left - 8} dy="0.32em" textAnchor="end">
              {formatNumber(tick)}
            </text>
          </g>
        ))}
        <text y={12}>{yName}</text>
        <text x={right} y={height - 4} textAnchor="end">
          {xName}
        </text>
        {dots.map((dot) => (
          <circle key={dot.key} cx={x.place(dot.x)} cy={y.place(dot.y)} r={5} style={{ fill: dot.color }}>
            <title>{dot.title}</title>
          </circle>
        ))}
      </svg>
    </div>
  );
}
