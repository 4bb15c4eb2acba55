import type { Metric, Run } from "../api/types";
import { DeviceBadge } from "../devices/DeviceBadge";
import { formatCount, formatSeconds, formatTime, none } from "../lib/format";
import type { Column } from "../ui/DataTable";
import { fieldOf } from "./filter";
import { Fingerprint } from "./Fingerprint";
import { Outcome } from "./Outcome";
import { valueLabel } from "./parameters";
import { RunLink } from "./RunLink";

/** A number that is zero until the run has got far enough to know it. */
function figure(
  id: string,
  header: string,
  width: number,
  read: (run: Run) => number,
  format = formatCount,
): Column<Run> {
  return {
    id,
    header,
    width,
    numeric: true,
    value: (run) => read(run) || undefined,
    cell: (run) => (read(run) ? format(read(run)) : <span className="muted">{none}</span>),
  };
}

function parameterColumn(name: string, defaults: Map<string, unknown>): Column<Run> {
  const label = (run: Run) => valueLabel(fieldOf(run, name, defaults));
  return {
    id: name,
    header: name,
    width: Math.max(76, 38 + 6.6 * name.length),
    value: (run) => {
      const value = fieldOf(run, name, defaults);
      return typeof value === "number" ? value : valueLabel(value);
    },
    cell: (run) => (
      <span className={name in run.params ? undefined : "muted"} title={label(run)}>
        {label(run)}
      </span>
    ),
  };
}

interface Options {
  metric: Metric;
  bestId: number | undefined;
  /** Each gets a column. */
  parameters: string[];
  defaults: Map<string, unknown>;
}

export function runColumns({ metric, bestId, parameters, defaults }: Options): Column<Run>[] {
  return [
    {
      id: "id",
      header: "Run",
      width: 190,
      descendingFirst: true,
      value: (run) => run.id,
      cell: (run) => <RunLink run={run} />,
    },
    {
      id: "score",
      header: `${metric.title} ± spread`,
      width: 184,
      descendingFirst: metric.higher_is_better,
      value: (run) => run.score ?? undefined,
      cell: (run) => (
        <>
          <Outcome run={run} best={run.id === bestId} />
          {run.metric !== metric.name && run.score !== null && <span className="muted small"> {run.metric}</span>}
        </>
      ),
    },
    {
      id: "device",
      header: "Device",
      width: 88,
      value: (run) => run.device,
      cell: (run) => <DeviceBadge device={run.device} name={run.device_name} />,
    },
    figure("time", "Time", 88, (run) => run.seconds.total, formatSeconds),
    figure("border_count", "border_count", 116, (run) => run.border_count),
    figure("bins", "Bins", 76, (run) => run.bins),
    figure("trees", "Trees", 72, (run) => run.trees),
    {
      id: "fingerprint",
      header: "Fingerprint",
      width: 116,
      value: (run) => run.fingerprint || undefined,
      cell: (run) => <Fingerprint value={run.fingerprint} />,
    },
    ...parameters.filter((name) => name !== "border_count").map((name) => parameterColumn(name, defaults)),
    {
      id: "created",
      header: "Created",
      width: 122,
      descendingFirst: true,
      value: (run) => Date.parse(run.created_at),
      cell: (run) => <span className="muted">{formatTime(run.created_at)}</span>,
    },
  ];
}

export const foldsColumn: Column<Run> = {
  id: "folds",
  header: "Folds",
  width: 130,
  value: (run) => run.fold_scheme,
  cell: (run) => run.fold_scheme,
};
