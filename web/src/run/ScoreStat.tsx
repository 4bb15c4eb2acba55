import type { ReactNode } from "react";
import { useMetrics } from "../api/queries";
import type { Run } from "../api/types";
import { formatScore } from "../lib/format";
import { Spread } from "../runs/Outcome";
import { Stat } from "../ui/Stats";

export function ScoreStat({ label, run, note }: { label: string; run: Run | undefined; note: ReactNode }) {
  const metric = useMetrics().data?.find(({ name }) => name === run?.metric)?.title ?? run?.metric;
  return (
    <Stat label={metric ? `${label} · ${metric}` : label} note={note} wide>
      {formatScore(run?.score)}
      {run && <Spread run={run} />}
    </Stat>
  );
}
