import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Notice.module.css";

const icons = { muted: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface Props {
  tone?: keyof typeof icons;
  title?: string;
  children: ReactNode;
}

export function Notice({ tone = "muted", title, children }: Props) {
  const Icon = icons[tone];
  return (
    <div className={styles.notice} style={{ color: `var(--${tone})` }} role={tone === "bad" ? "alert" : "note"}>
      <Icon />
      <div>
        {title && <strong>{title}</strong>}
        <div>{children}</div>
      </div>
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null }) {
  return error && <Notice tone="bad">{error.message}</Notice>;
}

export function Notices({ notices }: { notices: string[] }) {
  if (notices.length === 0) return null;
  return (
    <Notice tone="warn">
      <ul className={styles.list}>
        {notices.map((notice, index) => (
          <li key={index}>{notice}</li>
        ))}
      </ul>
    </Notice>
  );
}
