import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { loggedCurveQuery, type LoggedCurve, type LoggedMetric } from "../api/logged";
import type { Run } from "../api/types";
import { seriesColor } from "../charts/colors";
import { LineChart } from "../charts/LineChart";
import { contains } from "../lib/collections";
import { formatCount, formatNumber, none, plural } from "../lib/format";
import { useSearchValue } from "../lib/search";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { Loaded } from "../ui/Loaded";
import { SearchBox } from "../ui/SearchBox";
import { isCurve } from "./metrics";

const mostCharts = 12;
const [rowHeight, mostRows] = [34, 10];

function describe({ points, steps, not_finite: notFinite }: LoggedCurve): string {
  const thinned = steps.length < points - notFinite && `drawn as ${formatCount(steps.length)} with every peak`;
  const broken = notFinite > 0 && `${formatCount(notFinite)} not finite`;
  return [plural(points, "point"), thinned, broken].filter(Boolean).join(", ");
}

function Curve({ name, curve }: { name: string; curve: LoggedCurve }) {
  const lines = useMemo(() => [{ label: name, color: seriesColor(0), values: curve.values }], [name, curve]);
  const xName = curve.by_order ? "Point" : "Step";
  return <LineChart label={name} xName={xName} x={curve.steps} lines={lines} keys={[]} height={200} />;
}

function MetricCurve({ run, metric }: { run: Run; metric: LoggedMetric }) {
  const query = useQuery(loggedCurveQuery(run, metric));
  return (
    <Card title={metric.key} hint={query.data && describe(query.data)}>
      <Loaded query={query}>{(curve) => <Curve name={metric.key} curve={curve} />}</Loaded>
    </Card>
  );
}

function figure(id: "last" | "lowest" | "highest", header: string): Column<LoggedMetric> {
  const cell = ({ [id]: value }: LoggedMetric) => (value === null ? none : formatNumber(value));
  return { id, header, width: 100, numeric: true, value: (metric) => metric[id] ?? undefined, cell };
}

const columns: Column<LoggedMetric>[] = [
  {
    id: "key",
    header: "Metric",
    width: 260,
    value: ({ key }) => key,
    cell: ({ key }) => <span title={key}>{key}</span>,
  },
  figure("last", "Last"),
  figure("lowest", "Lowest"),
  figure("highest", "Highest"),
  { id: "step", header: "Step", width: 80, numeric: true, cell: ({ step }) => formatCount(step) },
];

export function MetricCurves({ run, metrics }: { run: Run; metrics: LoggedMetric[] }) {
  const [wanted, setWanted] = useSearchValue("metric");
  const shown = metrics.filter(({ key }) => contains(key, wanted));
  const curves = shown.filter(isCurve);
  const search = metrics.length > mostRows && <SearchBox label="Find a metric" value={wanted} onChange={setWanted} />;
  return (
    <>
      <Card title="Metrics" actions={search} flush>
        <DataTable
          label="Metrics"
          rows={shown}
          columns={columns}
          rowKey={({ key }) => key}
          rowHeight={rowHeight}
          height={shown.length > mostRows ? rowHeight * (mostRows + 1) : undefined}
          empty={null}
        />
      </Card>
      <div className="halves">
        {curves.slice(0, mostCharts).map((metric) => (
          <MetricCurve key={metric.key} run={run} metric={metric} />
        ))}
      </div>
      {curves.length > mostCharts && (
        <p className="muted small">
          These are {mostCharts} of {plural(curves.length, "curve")}. Find a metric to see the others.
        </p>
      )}
    </>
  );
}
