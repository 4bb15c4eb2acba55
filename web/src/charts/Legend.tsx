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
