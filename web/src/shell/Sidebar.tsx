import { Cpu, LayoutGrid, ListOrdered, Moon, Sun, Trash2 } from "lucide-react";
import { Link, useParams } from "react-router";
import { useCompetitions, useSystem } from "../api/queries";
import { setTheme, useTheme } from "../lib/theme";
import { SignOut } from "../session/SignOut";
import { IconButton } from "../ui/Button";
import { CompetitionNav } from "./CompetitionNav";
import { NavItem } from "./NavItem";
import styles from "./Sidebar.module.css";

function ThemeSwitch() {
  const other = useTheme() === "dark" ? "light" : "dark";
  return (
    <IconButton label={`Use the ${other} theme`} icon={other === "dark" ? Moon : Sun} onClick={() => setTheme(other)} />
  );
}

export function Sidebar() {
  const { competitionId } = useParams();
  const competition = useCompetitions().data?.find(({ id }) => id === Number(competitionId));
  const version = useSystem().data?.version;
  return (
    <header className={styles.sidebar}>
      <Link to="/" className={styles.brand}>
        <img src="/favicon.svg" alt="" width={24} height={24} />
        Podium
      </Link>
      <nav aria-label="Workspace" className={styles.workspace}>
        <NavItem to="/" end icon={LayoutGrid} title="Competitions" />
        <NavItem to="/queue" icon={ListOrdered} title="Queue" />
        <NavItem to="/devices" icon={Cpu} title="Devices" />
        <NavItem to="/trash" icon={Trash2} title="Trash" />
      </nav>
      {competition && <CompetitionNav competition={competition} />}
      <div className={styles.foot}>
        <span className="muted small truncate">{version && `Version ${version}`}</span>
        <div className="inline">
          <SignOut />
          <ThemeSwitch />
        </div>
      </div>
    </header>
  );
}
