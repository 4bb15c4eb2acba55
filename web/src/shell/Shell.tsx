import { Outlet, ScrollRestoration } from "react-router";
import { useCompetitions } from "../api/queries";
import { FollowLink } from "../logged/FollowLink";
import { UndoNotice } from "../trash/UndoNotice";
import { Notice } from "../ui/Notice";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

export function Shell() {
  const { isRefetchError, error } = useCompetitions();
  return (
    <div className={styles.shell}>
      <a href="#content" className={styles.skip}>
        Skip to content
      </a>
      <Sidebar />
      <main id="content" className="stack">
        {isRefetchError && <Notice tone="bad">{error.message} This page shows what was last loaded.</Notice>}
        <Outlet />
      </main>
      <UndoNotice />
      <FollowLink />
      <ScrollRestoration />
    </div>
  );
}
