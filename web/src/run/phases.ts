import type { Seconds } from "../api/types";
import { seriesColor } from "../charts/colors";
import { sum } from "../lib/collections";

const measured = [
  { phase: "read", label: "Read", color: seriesColor(4) },
  { phase: "start", label: "Start device", color: seriesColor(5) },
  { phase: "bin", label: "Bin", color: seriesColor(1) },
  { phase: "transfer", label: "Transfer", color: seriesColor(2) },
  { phase: "boost", label: "Boost", color: seriesColor(0) },
  { phase: "predict", label: "Predict", color: seriesColor(3) },
] as const;

/** Where a run's time went, ending with what no phase accounts for. */
export function phasesOf(seconds: Seconds): { label: string; color: string; value: number }[] {
  const phases = measured.map(({ phase, label, color }) => ({ label, color, value: seconds[phase] }));
  const other = Math.max(0, seconds.total - sum(phases.map(({ value }) => value)));
  return [...phases, { label: "Other", color: "var(--line-strong)", value: other }];
}

export const withoutTransfer = (seconds: Seconds): number => seconds.total - seconds.transfer;
