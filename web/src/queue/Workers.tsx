import { CircleAlert, Moon, Play } from "lucide-react";
import type { Queue, Worker } from "../api/queue";
import { DeviceBadge } from "../devices/DeviceBadge";
import { formatCount, formatTime } from "../lib/format";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";

const looks = {
  away: { children: "Away", icon: CircleAlert, color: "var(--bad)" },
  busy: { children: "Busy", icon: Play, color: "var(--accent)" },
  idle: { children: "Idle", icon: Moon },
};

const describeJob = ({ title, run_id: run, trees }: Worker["jobs"][number]) =>
  `${title}${run ? ` of #${run}` : ""}${trees > 0 ? ` (${formatCount(trees)} trees)` : ""}`;

function WorkerRow({ worker }: { worker: Worker }) {
  const { device, problem, jobs, since } = worker;
  const doing = problem ?? jobs.map(describeJob).join(", ");
  return (
    <tr>
      <td>
        <DeviceBadge device={device.id} />
      </td>
      <td className="truncate">{device.name}</td>
      <td className="numeric">{device.threads}</td>
      <td>
        <Badge {...looks[problem ? "away" : jobs.length > 0 ? "busy" : "idle"]} />
      </td>
      <td className="fill truncate" title={doing}>
        {doing}
      </td>
      <td className="muted truncate">{formatTime(since)}</td>
    </tr>
  );
}

export function Workers({ queue }: { queue: Queue }) {
  const hint = queue.shared ? (
    <>
      To add a machine, run <code>podium worker --server {location.origin} --database URL</code> on it.
    </>
  ) : (
    <>
      Other machines can join once the records are in PostgreSQL: see <code>podium move --help</code>.
    </>
  );
  return (
    <Card title="Workers" hint={hint} flush>
      <table>
        <thead>
          <tr>
            <th>Worker</th>
            <th>Device</th>
            <th className="numeric">Threads</th>
            <th>State</th>
            <th>Doing</th>
            <th>Joined</th>
          </tr>
        </thead>
        <tbody>
          {queue.workers.map((worker) => (
            <WorkerRow key={worker.id} worker={worker} />
          ))}
        </tbody>
      </table>
    </Card>
  );
}
