import { Plus } from "lucide-react";
import { Link, Navigate } from "react-router";
import { useCompetitions } from "../api/queries";
import type { Competition } from "../api/types";
import { formatScore, plural } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { countActive, countAll } from "../runs/runs";
import { Badge } from "../ui/Badge";
import { LinkButton } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import styles from "./CompetitionsPage.module.css";
import { describe } from "./describe";

function Tile({ competition }: { competition: Competition }) {
  const { id, name, problem, metric, best, runs } = competition;
  return (
    <Link to={competitionPath(id)} className={styles.tile}>
      <h2 className="truncate">{name}</h2>
      <p className="muted small">{describe(competition)}</p>
      <div className="row">
        {best && <strong>{formatScore(best.score)}</strong>}
        <span className="muted small">{best ? metric.title : "No score yet"}</span>
        <span className="push inline">
          {problem && <Badge color="var(--warn)">Needs setup</Badge>}
          {countActive(runs) > 0 && <Badge color="var(--accent)">Training</Badge>}
          <Badge>{plural(countAll(runs), "run")}</Badge>
        </span>
      </div>
    </Link>
  );
}

const newCompetition = (
  <LinkButton to="/new" variant="primary" icon={Plus}>
    New competition
  </LinkButton>
);

export function CompetitionsPage() {
  return (
    <Loaded query={useCompetitions()}>
      {(competitions) =>
        competitions.length === 0 ? (
          <Navigate to="/new" replace />
        ) : (
          <Page title="Competitions" actions={newCompetition}>
            <div className={styles.tiles}>
              {competitions.map((competition) => (
                <Tile key={competition.id} competition={competition} />
              ))}
            </div>
          </Page>
        )
      }
    </Loaded>
  );
}
