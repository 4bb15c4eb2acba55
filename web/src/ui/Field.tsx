import { useId, type ReactNode } from "react";
import styles from "./Field.module.css";

interface Props {
  label: ReactNode;
  hint?: ReactNode;
  /** Renders the control, which must take the props that tie it to its label and hint. */
  children: (control: { id: string; "aria-describedby": string }) => ReactNode;
}

export function Field({ label, hint, children }: Props) {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-hint` })}
      <p id={`${id}-hint`} className="muted small">
        {hint}
      </p>
    </div>
  );
}
