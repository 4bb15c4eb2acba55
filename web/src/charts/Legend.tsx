import { rampColor } from "./colors";
import styles from "./Legend.module.css";

export interface Key {
  label: string;
  color: string;
  dashed?: boolean;
}

export function Swatch({ color, dashed }: Omit<Key, "label">) {
  return <span className={dashed ? styles.dashed : styles.solid} style={{ color }} />;
}

export function Legend({ keys }: { keys: Key[] }) {
  return (
    <ul className={styles.legend}>
      {keys.map(({ label, color, dashed }, index) => (
        <li key={index} className="inline">
          <Swatch color={color} dashed={dashed} />
          {label}
        </li>
      ))}
    </ul>
  );
}

/** The key to `rampColor`, with what its two ends stand for. */
export function RampLegend({ name, from, to }: { name: string; from: string; to: string }) {
  const background = `linear-gradient(to right in oklch, ${[0, 0.5, 1].map(rampColor).join(", ")})`;
  return (
    <div className={styles.legend}>
      <span className="inline">
        {name}: {from} <span className={styles.ramp} style={{ background }} /> {to}
      </span>
    </div>
  );
}
