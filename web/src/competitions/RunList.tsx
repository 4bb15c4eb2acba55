import { Link } from "react-router";
import type { Run } from "../api/types";
import { competitionPath } from "../lib/paths";
import { Outcome } from "../runs/Outcome";
import { RunLink } from "../runs/RunLink";
import { SourceBadge } from "../runs/SourceBadge";
import { Card } from "../ui/Card";
import { useCompetition } from "./context";

const shown = 7;

export function RunList({ title, runs }: { title: string; runs: Run[] }) {
  const { id, fold_schemes: schemes } = useCompetition();
  const all = <Link to={competitionPath(id, "runs")}>All runs</Link>;
  return (
    <Card title={title} actions={all} flush>
      <table>
        <tbody>
          {runs.slice(0, shown).map((run) => (
            <tr key={run.id}>
              <th scope="row" className="fill">
                <RunLink run={run} />
              </th>
              {schemes.length > 1 && <td className="muted small">{run.fold_scheme}</td>}
              <td>
                <SourceBadge run={run} />
              </td>
              <td>
                <Outcome run={run} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
