import type { ReactNode } from "react";
import styles from "./Page.module.css";

interface Props {
  title: string;
  badges?: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badges, subtitle, actions, children }: Props) {
  return (
    <div className="stack">
      <title>{`${title} · Podium`}</title>
      <header className={styles.header}>
        <div>
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {subtitle && <p className="muted">{subtitle}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}
