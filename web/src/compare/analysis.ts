import type { Run } from "../api/types";
import { seriesColor } from "../charts/colors";
import type { Line } from "../charts/plotOptions";
import { deviceColor, isGpu } from "../devices/devices";
import { compareValues, distinct, groupBy, mean, sum, type Group } from "../lib/collections";
import { describeParameters, variedParameters } from "../runs/parameters";

/** Tells models apart. A run without a fingerprint yet is a model of its own. */
const modelOf = (run: Run): string | number => run.fingerprint || run.id;

export const modelsOf = (runs: Run[]): Group<Run>[] => groupBy(runs, modelOf).map(([, group]) => group);

/** The sets of two or more runs that trained one and the same model. */
export const twinsOf = (runs: Run[]): Run[][] => modelsOf(runs).filter((group) => group.length > 1);

export const describeTwins = (twins: Run[]): string => twins.map((run) => `#${run.id}`).join(" = ");

/** The CPU's time over the GPU's, counting only models that both trained. Undefined where there is none. */
export function speedUp(runs: Run[], timeOf: (run: Run) => number): number | undefined {
  const pairs = twinsOf(runs)
    .map((twins) => ({ cpu: twins.filter((run) => !isGpu(run.device)), gpu: twins.filter((run) => isGpu(run.device)) }))
    .filter(({ cpu, gpu }) => cpu.length > 0 && gpu.length > 0);
  if (pairs.length === 0) return undefined;
  const total = (kind: "cpu" | "gpu") => sum(pairs.map((pair) => mean(pair[kind].map(timeOf))));
  return total("cpu") / total("gpu");
}

export const cpuFirst = (runs: Run[]): Run[] => runs.toSorted((a, b) => compareValues(a.device, b.device));

/** A line for each device, and for each setting of whatever else differs. Repeats of one point are averaged. */
export function againstBorderCount(runs: Run[], measure: (run: Run) => number): { x: number[]; lines: Line[] } {
  const x = distinct(runs.map((run) => run.border_count)).sort((a, b) => a - b);
  const others = variedParameters(runs).filter((name) => name !== "border_count");
  const schemesDiffer = distinct(runs.map((run) => run.fold_scheme)).length > 1;
  const variantOf = (run: Run) => ({
    ...Object.fromEntries(Object.entries(run.params).filter(([name]) => others.includes(name))),
    ...(schemesDiffer && { folds: run.fold_scheme }),
  });
  const variants = groupBy(cpuFirst(runs), (run) => JSON.stringify(variantOf(run)));

  const lines = variants.flatMap(([, members], index) =>
    groupBy(members, (run) => run.device).map(([device, series]) => ({
      label: `${device} ${describeParameters(variantOf(members[0]))}`.trim(),
      color: variants.length > 1 ? seriesColor(index) : deviceColor(device),
      dashed: isGpu(device),
      values: x.map((count) => {
        const repeats = series.filter((run) => run.border_count === count);
        return repeats.length > 0 ? mean(repeats.map(measure)) : null;
      }),
    })),
  );
  return { x, lines };
}

/** Runs of one model share a colour, as they share a curve. */
export function modelColors(runs: Run[]): (run: Run) => string {
  const models = distinct(runs.map(modelOf));
  return (run) => seriesColor(models.indexOf(modelOf(run)));
}
