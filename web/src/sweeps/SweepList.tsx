import { Link } from "react-router";
import type { Sweep } from "../api/sweeps";
import { formatCount, formatScore, formatSeconds, formatTime } from "../lib/format";
import { StateBadge } from "../runs/StateBadge";
import { Card } from "../ui/Card";
import { Meter } from "../ui/Meter";
import { describeBudget, sweepName, sweepPath } from "./sweeps";

export function SweepList({ title, sweeps }: { title?: string; sweeps: Sweep[] }) {
  return (
    <Card title={title} flush>
      <table>
        <thead>
          <tr>
            <th>Name</th>
            <th>State</th>
            <th>Budget</th>
            <th className="numeric">Runs</th>
            <th className="numeric">Best score</th>
            <th className="numeric">Time</th>
            <th>Started</th>
          </tr>
        </thead>
        <tbody>
          {sweeps.map((sweep) => (
            <tr key={sweep.id}>
              <td className="fill truncate">
                <Link to={sweepPath(sweep)}>{sweepName(sweep)}</Link>
              </td>
              <td>
                {sweep.state === "running" ? (
                  <Meter share={sweep.progress} progressOf={sweepName(sweep)} />
                ) : (
                  <StateBadge state={sweep.state} title={sweep.error} />
                )}
              </td>
              <td>{describeBudget(sweep)}</td>
              <td className="numeric">{formatCount(sweep.ended_trials)}</td>
              <td className="numeric">{formatScore(sweep.best_score)}</td>
              <td className="numeric">{formatSeconds(sweep.seconds)}</td>
              <td className="muted">{formatTime(sweep.created_at)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
