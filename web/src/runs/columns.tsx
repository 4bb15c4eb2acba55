import type { Metric, Run } from "../api/types";
import { formatCount, formatSeconds, formatTime, none } from "../lib/format";
import { loggedParameterColumns, metricColumns, variedLogged, widthFor, type RunColumn } from "../logged/columns";
import type { Reading } from "../logged/metrics";
import type { Column } from "../ui/DataTable";
import { selectionColumn } from "../ui/selection";
import { fieldOf } from "./filter";
import { Fingerprint } from "./Fingerprint";
import { StarButton, Tags } from "./Marks";
import { Outcome } from "./Outcome";
import { valueLabel, variedParameters } from "./parameters";
import { RunLink } from "./RunLink";
import { isTrained, ranked, sourceOf } from "./runs";
import { SourceBadge } from "./SourceBadge";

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
  const label = (run: Run) => (isTrained(run) ? valueLabel(fieldOf(run, name, defaults)) : none);
  return {
    id: name,
    header: name,
    width: widthFor(name),
    value: (run) => {
      if (!isTrained(run)) return undefined;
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

export const runSelection = (rows: Run[], selected: Set<number>, onChange: (ids: Set<number>) => void): Column<Run> =>
  selectionColumn({ rows, keyOf: (run) => run.id, nameOf: (run) => `run ${run.id}`, selected, onChange });

export const starColumn: Column<Run> = {
  id: "star",
  header: <span className="visually-hidden">Star</span>,
  width: 56,
  cell: (run) => <StarButton run={run} />,
};

function words(id: string, header: string, width: number, read: (run: Run) => string): Column<Run> {
  return {
    id,
    header,
    width,
    value: (run) => read(run) || undefined,
    cell: (run) => <span title={read(run)}>{read(run)}</span>,
  };
}

/** What every list of runs shows. Tags appear once a run has one. */
export function leadingColumns(metric: Metric, runs: Run[]): Column<Run>[] {
  const bestId = ranked(runs, metric)[0]?.id;
  const tags = { ...words("tags", "Tags", 150, (run) => run.tags.join(" ")), cell: (run: Run) => <Tags run={run} /> };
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
    { id: "device", header: "Source", width: 112, value: sourceOf, cell: (run) => <SourceBadge run={run} /> },
    ...(runs.some((run) => run.tags.length > 0) ? [tags] : []),
  ];
}

const treeColumns = [
  figure("border_count", "border_count", 116, (run) => run.border_count),
  figure("bins", "Bins", 76, (run) => run.bins),
  figure("trees", "Trees", 72, (run) => run.trees),
];

interface Options {
  metric: Metric;
  runs: Run[];
  defaults: Map<string, unknown>;
  withFolds: boolean;
  reading: Reading;
}

export function runColumns({ metric, runs, defaults, withFolds, reading }: Options): RunColumn[] {
  const parameters = variedParameters(runs.filter(isTrained));
  return [
    ...leadingColumns(metric, runs),
    ...(runs.some((run) => run.note) ? [words("note", "Note", 180, (run) => run.note)] : []),
    ...metricColumns(runs, reading),
    figure("time", "Time", 88, (run) => run.seconds.total, formatSeconds),
    ...(runs.every((run) => run.logged) ? [] : treeColumns),
    {
      id: "fingerprint",
      header: "Fingerprint",
      width: 116,
      // As a number, it sorts several times as fast.
      value: (run) => parseInt(run.fingerprint.slice(0, 12), 16) || undefined,
      cell: (run) => <Fingerprint value={run.fingerprint} />,
    },
    ...parameters.filter((name) => name !== "border_count").map((name) => parameterColumn(name, defaults)),
    ...loggedParameterColumns(variedLogged(runs)),
    ...(runs.some((run) => (run.data_version ?? 0) > 1)
      ? [figure("data", "Data version", 116, (run) => run.data_version ?? 0)]
      : []),
    ...(withFolds ? [words("folds", "Folds", 130, (run) => run.fold_scheme)] : []),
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
