import { ChartLine } from "lucide-react";
import { useLogbook, type Logbook, type Logged } from "../api/logged";
import type { Run } from "../api/types";
import { RunLink } from "../runs/RunLink";
import { StateBadge } from "../runs/StateBadge";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { MetricCurves } from "./MetricCurves";

type Relative = Logbook["children"][number];

const linkTo = (relative: Relative) => <RunLink run={{ ...relative, kind: "logged", params: {} }} />;

const childColumns: Column<Relative>[] = [
  { id: "child", header: "Run", width: 300, cell: linkTo },
  { id: "state", header: "State", width: 110, cell: ({ state }) => <StateBadge state={state} /> },
];

export function LoggedOverview({ run, logged }: { run: Run; logged: Logged }) {
  const children = useLogbook(run).data?.children ?? [];
  return (
    <>
      {logged.metrics.length > 0 ? (
        <MetricCurves run={run} metrics={logged.metrics} />
      ) : (
        <Card>
          <Empty icon={ChartLine} title="No metrics">
            What the client logs with log_metric appears here.
          </Empty>
        </Card>
      )}
      {children.length > 0 && (
        <Card title="Nested runs" flush>
          <DataTable label="Nested runs" rows={children} columns={childColumns} rowKey={({ id }) => id} empty={null} />
        </Card>
      )}
    </>
  );
}

function Origin({ logbook: { parent, author, tags, datasets }, logged }: { logbook: Logbook; logged: Logged }) {
  const facts = {
    "Nested in": parent && linkTo(parent),
    User: author,
    Source: tags["mlflow.source.name"],
    Commit: tags["mlflow.source.git.commit"]?.slice(0, 12),
    "Data sets": datasets.map(({ name, context, digest }, index) => (
      <div key={index}>
        {context || name} <code className="muted">{digest}</code>
      </div>
    )),
    "MLflow id": <code>{logged.mlflow_id}</code>,
  };
  return <Facts facts={{ ...facts, "Data sets": datasets.length > 0 && facts["Data sets"] }} />;
}

export function LoggedOrigin({ run, logged }: { run: Run; logged: Logged }) {
  return (
    <Card title="Origin">
      <Loaded query={useLogbook(run)}>{(logbook) => <Origin logbook={logbook} logged={logged} />}</Loaded>
    </Card>
  );
}
