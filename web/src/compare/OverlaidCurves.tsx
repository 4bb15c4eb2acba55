import { useQueries } from "@tanstack/react-query";
import { curvesQuery } from "../api/queries";
import type { Run } from "../api/types";
import { distinct, groupBy } from "../lib/collections";
import { formatList } from "../lib/format";
import { CurveCard } from "../run/CurveCard";
import { meanCurve } from "../run/curves";
import { ErrorNotice } from "../ui/Notice";
import { modelColors, modelOf } from "./analysis";

export function OverlaidCurves({ runs }: { runs: Run[] }) {
  const queries = useQueries({ queries: runs.map(curvesQuery) });
  const colorOf = modelColors(runs);
  const twins = new Map(groupBy(runs, modelOf));
  const lines = runs.map((run, index) => ({
    label: `#${run.id} ${run.device}`,
    color: colorOf(run),
    dashed: twins.get(modelOf(run))?.[0] !== run,
    values: meanCurve(queries[index]?.data?.folds.map((fold) => fold.valid) ?? []),
  }));
  const names = distinct(queries.flatMap(({ data }) => (data?.name ? [data.name] : [])));
  const failure = queries.find((query) => query.error)?.error;
  if (failure) return <ErrorNotice error={failure} />;
  return <CurveCard title="Validation curves" hint={`${formatList(names) || "Loss"}, mean over folds`} lines={lines} />;
}
