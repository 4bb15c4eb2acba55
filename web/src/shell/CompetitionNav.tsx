import {
  Blend,
  CirclePlus,
  CopyCheck,
  FlaskConical,
  GitCompareArrows,
  House,
  List,
  LoaderCircle,
  Rocket,
  Rows3,
  Send,
  SlidersHorizontal,
  Table2,
  Waypoints,
} from "lucide-react";
import type { Competition } from "../api/types";
import { formatCount } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { countActive, countAll } from "../runs/runs";
import { NavGroup, NavItem } from "./NavItem";
import styles from "./Sidebar.module.css";

export function CompetitionNav({ competition }: { competition: Competition }) {
  const { id, name, runs } = competition;
  return (
    <nav aria-label="Competition" className={styles.competition}>
      <strong className="truncate" title={name}>
        {name}
      </strong>
      <NavItem to={competitionPath(id)} end icon={House} title="Home" />
      <NavGroup title="Prepare">
        <NavItem to={competitionPath(id, "data")} icon={Table2} title="Data" />
        <NavItem to={competitionPath(id, "duplicates")} icon={CopyCheck} title="Duplicates" />
        <NavItem to={competitionPath(id, "folds")} icon={Rows3} title="Folds" />
        <NavItem to={competitionPath(id, "recipes")} icon={FlaskConical} title="Recipes" />
      </NavGroup>
      <NavGroup title="Train">
        <NavItem to={competitionPath(id, "new-run")} icon={CirclePlus} title="New run" />
        <NavItem to={competitionPath(id, "sweeps")} icon={SlidersHorizontal} title="Sweeps" />
        <NavItem to={competitionPath(id, "autopilot")} icon={Rocket} title="Autopilot" />
      </NavGroup>
      <NavGroup title="Choose">
        <NavItem to={competitionPath(id, "runs")} icon={List} title="Runs">
          <span className="push inline muted small" aria-hidden>
            {countActive(runs) > 0 && <LoaderCircle className="spin" />}
            {countAll(runs) > 0 && formatCount(countAll(runs))}
          </span>
        </NavItem>
        <NavItem to={competitionPath(id, "compare")} icon={GitCompareArrows} title="Compare" />
        <NavItem to={competitionPath(id, "map")} icon={Waypoints} title="Map" />
        <NavItem to={competitionPath(id, "blend")} icon={Blend} title="Blend" />
        <NavItem to={competitionPath(id, "submissions")} icon={Send} title="Submissions" />
      </NavGroup>
    </nav>
  );
}
