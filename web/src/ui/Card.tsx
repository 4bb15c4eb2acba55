import { useId, type ReactNode } from "react";
import styles from "./Card.module.css";

interface Props {
  title?: string;
  hint?: ReactNode;
  actions?: ReactNode;
  /** Errors or progress, shown between the title and the content. */
  status?: ReactNode;
  /** Lets a table reach the card's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, hint, actions, status, flush, children }: Props) {
  const id = useId();
  return (
    <section className={styles.card} aria-labelledby={title && id}>
      {title && (
        <header>
          <div>
            <h2 id={id}>{title}</h2>
            {hint && <p className="muted small">{hint}</p>}
          </div>
          <div className="row">{actions}</div>
        </header>
      )}
      <div className={styles.status}>{status}</div>
      <div className={flush ? styles.flush : styles.body}>{children}</div>
    </section>
  );
}
