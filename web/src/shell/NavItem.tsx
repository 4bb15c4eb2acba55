import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { NavLink } from "react-router";
import styles from "./Sidebar.module.css";

interface Props {
  to: string;
  end?: boolean;
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function NavItem({ to, end, icon: Icon, title, children }: Props) {
  return (
    <NavLink to={to} end={end} className={styles.item}>
      <Icon />
      {title}
      {children}
    </NavLink>
  );
}

export function NavGroup({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={title} className={styles.group}>
      <span aria-hidden>{title}</span>
      {children}
    </div>
  );
}
