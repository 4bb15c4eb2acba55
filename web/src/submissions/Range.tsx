import styles from "./Range.module.css";

interface Props {
  /** Places from 0 to 1. */
  from: number;
  to: number;
  mark: number;
  zero?: number;
  color: string;
}

const percent = (place: number) => `${100 * place}%`;

/** An interval with a dot in it, which illustrates the numbers beside it. */
export function Range({ from, to, mark, zero, color }: Props) {
  return (
    <svg className={styles.range} style={{ color }} aria-hidden>
      <line x2="100%" y1="50%" y2="50%" />
      {zero !== undefined && <line x1={percent(zero)} x2={percent(zero)} y2="100%" />}
      <line className={styles.interval} x1={percent(from)} x2={percent(to)} y1="50%" y2="50%" />
      <circle cx={percent(mark)} cy="50%" r={4.5} />
    </svg>
  );
}
