import { useQueries } from "@tanstack/react-query";
import { curvesQuery } from "../api/queries";
import type { Run } from "../api/types";
import { distinct } from "../lib/collections";
import { formatList } from "../lib/format";
import { CurveCard } from "../run/CurveCard";
import { meanCurve } from "../run/curves";
import { ErrorNotice } from "../ui/Notice";
import { describeTwins, modelColors, modelsOf } from "./analysis";

export function OverlaidCurves({ runs }: { runs: Run[] }) {
  const models = modelsOf(runs);
  const queries = useQueries({ queries: models.map(([first]) => curvesQuery(first)) });
  const colorOf = modelColors(runs);
  const lines = models.map((twins, index) => ({
    label: describeTwins(twins),
    color: colorOf(twins[0]),
    values: meanCurve(queries[index]?.data?.folds.map((fold) => fold.valid) ?? []),
  }));
  const names = distinct(queries.flatMap(({ data }) => data?.name ?? []));
  const failure = queries.find((query) => query.error)?.error;
  if (failure) return <ErrorNotice error={failure} />;
  return (
    <CurveCard
      title="Validation curves"
      hint={`${formatList(names) || "Loss"}, mean over folds`}
      initialRange="late"
      lines={lines}
    />
  );
}
