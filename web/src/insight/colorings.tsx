import type { ReactNode } from "react";
import type { MapRow, RowMap } from "../api/insights";
import { rampOf, seriesColor } from "../charts/colors";
import { Legend, RampLegend } from "../charts/Legend";
import { compareValues, distinct, largest } from "../lib/collections";
import { formatRough } from "../lib/format";

export interface Coloring {
  /** Undefined for a row of test, where that says nothing. */
  of: (row: MapRow) => string | undefined;
  legend?: ReactNode;
}

const mostKeys = 12;

function byAmount(name: string, rows: MapRow[], amountOf: (row: MapRow) => number): Coloring {
  const amounts = rows.filter(({ test }) => !test).map(amountOf);
  const ramp = rampOf(amounts);
  const [least, most] = [-largest(amounts.map((amount) => -amount)), largest(amounts)];
  return {
    of: (row) => (row.test ? undefined : ramp(amountOf(row))),
    legend: <RampLegend name={name} from={formatRough(least)} to={formatRough(most)} />,
  };
}

function byTarget({ rows }: RowMap): Coloring {
  const targets = distinct(rows.filter(({ test }) => !test).map(({ target }) => target)).sort(compareValues);
  if (targets.length > mostKeys && targets.every((target) => Number.isFinite(Number(target)))) {
    return byAmount("Target", rows, ({ target }) => Number(target));
  }
  const keys = targets.map((label, index) => ({ label, color: seriesColor(index) }));
  const colors = new Map(keys.map(({ label, color }) => [label, color]));
  return {
    of: (row) => (row.test ? undefined : colors.get(row.target)),
    legend: keys.length <= mostKeys && <Legend keys={keys} />,
  };
}

const parts = [
  { label: "Train", color: seriesColor(0) },
  { label: "Test", color: seriesColor(2) },
];

export function coloringOf(name: string, map: RowMap): Coloring {
  if (name === "target") return byTarget(map);
  if (name === "part") return { of: ({ test }) => parts[Number(test)]?.color, legend: <Legend keys={parts} /> };
  if (map.loss) return byAmount(`Each row's ${map.loss}`, map.rows, ({ loss }) => loss ?? 0);
  return { of: ({ cluster }) => seriesColor(cluster) };
}
