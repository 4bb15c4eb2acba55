import { NavLink } from "react-router";
import styles from "./Tabs.module.css";

/** Each tab is a page of its own, so that its address can be shared. */
export function Tabs({ label, tabs }: { label: string; tabs: { to: string; title: string }[] }) {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map(({ to, title }) => (
        <NavLink key={to} to={to} end preventScrollReset>
          {title}
        </NavLink>
      ))}
    </nav>
  );
}
