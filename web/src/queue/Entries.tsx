import { Ban, ListChecks, Pause, Play, Unplug } from "lucide-react";
import { useDevices } from "../api/queries";
import { cancel, reschedule, useSteering, type Queue, type QueueEntry, type Steer } from "../api/queue";
import { DeviceBadge } from "../devices/DeviceBadge";
import { StateBadge } from "../runs/StateBadge";
import { Badge } from "../ui/Badge";
import { IconButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { ErrorNotice } from "../ui/Notice";
import { optionsOf, Select } from "../ui/Select";
import { EntryName } from "./EntryName";

const priorities = optionsOf({ high: "High", normal: "Normal", low: "Low" });

function EntryState({ entry, queuePaused }: { entry: QueueEntry; queuePaused: boolean }) {
  if (entry.paused || (queuePaused && entry.kind === "trained" && entry.state === "queued")) {
    return <Badge icon={Pause}>Paused</Badge>;
  }
  if (entry.workers > 0) return <StateBadge state={entry.state} />;
  return (
    <Badge icon={Unplug} color="var(--warn)" title={`It waits for a worker for ${entry.device}`}>
      No worker
    </Badge>
  );
}

function Actions({ entry, steer }: { entry: QueueEntry; steer: Steer }) {
  const { run_id: run, task_id: task, paused } = entry;
  return (
    <span className="inline">
      {run && (
        <IconButton
          icon={paused ? Play : Pause}
          label={`${paused ? "Resume" : "Pause"} #${run}`}
          onClick={() => steer(() => reschedule(run, { paused: !paused }))}
        />
      )}
      <IconButton
        icon={Ban}
        label={run ? `Cancel #${run}` : `Cancel task ${task}`}
        onClick={() => steer(() => cancel(entry))}
      />
    </span>
  );
}

function columnsFor(queue: Queue, devices: string[], steer: Steer): Column<QueueEntry>[] {
  return [
    { id: "name", header: "Run", width: 240, cell: (entry) => <EntryName entry={entry} /> },
    { id: "competition", header: "Competition", width: 150, cell: (entry) => entry.competition_name },
    {
      id: "state",
      header: "State",
      width: 120,
      cell: (entry) => <EntryState entry={entry} queuePaused={queue.paused} />,
    },
    { id: "jobs", header: "Jobs done", width: 90, cell: (entry) => `${entry.finished_jobs} of ${entry.jobs}` },
    {
      id: "device",
      header: "Device",
      width: 170,
      cell: ({ run_id: run, kind, device }) =>
        run && kind === "trained" ? (
          <Select
            aria-label={`Device of #${run}`}
            value={device}
            options={[...new Set([...devices, device])]}
            onChange={(chosen) => steer(() => reschedule(run, { device: chosen }))}
          />
        ) : (
          <DeviceBadge device={device} />
        ),
    },
    {
      id: "priority",
      header: "Priority",
      width: 120,
      cell: ({ run_id: run, priority }) =>
        run && (
          <Select
            aria-label={`Priority of #${run}`}
            value={priority}
            options={priorities}
            onChange={(chosen) => steer(() => reschedule(run, { priority: chosen }))}
          />
        ),
    },
    {
      id: "actions",
      header: <span className="visually-hidden">Actions</span>,
      width: 110,
      numeric: true,
      cell: (entry) => <Actions entry={entry} steer={steer} />,
    },
  ];
}

export function Entries({ queue }: { queue: Queue }) {
  const steering = useSteering();
  const devices = (useDevices().data ?? []).filter(({ problem }) => !problem).map(({ id }) => id);
  const empty = (
    <Empty icon={ListChecks} title="Nothing is waiting">
      Runs and tasks show here until they end.
    </Empty>
  );
  return (
    <Card
      title="Running and waiting"
      hint="In the order of their turn. A run that is paused or moved goes on from its last checkpoint."
      status={<ErrorNotice error={steering.error} />}
      flush
    >
      <DataTable
        label="Queue"
        rows={queue.entries}
        columns={columnsFor(queue, devices, steering.mutate)}
        rowKey={({ run_id: run, task_id: task }) => run ?? `task ${task}`}
        rowHeight={48}
        empty={empty}
      />
    </Card>
  );
}
