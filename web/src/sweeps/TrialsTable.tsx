import { Link } from "react-router";
import type { SweepDetail, Trial } from "../api/sweeps";
import { formatScore, formatSeconds, none } from "../lib/format";
import { runPath } from "../lib/paths";
import { describeParameters, shortLabel, valueText } from "../runs/parameters";
import { Badge } from "../ui/Badge";
import { DataTable, type Column } from "../ui/DataTable";

const looks = {
  running: { children: "Running", color: "var(--accent)" },
  complete: { children: "Complete", color: "var(--good)" },
  pruned: { children: "Pruned" },
  failed: { children: "Failed", color: "var(--bad)" },
  stopped: { children: "Stopped", color: "var(--warn)" },
};

const text = (id: string, header: string, width: number, of: (trial: Trial) => string): Column<Trial> => ({
  id,
  header,
  width,
  value: of,
  cell: (trial) => <span title={of(trial)}>{of(trial)}</span>,
});

const parameterColumn = (name: string): Column<Trial> => ({
  id: name,
  header: name,
  width: Math.max(90, 40 + 7 * name.length),
  numeric: true,
  value: ({ params }) => (typeof params[name] === "number" ? params[name] : valueText(params[name])),
  cell: ({ params }) => shortLabel(params[name]),
});

const stepColumns = [
  text("stage", "Stage", 90, (step) => step.stage ?? ""),
  text("title", "Tries", 240, (step) => step.title ?? ""),
  text("params", "Parameters", 330, (step) => step.note || describeParameters(step.params)),
];

function columnsOf(sweep: SweepDetail): Column<Trial>[] {
  const varied = (sweep.settings.space ?? []).map(({ name }) => parameterColumn(name));
  return [
    { id: "number", header: "#", width: 56, numeric: true, value: (t) => t.number, cell: (t) => t.number },
    {
      id: "run",
      header: "Run",
      width: 80,
      cell: ({ run_id: id }) =>
        id === null ? none : <Link to={runPath({ id, competition_id: sweep.competition_id })}>Run {id}</Link>,
    },
    {
      id: "state",
      header: "State",
      width: 100,
      value: (trial) => trial.state,
      cell: (trial) => <Badge {...looks[trial.state]} title={trial.note} />,
    },
    {
      id: "score",
      header: "Score",
      width: 90,
      numeric: true,
      descendingFirst: sweep.higher_is_better,
      value: (trial) => trial.score ?? undefined,
      cell: (trial) => formatScore(trial.score),
    },
    {
      id: "time",
      header: "Time",
      width: 80,
      numeric: true,
      value: (trial) => (trial.state === "complete" ? trial.cost.seconds : undefined),
      cell: (trial) => (trial.state === "complete" ? formatSeconds(trial.cost.seconds) : none),
    },
    ...(sweep.kind === "autopilot" ? stepColumns : [...varied, text("note", "Note", 200, (trial) => trial.note)]),
  ];
}

export function TrialsTable({ sweep }: { sweep: SweepDetail }) {
  return (
    <DataTable
      label="Trials"
      rows={sweep.trials}
      columns={columnsOf(sweep)}
      defaultSort="-number"
      rowKey={(trial) => trial.number}
      isSelected={(trial) => trial.run_id !== null && trial.run_id === sweep.best_run_id}
      height={460}
      empty="The first run is about to start."
    />
  );
}
