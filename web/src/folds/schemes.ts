import type { FoldKind, FoldScheme } from "../api/types";
import { formatNumber } from "../lib/format";

export const foldKinds: Record<FoldKind, { title: string; help: string }> = {
  stratified: {
    title: "Stratified",
    help: "Each fold gets a like share of every class, or of every range of the target.",
  },
  plain: { title: "Plain", help: "Rows are dealt to folds at random." },
  group: { title: "By group", help: "Rows of one group, such as a customer, always stay in one fold." },
  time: { title: "By time", help: "Each fold trains on the past and is scored on the period that follows." },
  column: { title: "From a column", help: "A column of your own says which fold each row is in." },
};

export const isShuffled = (kind: FoldKind): boolean => kind !== "time" && kind !== "column";

export function describeScheme({ kind, column, seed, horizon, gap }: FoldScheme): string {
  const details = [
    column && `column ${column}`,
    isShuffled(kind) && `seed ${seed ?? 0}`,
    horizon && `horizon ${formatNumber(horizon)}`,
    gap && `gap ${formatNumber(gap)}`,
  ];
  return details.filter(Boolean).join(" · ");
}
