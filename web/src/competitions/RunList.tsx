import { Link } from "react-router";
import type { Run } from "../api/types";
import { DeviceBadge } from "../devices/DeviceBadge";
import { competitionPath } from "../lib/paths";
import { Outcome } from "../runs/Outcome";
import { RunLink } from "../runs/RunLink";
import { Card } from "../ui/Card";
import { useCompetition } from "./context";

const shown = 7;

export function RunList({ title, runs }: { title: string; runs: Run[] }) {
  const all = <Link to={competitionPath(useCompetition().id, "runs")}>All runs</Link>;
  return (
    <Card title={title} actions={all} flush>
      <table>
        <tbody>
          {runs.slice(0, shown).map((run) => (
            <tr key={run.id}>
              <th scope="row" className="fill">
                <RunLink run={run} />
              </th>
              <td>
                <DeviceBadge device={run.device} name={run.device_name} />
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
