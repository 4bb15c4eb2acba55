import type { ReactNode } from "react";
import styles from "./Callout.module.css";

/** A suggestion, with the button that follows it as its child. */
export function Callout({ title, text, children }: { title: string; text: string; children: ReactNode }) {
  return (
    <div className={styles.callout}>
      <div>
        <h2>{title}</h2>
        <p className="muted">{text}</p>
      </div>
      {children}
    </div>
  );
}
