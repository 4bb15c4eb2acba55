import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Badge.module.css";

interface Props {
  color?: string;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ color = "var(--muted)", icon: Icon, title, children }: Props) {
  return (
    <span className={styles.badge} style={{ color }} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
