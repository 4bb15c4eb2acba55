import { RotateCw } from "lucide-react";
import { retry, useSteering, type BacklogEntry, type Steer } from "../api/queue";
import { DeviceBadge } from "../devices/DeviceBadge";
import { StateBadge } from "../runs/StateBadge";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { ErrorNotice } from "../ui/Notice";
import { EntryName } from "./EntryName";

function StoppedRow({ entry, steer }: { entry: BacklogEntry; steer: Steer }) {
  const { run_id: run = 0, device, error } = entry;
  return (
    <tr>
      <td className="truncate">
        <EntryName entry={entry} />
      </td>
      <td className="truncate">{entry.competition_name}</td>
      <td>
        <StateBadge state={entry.state} />
      </td>
      <td>
        <DeviceBadge device={device} />
      </td>
      <td className="fill truncate" title={error}>
        {error}
      </td>
      <td className="numeric">
        <span className="inline">
          {device !== "cpu" && (
            <Button variant="quiet" onClick={() => steer(() => retry(run, { device: "cpu" }))}>
              Retry on any CPU
            </Button>
          )}
          <Button icon={RotateCw} title={`Retry #${run}`} onClick={() => steer(() => retry(run))}>
            Retry
          </Button>
        </span>
      </td>
    </tr>
  );
}

export function Stopped({ entries }: { entries: BacklogEntry[] }) {
  const steering = useSteering();
  if (entries.length === 0) return null;
  return (
    <Card
      title="Lately failed or cancelled"
      hint="A failed run keeps its finished folds."
      status={<ErrorNotice error={steering.error} />}
      flush
    >
      <table>
        <tbody>
          {entries.map((entry) => (
            <StoppedRow key={entry.run_id} entry={entry} steer={steering.mutate} />
          ))}
        </tbody>
      </table>
    </Card>
  );
}
