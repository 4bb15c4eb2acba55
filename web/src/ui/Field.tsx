import { useId, type ReactNode } from "react";
import styles from "./Field.module.css";

/** What ties a control to its label and hint. */
export interface ControlProps {
  id: string;
  "aria-describedby": string;
}

interface Props {
  label: ReactNode;
  hint?: ReactNode;
  /** Another layout than label over control over hint. */
  className?: string;
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, hint, className = styles.field, children }: Props) {
  const id = useId();
  return (
    <div className={className}>
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-hint` })}
      <p id={`${id}-hint`} className="muted small">
        {hint}
      </p>
    </div>
  );
}
