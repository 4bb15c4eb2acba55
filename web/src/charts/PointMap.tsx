import clsx from "clsx";
import { memo, useMemo, useState, type PointerEvent, type ReactNode } from "react";
import { encloses, fitted, nearest, type Point } from "./plane";
import styles from "./PointMap.module.css";
import { useWidth } from "./useWidth";

export interface Spot extends Point {
  key: number;
  color: string;
  label?: string;
  square?: boolean;
  ringed?: boolean;
  faded?: boolean;
}

interface Props {
  label: string;
  /** Later spots lie on top, and have the first claim to room for a label. */
  spots: Spot[];
  radius: number;
  describe: (key: number) => ReactNode;
  onClick?: (key: number) => void;
  onLasso?: (keys: number[], adding: boolean) => void;
}

const height = 520;
const margin = 36;
const reach = 14;

/** Drops the labels that would run into another. */
function withRoomForLabels(spots: Spot[]): Spot[] {
  const labelled: Spot[] = [];
  for (const spot of spots.toReversed()) {
    const clear = ({ x, y }: Spot) => Math.abs(x - spot.x) > 34 || Math.abs(y - spot.y) > 20;
    if (spot.label && labelled.every(clear)) labelled.push(spot);
  }
  return labelled;
}

const Spots = memo(function Spots({ spots, radius }: { spots: Spot[]; radius: number }) {
  return (
    <>
      {spots.map(({ key, x, y, color, square, ringed, faded }) => (
        <g key={key} className={clsx(styles.spot, faded && styles.faded)} style={{ color }}>
          {ringed && <circle className={styles.ring} cx={x} cy={y} r={radius + 4} />}
          {square ? (
            <rect x={x - radius} y={y - radius} width={2 * radius} height={2 * radius} rx={2} />
          ) : (
            <circle cx={x} cy={y} r={radius} />
          )}
        </g>
      ))}
      {withRoomForLabels(spots).map(({ key, x, y, label }) => (
        <text key={key} x={x} y={y - radius - 7}>
          {label}
        </text>
      ))}
    </>
  );
});

/** Points on a plane without axes, where only their distances mean something. */
export function PointMap({ label, spots, radius, describe, onClick, onLasso }: Props) {
  const [host, width] = useWidth();
  const placed = useMemo(() => fitted(spots, width, height, margin), [spots, width]);
  const [pointer, setPointer] = useState<Point>();
  const [lasso, setLasso] = useState<Point[]>([]);
  const pointed = pointer && lasso.length < 2 ? nearest(placed, pointer, reach) : undefined;

  function pointOf(event: PointerEvent): Point {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }
  function press(event: PointerEvent) {
    if (!onLasso || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setLasso([pointOf(event)]);
  }
  function move(event: PointerEvent) {
    const point = pointOf(event);
    setPointer(point);
    setLasso((drawn) => (drawn.length > 0 ? [...drawn, point] : drawn));
  }
  function release(event: PointerEvent) {
    const end = pointOf(event);
    const dragged = lasso.some(({ x, y }) => Math.hypot(x - end.x, y - end.y) > reach / 2);
    const clicked = !dragged && nearest(placed, end, reach);
    if (clicked) onClick?.(clicked.key);
    else if (lasso.length > 0) {
      const caught = placed.filter((spot) => encloses(lasso, spot)).map(({ key }) => key);
      onLasso?.(caught, event.shiftKey);
    }
    setLasso([]);
  }

  return (
    <div ref={host} className={clsx(styles.map, onLasso && styles.drawable)}>
      <svg
        role="img"
        aria-label={label}
        height={height}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={() => setLasso([])}
        onPointerLeave={() => setPointer(undefined)}
      >
        <Spots spots={placed} radius={radius} />
        {pointed && <circle className={styles.pointed} cx={pointed.x} cy={pointed.y} r={radius + 1} />}
        <polygon points={lasso.map(({ x, y }) => `${x},${y}`).join(" ")} />
      </svg>
      {pointed && (
        <div
          className="tooltip"
          role="tooltip"
          style={{
            ...(pointed.x < width / 2 ? { left: pointed.x + reach } : { right: width - pointed.x + reach }),
            ...(pointed.y < height / 2 ? { top: pointed.y } : { bottom: height - pointed.y }),
          }}
        >
          {describe(pointed.key)}
        </div>
      )}
    </div>
  );
}
