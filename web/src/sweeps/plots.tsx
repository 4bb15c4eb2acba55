import { useId } from "react";
import type { Dimension } from "../api/sweeps";
import type { Key } from "../charts/Legend";
import { formatScore } from "../lib/format";
import { describeParameters, shortLabel } from "../runs/parameters";
import styles from "./plots.module.css";
import { positionIn, ticksOf, type ScoredTrial } from "./sweeps";

const [best, leading, other, pruned] = [
  { label: "Best", color: "var(--series-2)" },
  { label: "Best fifth", color: "var(--series-0)" },
  { label: "Complete", color: "color-mix(in srgb, var(--series-0) 35%, transparent)" },
  { label: "Pruned (score estimated)", color: "color-mix(in srgb, var(--muted) 30%, transparent)" },
];

export const trialKeys: Key[] = [best, leading, other, pruned];

interface Props {
  /** Best first. */
  trials: ScoredTrial[];
  space: Dimension[];
}

/** Worst first, so that the best are drawn on top. */
function marksOf(trials: ScoredTrial[]) {
  const complete = trials.filter((trial) => trial.state === "complete");
  return trials.toReversed().map((trial) => {
    const rank = complete.indexOf(trial);
    const { color } = rank < 0 ? pruned : rank === 0 ? best : rank < trials.length / 5 ? leading : other;
    const title = `Trial ${trial.number}: ${formatScore(trial.estimate)}\n${describeParameters(trial.params)}`;
    return { trial, color, title };
  });
}

function scoreAxis(trials: ScoredTrial[]) {
  const scores = trials.map((trial) => trial.estimate);
  const [min, max] = [Math.min(...scores), Math.max(...scores)];
  const position = (score: number) => (max > min ? (score - min) / (max - min) : 0.5);
  const ticks = max > min ? [min, (min + max) / 2, max] : [min];
  return { position, ticks: ticks.map((score) => ({ at: position(score), label: formatScore(score) })) };
}

const dimensionTicks = (dimension: Dimension) =>
  ticksOf(dimension).map((value) => ({ at: positionIn(dimension, value), label: shortLabel(value) }));

const percent = (share: number) => `${100 * share}%`;

export function ParallelCoordinates({ trials, space }: Props) {
  const score = scoreAxis(trials);
  const axes = [
    ...space.map((each) => ({ name: each.name, ticks: dimensionTicks(each) })),
    { name: "score", ...score },
  ];
  const [top, height] = [30, 240];
  const x = (axis: number) => (axis + 0.5) / axes.length;
  const y = (position: number) => top + height * (1 - position);
  const pointsOf = ({ params, estimate }: ScoredTrial) =>
    [...space.map((each) => positionIn(each, params[each.name])), score.position(estimate)]
      .map((position, axis) => `${x(axis)},${y(position)}`)
      .join(" ");
  const whole = top + height + 8;
  return (
    <svg className={styles.plot} height={whole} role="img" aria-label="Each trial's parameters and score">
      <svg viewBox={`0 0 1 ${whole}`} preserveAspectRatio="none">
        {marksOf(trials).map(({ trial, color, title }) => (
          <polyline key={trial.number} points={pointsOf(trial)} stroke={color}>
            <title>{title}</title>
          </polyline>
        ))}
      </svg>
      {axes.map(({ name, ticks }, axis) => (
        <g key={name}>
          <line x1={percent(x(axis))} x2={percent(x(axis))} y1={y(1)} y2={y(0)} />
          <text x={percent(x(axis))} y={12} textAnchor="middle" className={styles.name}>
            {name}
          </text>
          {ticks.map(({ at, label }, index) => (
            <text key={index} x={percent(x(axis))} dx={6} y={y(at) + 4}>
              {label}
            </text>
          ))}
        </g>
      ))}
    </svg>
  );
}

function ScoreAgainst({ trials, dimension }: { trials: ScoredTrial[]; dimension: Dimension }) {
  const nameId = useId();
  const score = scoreAxis(trials);
  const [left, top, height] = [0.2, 8, 130];
  const x = (position: number) => percent(left + (0.97 - left) * position);
  const y = (position: number) => top + height * (1 - position);
  return (
    <svg className={styles.plot} height={top + height + 40} role="img" aria-labelledby={nameId}>
      {score.ticks.map(({ at, label }, index) => (
        <g key={index}>
          <line x1={x(0)} x2={x(1)} y1={y(at)} y2={y(at)} opacity={0.5} />
          <text x={x(0)} dx={-8} y={y(at) + 4} textAnchor="end">
            {label}
          </text>
        </g>
      ))}
      {dimensionTicks(dimension).map(({ at, label }, index) => (
        <text key={index} x={x(at)} y={y(0) + 18} textAnchor="middle">
          {label}
        </text>
      ))}
      <text id={nameId} x={x(0.5)} y={y(0) + 36} textAnchor="middle" className={styles.name}>
        {dimension.name}
      </text>
      {marksOf(trials).map(({ trial, color, title }) => (
        <circle
          key={trial.number}
          cx={x(positionIn(dimension, trial.params[dimension.name]))}
          cy={y(score.position(trial.estimate))}
          r={4}
          fill={color}
        >
          <title>{title}</title>
        </circle>
      ))}
    </svg>
  );
}

export function ScoreAgainstEach({ trials, space }: Props) {
  return (
    <div className={styles.multiples}>
      {space.map((dimension) => (
        <ScoreAgainst key={dimension.name} trials={trials} dimension={dimension} />
      ))}
    </div>
  );
}
